package followup

// load brings back what an earlier window left in the field. The field then shows, as an
// edit that was cut short is no longer in the queue, but it does not take the keyboard.
func (b *bar) load() {
	var text string
	b.w.DoThen(func() (err error) {
		text, err = b.w.User().Tasks.FollowUp(b.panel)
		return err
	}, func(err error) {
		if b.stored.Loaded, b.stored.Text = err == nil, text; text != "" {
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

func (b *bar) store() {
	b.stored.Store(b.w, b.field.Text, func(text string) error { return b.w.User().Tasks.KeepFollowUp(b.panel, text) })
}
