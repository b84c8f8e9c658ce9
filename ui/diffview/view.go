package diffview

import (
	"image"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"quay/panels/git/diff"
	"quay/ui/kit"
)

// View shows one Document. Its zero value shows nothing, and it is its own focus tag.
type View struct {
	// Invalidate asks for a frame, from any goroutine.
	Invalidate func()
	// OnComments is given the comments each time that the user changes them.
	OnComments func([]diff.Comment)

	document *Document
	split    bool
	list     kit.List
	// cursor is a row, and the selection runs from anchor to it, within one file.
	cursor, anchor int
	// heights are those of the rows that the last frame laid out, for finding a click's.
	heights map[int]int
	mouse   mouse
	painter painter
	notes
}

func (v *View) rows() []row {
	switch {
	case v.document == nil:
		return nil
	case v.split:
		return v.document.split
	}
	return v.document.unified
}

// Show replaces the document, and keeps the user's place if its file is still there.
func (v *View) Show(document *Document) { v.keepPlace(func() { v.document = document }) }

// Document is what is shown, or nil.
func (v *View) Document() *Document { return v.document }

// SetSplit chooses between side by side and unified.
func (v *View) SetSplit(split bool) { v.keepPlace(func() { v.split = split }) }

// Split reports whether the sides are shown beside each other.
func (v *View) Split() bool { return v.split }

func (v *View) keepPlace(change func()) {
	// The cursor's line and the top line each stay what they were.
	var marks [2]diff.Comment
	if rows := v.rows(); len(rows) > 0 {
		for i, at := range [2]int{v.cursor, min(v.list.Position.First, len(rows)-1)} {
			if rows[at].kind == hunkRow {
				at++
			}
			marks[i] = v.document.quote(rows, at, at)
		}
	}
	topWasHeading := v.list.Position.First < len(v.rows()) && v.rows()[v.list.Position.First].kind == hunkRow
	change()
	v.cursor, v.list.Position.First = v.rowNear(marks[0]), v.rowNear(marks[1])
	if topWasHeading {
		v.list.Position.First = max(0, v.list.Position.First-1)
	}
	v.anchor = v.cursor
	v.placeComments()
}

// rowNear finds a marked line again, or failing that the line that now has its number.
func (v *View) rowNear(mark diff.Comment) int {
	if v.document == nil {
		return 0
	}
	rows := v.rows()
	at, exact, found := v.document.place(rows, mark)
	if !found || exact || len(mark.Lines) == 0 {
		return at
	}
	for at+1 < len(rows) && rows[at+1].kind != fileRow {
		if at++; rows[at].kind >= pairRow && rows[at].New != diff.NoLine && v.document.lines(rows[at])[rows[at].New].New >= mark.Lines[0].Number {
			break
		}
	}
	return at
}

// File is the index of the file that the user is at: the cursor's while that is in view.
func (v *View) File() int {
	rows, at := v.rows(), v.list.Position
	switch {
	case len(rows) == 0:
		return 0
	case v.cursor >= at.First && v.cursor <= at.First+at.Count:
		return rows[v.cursor].file
	}
	return rows[min(at.First, len(rows)-1)].file
}

// GoToFile puts a file's heading at the top, with the cursor on it.
func (v *View) GoToFile(file int) {
	v.cursor = rowOf(v.rows(), file, -1, diff.NoLine)
	v.anchor = v.cursor
	v.list.ScrollTo(v.cursor)
}

// Focus gives the view the keyboard.
func (v *View) Focus(gtx layout.Context) {
	if v.draft != nil {
		v.field.Focus(gtx)
	} else {
		gtx.Execute(key.FocusCmd{Tag: v})
	}
}

// Layout fills the room that there is. size is that of the text.
func (v *View) Layout(gtx layout.Context, k *kit.Kit, size unit.Sp) layout.Dimensions {
	v.takeKeys(gtx)
	return kit.Stack(0,
		kit.Grow(func(gtx layout.Context) layout.Dimensions { return v.layoutRows(gtx, k, size) }),
		kit.Fit(v.editor(k)),
	)(gtx)
}

func (v *View) layoutRows(gtx layout.Context, k *kit.Kit, size unit.Sp) layout.Dimensions {
	whole, rows := image.Rectangle{Max: gtx.Constraints.Max}, v.rows()
	gtx.Constraints.Min = whole.Max
	v.painter.begin(look{v.document, k.Fonts.Grid(max(1, gtx.Sp(size))), k.Theme, v.split, whole.Dx()})
	v.takeCardClicks(gtx)
	v.takePointer(gtx)
	defer clip.Rect(whole).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, v)
	if len(rows) == 0 {
		return layout.Dimensions{Size: whole.Max}
	}
	v.heights = map[int]int{}
	k.Scroll(&v.list.Scroll, len(rows), func(i int) layout.Widget { return v.row(k, i) })(gtx)
	v.painter.end()
	v.document.syntax.want(v.lookAhead(v.painter.unlexed), v.Invalidate)
	// The heading of the file at the top stays in view.
	if top := v.list.Position; top.First < len(rows) && rows[top.First].kind != fileRow && (top.First+1 == len(rows) || rows[top.First+1].kind != fileRow) {
		gtx.Constraints.Min.Y = 0
		v.fileHeading(k, rows[top.First].file)(gtx)
	}
	return layout.Dimensions{Size: whole.Max}
}

// lookAhead adds the next page's passages, so that reading downwards never meets plain text.
func (v *View) lookAhead(passages []*passage) []*passage {
	rows, at := v.rows(), v.list.Position
	for _, r := range rows[min(len(rows), at.First+at.Count):min(len(rows), at.First+2*at.Count)] {
		if r.kind < pairRow {
			continue
		}
		if p := v.document.syntax.passageOf(r, max(r.Old, r.New)); p.tokens.Load() == nil && !slices.Contains(passages, p) {
			passages = append(passages, p)
		}
	}
	return passages
}

func (v *View) row(k *kit.Kit, i int) layout.Widget {
	return func(gtx layout.Context) (dims layout.Dimensions) {
		switch r := v.rows()[i]; r.kind {
		case fileRow:
			dims = kit.Column(0, v.fileHeading(k, r.file), v.fileNote(k, r.file))(gtx)
		case hunkRow:
			dims = v.hunkHeading(k, r)(gtx)
		default:
			dims = v.painter.drawLines(gtx, r)
		}
		if i >= min(v.anchor, v.cursor) && i <= max(v.anchor, v.cursor) {
			tint := k.Text
			tint.A = 0x05 // Blending is in linear light, where this is already plain to see.
			kit.Fill(gtx, image.Rectangle{Max: dims.Size}, tint)
			kit.Fill(gtx, image.Rect(0, 0, gtx.Dp(3), dims.Size.Y), k.Accent)
		}
		for _, index := range v.under[i] {
			dims.Size.Y += kit.At(gtx, image.Pt(0, dims.Size.Y), v.card(k, index)).Size.Y
		}
		v.heights[i] = dims.Size.Y
		return dims
	}
}
