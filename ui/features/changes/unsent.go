package changes

import (
	"cmp"
	"slices"
	"sync"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/ui/kit"
)

// saver makes the latest write for each key, whichever goroutine gets there first.
type saver struct {
	writing sync.Mutex
	latest  sync.Map // a checkout or a draftKey → func() error
}

func (s *saver) flush() (err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	for key := range s.latest.Range {
		write, _ := s.latest.LoadAndDelete(key)
		err = cmp.Or(err, write.(func() error)())
	}
	return err
}

func (c *View) keepComments(checkout string, comments []diff.Comment) {
	user := c.w.User()
	c.saver.latest.Store(checkout, func() error { return user.Changes.KeepComments(checkout, comments) })
	c.w.Do("Saving the comments", c.saver.flush)
}

type draftKey struct{ checkout, branch, field string }

// draft is a field whose text is on disk until it has been used.
type draft struct {
	kit.Field
	view  *View
	key   draftKey
	saved string
}

// draft returns a field of the reviewed branch as the user left it, in this window or an earlier one.
func (c *View) draft(field string, rows int) *draft {
	key := draftKey{c.review.Checkout, c.review.Branch, field}
	if c.unsent[key] == nil {
		d := &draft{view: c, key: key}
		if i := slices.IndexFunc(c.storedDrafts, func(s api.Draft) bool { return s.Branch == key.branch && s.Field == field }); i >= 0 {
			d.saved = c.storedDrafts[i].Text
		}
		d.Rows = rows
		d.SetText(d.saved)
		d.SetCaret(d.Len(), d.Len())
		c.unsent[key] = d
	}
	return c.unsent[key]
}

func (d *draft) write(text string) {
	user := d.view.w.User()
	d.view.saver.latest.Store(d.key, func() error {
		return user.Changes.KeepDraft(d.key.checkout, api.Draft{Branch: d.key.branch, Field: d.key.field, Text: text})
	})
}

// save is called after each frame of the draft's dialog.
func (d *draft) save() {
	if text := d.Text(); text != d.saved {
		d.saved = text
		d.write(text)
		d.view.w.DoThen(d.view.saver.flush, d.view.w.Report)
	}
}

// spend forgets a draft that has been used. It blocks.
func (d *draft) spend() {
	d.write("")
	err := d.view.saver.flush()
	d.view.w.Post(func() {
		d.SetText("")
		d.saved = ""
		d.view.w.Report(err)
	})
}
