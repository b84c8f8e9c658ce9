package shell

// StoredText keeps a file in step with what the user is typing. One write runs at a time, so fast typing never queues any.
type StoredText struct {
	// Text is what the file holds. Nothing is written until Loaded is set.
	Text    string
	Loaded  bool
	writing bool
}

// Store writes what current gives, if that differs, off the frame loop. It asks again after each write.
func (s *StoredText) Store(w Host, current func() string, write func(text string) error) {
	text := current()
	if s.writing || !s.Loaded || text == s.Text {
		return
	}
	s.writing = true
	w.DoThen(func() error { return write(text) }, func(err error) {
		s.writing, s.Text = false, text
		w.Report(err)
		s.Store(w, current, write)
	})
}
