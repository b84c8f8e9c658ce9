package diffview

import (
	"image"
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/git/diff"
	"quay/ui/kit"
)

// notes is the part of a View that holds the comments.
type notes struct {
	comments []diff.Comment
	cards    []card // one for each comment
	// under lists the comments that show below each row.
	under map[int][]int

	// draft is being written in field. If it has a text, it replaces that comment.
	draft        *diff.Comment
	field        kit.Field
	keep, cancel kit.Button
	// draftRow is the row that has room for the editor below it. The editor is scrolled into view once, as it opens.
	draftRow, editorHeight int
	opening                bool
}

type card struct {
	edit, remove kit.Button
	// adrift is set when the comment's line is no longer in the diff.
	adrift bool
}

// Comments returns those that the user has written. The slice is replaced, never changed.
func (v *View) Comments() []diff.Comment { return v.comments }

// SetComments replaces the comments.
func (v *View) SetComments(comments []diff.Comment) {
	v.comments = comments
	v.placeComments()
}

func (v *View) placeComments() {
	v.under, v.cards = map[int][]int{}, make([]card, len(v.comments))
	if v.rows().len() == 0 {
		return
	}
	for i, c := range v.comments {
		// One whose file has gone shows at the very top, where it can still be removed.
		if at, exact, found := v.rows().place(c); found || !c.Sent {
			v.under[at], v.cards[i].adrift = append(v.under[at], i), !found || !exact && len(c.Lines) > 0
		}
	}
	if v.draft != nil {
		v.draftRow, _, _ = v.rows().place(*v.draft)
	}
}

func (v *View) change(comments []diff.Comment) {
	v.SetComments(comments)
	v.OnComments(comments)
}

func (v *View) remove(index int) { v.change(slices.Delete(slices.Clone(v.comments), index, index+1)) }

// comment begins one on the selection, or reopens the one below the cursor.
func (v *View) comment(gtx layout.Context) {
	const maxLines = 500
	if v.ReadOnly {
		return
	}
	last := max(v.anchor, v.cursor)
	for _, index := range v.under[last] {
		if v.anchor == v.cursor && !v.cards[index].adrift && !v.comments[index].Sent {
			v.write(gtx, v.comments[index])
			return
		}
	}
	v.write(gtx, v.rows().quote(max(min(v.anchor, v.cursor), last-maxLines), last))
}

func (v *View) write(gtx layout.Context, c diff.Comment) {
	v.KeepDraft()
	if c.Sent { // What was sent stands, and this is a new one on the same lines.
		c.Text, c.Sent = "", false
	}
	v.draft, v.field.Rows, v.opening = &c, 3, true
	v.draftRow, _, _ = v.rows().place(c)
	v.field.SetText(c.Text)
	v.field.SetCaret(v.field.Len(), v.field.Len())
	v.field.Focus(gtx)
}

// KeepDraft makes a comment of what is being written, if anything is.
func (v *View) KeepDraft() {
	if v.draft == nil {
		return
	}
	written, comments := *v.draft, slices.Clone(v.comments)
	written.Text = strings.TrimSpace(v.field.Text())
	if at := slices.IndexFunc(comments, v.draft.Equal); at >= 0 {
		comments[at] = written
	} else {
		comments = append(comments, written)
	}
	v.draft = nil
	v.change(slices.DeleteFunc(comments, func(c diff.Comment) bool { return c.Text == "" }))
}

