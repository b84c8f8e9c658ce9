package followup

// load brings back what an earlier window left in the field. The field then shows, as an
// edit that was cut short is no longer in the queue, but it does not take the keyboard.
func (b *bar) load() {
	var text string
	b.w.DoThen(func() (err error) {
		text, err = b.w.User().Tasks.FollowUp(b.panel)
		return err
	}, func(err error) {
		if b.loaded, b.stored = err == nil, text; text != "" {
			if typed := b.field.Text(); typed != "" {
				text += "\n\n" + typed
			}
			b.writing = true
			b.field.SetText(text)
			b.field.SetCaret(b.field.Len(), b.field.Len())
		}
		b.store()
	})
}

// store brings the file up to date. One write runs at a time, so fast typing never queues any.
func (b *bar) store() {
	text := b.field.Text()
	if b.storing || !b.loaded || text == b.stored {
		return
	}
	b.storing = true
	b.w.DoThen(func() error { return b.w.User().Tasks.KeepFollowUp(b.panel, text) }, func(err error) {
		b.storing, b.stored = false, text
		b.w.Report(err)
		b.store()
	})
}
