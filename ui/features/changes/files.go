package changes

import (
	"context"
	"path"
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/picture"
)

// marks are those of the files that the user is done with: in the order in which they were set, and as a set.
type marks struct {
	marked []string
	viewed map[string]bool
}

// markOf no longer matches once the file has changed.
func markOf(file diff.File) string { return file.Path + " " + file.Version() }

func (m *marks) isViewed(file diff.File) bool { return m.viewed[markOf(file)] }

func (m *marks) setViewed(list []string) {
	m.marked, m.viewed = list, map[string]bool{}
	for _, mark := range list {
		m.viewed[mark] = true
	}
}

func (c *View) showFolded(document *diffview.Document) { c.diff.Show(document.Fold(c.isViewed)) }

// toggleViewed goes on to the next file that is still to be read.
func (c *View) toggleViewed(index int) {
	files, user, checkout := c.review.Files, c.w.User(), c.scope.Dir
	mark := markOf(files[index])
	list := slices.DeleteFunc(slices.Clone(c.marked), func(other string) bool { return other == mark })
	if !c.viewed[mark] {
		list = append(list, mark)
		index += 1 + slices.IndexFunc(files[index+1:], func(file diff.File) bool { return !c.isViewed(file) })
	}
	c.setViewed(list)
	c.showFolded(c.diff.Document())
	c.diff.GoToFile(index)
	c.saver.latest.Store("viewed", func() error { return user.Reviews.KeepViewed(checkout, list) })
	c.w.Do("Saving the marks", c.saver.flush)
}

// addContext adds more at each press, so that a few show any file whole.
func (c *View) addContext(index int) {
	if c.wider == nil {
		c.wider = map[string]int{}
	}
	name := c.review.Files[index].Path
	c.wider[name] = min(3*c.wider[name]+15, 1<<24)
	c.refresh()
}

func (c *View) position(index, line int) api.Position {
	return api.Position{Path: path.Join(c.review.Checkout, c.review.Files[index].Path), Line: line}
}

func (c *View) openEditor(index, line int) {
	w, at, dir := c.w, c.position(index, line), c.scope.Dir
	w.DoThenType("Starting your editor", func() error { return w.User().Files.Edit(at, dir) }, w.Report)
}

func (c *View) openReader(index, line int) {
	w, at, dir, agent := c.w, c.position(index, line), c.scope.Dir, c.agent
	w.DoThenType("Opening the file", func() error {
		_, err := w.User().Reader.Show(at, dir, agent)
		return err
	}, w.Report)
}

// discard is one that can be taken back.
type discard struct {
	what   string
	record int
}

func (c *View) shown(file diff.File) api.ShownFile {
	return api.ShownFile{Scope: c.review.Scope, Head: c.review.Head, File: file}
}

func (c *View) discard(index, hunk int) {
	w, shown := c.w, c.shown(c.review.Files[index])
	made := discard{what: "the changes to " + diff.Visible(shown.File.Path)}
	if hunk >= 0 {
		made.what = "a hunk of " + diff.Visible(shown.File.Path)
	}
	w.DoThenType("Discarding", func() (err error) {
		made.record, err = w.User().Reviews.Discard(shown, hunk)
		return err
	}, func(err error) {
		if c.refresh(); made.record > 0 {
			c.discards = append(c.discards, made)
		}
		w.Report(err)
	})
}

func (c *View) undoDiscard() {
	w, checkout, last := c.w, c.scope.Dir, c.discards[len(c.discards)-1]
	w.DoThenType("Bringing it back", func() error { return w.User().Reviews.TakeBack(checkout, last.record) }, func(err error) {
		if c.refresh(); w.Kit().Report(err) {
			c.discards = slices.DeleteFunc(c.discards, func(d discard) bool { return d == last })
		}
	})
}

// pictures are the two sides of an image. Both are nil until they have been read, and one stays so if the file lacks it.
type pictures struct {
	before, after *picture.Picture
	err           error
}

func (c *View) picture(file diff.File) layout.Widget {
	const kept, height = 24, 320
	k, mark := c.w.Kit(), markOf(file)
	if c.pictures[mark] == nil {
		if c.pictures == nil || len(c.pictures) >= kept {
			c.pictures = map[string]*pictures{}
		}
		var read pictures
		shown, user, slot := c.shown(file), c.w.User(), new(pictures)
		c.pictures[mark] = slot
		c.w.DoThen(func() error {
			before, after, err := user.Reviews.Sides(context.Background(), shown)
			if len(before) > 0 {
				read.before = picture.Decode(before)
			}
			if len(after) > 0 {
				read.after = picture.Decode(after)
			}
			return err
		}, func(err error) { read.err = err; *slot = read })
	}
	sides := c.pictures[mark]
	var halves []layout.Widget
	for i, side := range []*picture.Picture{sides.before, sides.after} {
		if side != nil {
			halves = append(halves, kit.Column(4, k.Label([]string{"Before  ", "After  "}[i]+side.Dimensions()).Small().Muted().Layout, kit.MaxHeight(height, side.Widget(k))))
		}
	}
	if len(halves) == 0 {
		// It keeps room, so that a page never asks for more images than are kept.
		return kit.Height(height, kit.Pad(16, 10, kit.Column(0, k.Problem(sides.err))))
	}
	return func(gtx layout.Context) layout.Dimensions {
		dims := kit.Pad(16, 10, kit.SideBySide(halves...))(gtx)
		dims.Size.Y = max(dims.Size.Y, gtx.Dp(height/2))
		return dims
	}
}