// measureEditor takes the editor's input, and lays it out for placeEditor if it is still open.
func (v *View) measureEditor(gtx layout.Context, k *kit.Kit) (editor op.CallOp) {
	if v.draft == nil {
		return editor
	}
	var filters []event.Filter
	for _, tag := range []event.Tag{v.field.Tag(), &v.cancel, &v.keep} {
		filters = append(filters, key.Filter{Focus: tag, Name: key.NameEscape},
			key.Filter{Focus: tag, Name: key.NameReturn, Required: key.ModShortcut}, key.Filter{Focus: tag, Name: key.NameEnter, Required: key.ModShortcut})
	}
	if pressed := kit.LastPress(gtx, filters...).Name; v.cancel.Clicked(gtx) || pressed == key.NameEscape {
		v.draft = nil
	} else if v.keep.Clicked(gtx) || pressed != "" {
		v.field.Changed(gtx) // takes in what was typed this frame
		v.KeepDraft()
	}
	if v.draft == nil {
		v.Focus(gtx)
		kit.Refresh(gtx)
		return editor
	}
	editor, size := kit.Measure(gtx, kit.Wide(kit.Pad(24, 6, k.Boxed(kit.Box{Fill: k.Raised, Edge: k.Outline, Radius: 6}, kit.Pad(10, 8, kit.Column(8,
		k.Label("Comment on "+v.draft.Place()).Small().Muted().Layout,
		k.Field(&v.field, "What should change here?"),
		kit.Row(8, kit.Grow(k.Label("Sent together, later").Small().In(k.Faint).Layout),
			kit.Fit(k.Button(&v.cancel, "Cancel")), kit.Fit(k.Tip(&v.keep, "Add comment", kit.ConfirmKey(), k.Primary(&v.keep, "Add comment", k.Accent)))),
	))))))
	v.editorHeight = size.Y
	return editor
}

// placeEditor draws the editor below its line. It is no part of the list, and stops at an edge where
// scrolling would take it, and the keyboard with it, away.
func (v *View) placeEditor(gtx layout.Context, editor op.CallOp) {
	if v.draft == nil || editor == (op.CallOp{}) {
		return
	}
	at, room := &v.list.Position, gtx.Constraints.Max
	bottom := -at.Offset
	for row := at.First; row <= v.draftRow && bottom < room.Y+v.editorHeight; row++ {
		if bottom += v.heights[row]; row > at.First+at.Count {
			bottom = room.Y + v.editorHeight
		}
	}
	if v.opening && bottom > room.Y {
		at.Offset, at.BeforeEnd = at.Offset+bottom-room.Y, true
		kit.Refresh(gtx)
	}
	v.opening = false
	top := max(0, min(bottom, room.Y)-v.editorHeight)
	defer clip.Rect{Min: image.Pt(0, top), Max: image.Pt(room.X, top+v.editorHeight)}.Push(gtx.Ops).Pop()
	kit.PointerPressed(gtx, &v.notes) // A click on it is not one on the rows behind.
	event.Op(gtx.Ops, &v.notes)
	kit.Place(gtx, image.Pt(0, top), editor)
}

func (v *View) takeCardClicks(gtx layout.Context) {
	for i := range v.cards {
		if v.cards[i].remove.Clicked(gtx) {
			v.remove(i)
		} else if v.cards[i].edit.Clicked(gtx) {
			v.write(gtx, v.comments[i])
		} else {
			continue
		}
		kit.Refresh(gtx)
		return
	}
}

func (v *View) overCard() bool {
	for i := range v.cards {
		if v.cards[i].edit.Hovered() || v.cards[i].remove.Hovered() {
			return true
		}
	}
	return false
}

func (v *View) card(k *kit.Kit, index int) layout.Widget {
	c, state := v.comments[index], &v.cards[index]
	about := c.Place()
	box := kit.Box{Fill: k.Raised, Edge: kit.Mix(k.Border, k.Accent, 0.5), Radius: 6}
	if c.Sent {
		about, box = about+" · sent", kit.Box{Fill: k.Surface, Edge: k.Border, Radius: 6}
	}
	if state.adrift {
		about += " · has changed since"
	}
	text := state.edit.Area(kit.Wide(kit.Pad(10, 7, kit.Column(2, k.Label(about).Small().Muted().Layout, k.Label(c.Text).Lines(12).Layout))))
	return kit.Pad(24, 6, k.Boxed(box, kit.Row(0, kit.Grow(text), kit.Fit(kit.Pad(4, 0, k.IconButton(&state.remove, icons.NavigationClose, "Remove this comment", "Delete"))))))
}
