package diffview

import (
	"reflect"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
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
		at, exact, found := v.rows().place(c)
		v.under[at], v.cards[i].adrift = append(v.under[at], i), !found || !exact && len(c.Lines) > 0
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
	last := max(v.anchor, v.cursor)
	if under := v.under[last]; len(under) > 0 && v.anchor == v.cursor && !v.cards[under[0]].adrift {
		v.write(gtx, v.comments[under[0]])
		return
	}
	v.write(gtx, v.rows().quote(max(min(v.anchor, v.cursor), last-maxLines), last))
}

func (v *View) write(gtx layout.Context, c diff.Comment) {
	v.KeepDraft()
	v.draft, v.field.Rows = &c, 3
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
	if at := slices.IndexFunc(comments, func(c diff.Comment) bool { return reflect.DeepEqual(c, *v.draft) }); at >= 0 {
		comments[at] = written
	} else {
		comments = append(comments, written)
	}
	v.draft = nil
	v.change(slices.DeleteFunc(comments, func(c diff.Comment) bool { return c.Text == "" }))
}

// editor sits below the rows, where scrolling cannot take it, and the keyboard with it, away.
func (v *View) editor(k *kit.Kit) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if v.draft == nil {
			return layout.Dimensions{}
		}
		pressed := kit.LastPress(gtx, key.Filter{Name: key.NameEscape},
			key.Filter{Name: key.NameReturn, Required: key.ModShortcut}, key.Filter{Name: key.NameEnter, Required: key.ModShortcut}).Name
		if v.cancel.Clicked(gtx) || pressed == key.NameEscape {
			v.draft = nil
		} else if v.keep.Clicked(gtx) || pressed != "" {
			v.field.Changed(gtx) // takes in what was typed this frame
			v.KeepDraft()
		}
		if v.draft == nil {
			v.Focus(gtx)
			kit.Refresh(gtx)
			return layout.Dimensions{}
		}
		return kit.Wide(k.Boxed(kit.Box{Fill: k.Surface}, kit.Column(0, kit.Rule(k.Border), kit.Pad(12, 10, kit.Column(8,
			k.Label("Comment on "+v.draft.Place()).Small().Muted().Layout,
			k.Field(&v.field, "What should change here?"),
			kit.Row(8, kit.Grow(k.Label("Sent together, later").Small().In(k.Faint).Layout),
				kit.Fit(k.Button(&v.cancel, "Cancel")), kit.Fit(kit.Inset(layout.Inset{Left: 6}, k.Label(kit.ConfirmKey()).Small().In(k.Faint).Layout)),
				kit.Fit(k.Primary(&v.keep, "Add comment", k.Accent))),
		)))))(gtx)
	}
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
	if state.adrift {
		about += " · has changed since"
	}
	text := state.edit.Area(kit.Wide(kit.Pad(10, 7, kit.Column(2, k.Label(about).Small().Muted().Layout, k.Label(c.Text).Lines(12).Layout))))
	box := kit.Box{Fill: k.Raised, Edge: kit.Mix(k.Border, k.Accent, 0.5), Radius: 6}
	return kit.Pad(24, 6, k.Boxed(box, kit.Row(0, kit.Grow(text), kit.Fit(kit.Pad(4, 0, k.IconButton(&state.remove, icons.NavigationClose, "Remove this comment", "Delete"))))))
}
