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
	// ReadOnly takes no comments, and leaves Enter to whatever is around the view.
	ReadOnly bool
	// Controls, if set, are the buttons in the heading of a hunk, or with a hunk of -1 of its file.
	Controls func(file, hunk int) []Control
	// Picture, if set, draws the change to an image.
	Picture func(diff.File) layout.Widget

	document *Document
	split    bool
	list     kit.List
	// cursor is a row, and the selection runs from anchor to it, within one file.
	cursor, anchor int
	// kept is the user's place while the document is being replaced, or has been released.
	kept keptPlace
	// heights are those of the rows that the last frame laid out, for finding a click's.
	heights map[int]int
	mouse   mouse
	painter painter
	notes
	controls
	finder finder
}

func (v *View) rows() rows { return rows{v.document, v.split} }

// Show replaces the document, and keeps the user's place if its file is still there.
func (v *View) Show(document *Document) {
	v.keepPlace(func() { v.document = document })
	v.finder.restart(v, false)
}

// Release lets go of the document. The next Show returns to the user's place.
func (v *View) Release() {
	v.Show(nil)
	v.painter = painter{}
}

// Document is what is shown, or nil.
func (v *View) Document() *Document { return v.document }

// SetSplit chooses between side by side and unified.
func (v *View) SetSplit(split bool) { v.keepPlace(func() { v.split = split }) }

// Split reports whether the sides are shown beside each other.
func (v *View) Split() bool { return v.split }

// keptPlace is the cursor's line and the top line, which each stay what they were.
type keptPlace struct {
	cursor, top  diff.Comment
	topIsHeading bool
	// atStart is set if nothing had been scrolled, and then what is added at the top shows.
	atStart bool
}

func (v *View) keepPlace(change func()) {
	if rows := v.rows(); rows.len() > 0 {
		mark := func(at int) diff.Comment {
			if rows.at(at).kind == hunkRow {
				at++
			}
			return rows.quote(at, at)
		}
		top := min(v.list.Position.First, rows.len()-1)
		v.kept = keptPlace{mark(v.cursor), mark(top), rows.at(top).kind == hunkRow, top == 0 && v.list.Position.Offset == 0}
	}
	change()
	v.cursor, v.list.Position.First = v.rowNear(v.kept.cursor), v.rowNear(v.kept.top)
	if v.kept.atStart {
		v.list.Position.First = 0
	} else if v.kept.topIsHeading {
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
	at, exact, found := rows.place(mark)
	if !found || exact || len(mark.Lines) == 0 {
		return at
	}
	file := rows.at(at).file
	for next := range rows.Files[file].Side(false, mark.Lines[0].Number) {
		// If that replaced a line, the old one is likely to be the one that was marked.
		if pair, _ := rows.Files[file].Hunks[next.Hunk].PairOf(next.Line); pair.Old != diff.NoLine {
			next.Line = pair.Old
		}
		return rows.of(file, next.Hunk, next.Line)
	}
	return rows.of(file+1, -1, diff.NoLine) - 1
}

// File is the index of the file that the user is at: the cursor's while that is in view.
func (v *View) File() int {
	rows, at := v.rows(), v.list.Position
	switch {
	case rows.len() == 0:
		return 0
	case v.cursor >= at.First && v.cursor <= at.First+at.Count:
		return rows.at(v.cursor).file
	}
	return rows.at(min(at.First, rows.len()-1)).file
}

// GoToFile puts a file's heading at the top, with the cursor on it.
func (v *View) GoToFile(file int) {
	v.cursor = v.rows().of(file, -1, diff.NoLine)
	v.anchor = v.cursor
	v.list.ScrollTo(v.cursor)
}

// Cursor is where the user is: a file, a hunk of it or -1, and the nearest line of its new side or 0.
func (v *View) Cursor() (file, hunk, line int) {
	rows := v.rows()
	if rows.len() == 0 {
		return 0, -1, 0
	}
	r := rows.at(v.cursor)
	if r.file != v.File() || r.hunk < 0 {
		if file = v.File(); len(rows.Files[file].Hunks) > 0 {
			line, _ = rows.Files[file].Hunks[0].NewLines()
		}
		return file, -1, line
	}
	line, _ = rows.hunk(r).NewLines()
	for _, l := range rows.hunk(r).Lines(max(0, r.Old, r.New)) {
		if l.New > 0 {
			return r.file, r.hunk, l.New
		}
		line = l.Old
	}
	return r.file, r.hunk, line
}

// GoToLine puts the cursor on a line of the first file, near the top.
func (v *View) GoToLine(number int) {
	if rows := v.rows(); rows.len() > 0 {
		for at := range rows.Files[0].Side(false, number) {
			v.reveal(rows.of(0, at.Hunk, at.Line))
			break
		}
	}
}

// reveal moves the cursor to a row, with some of what leads up to it in view.
func (v *View) reveal(row int) {
	v.cursor, v.anchor = row, row
	if at := v.list.Position; row < at.First+underHeading || row >= at.First+at.Count-2 {
		v.list.ScrollTo(max(0, row-underHeading-1))
	}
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
	v.finder.update(gtx, v)
	return kit.Stack(0,
		kit.Grow(func(gtx layout.Context) layout.Dimensions {
			editor := v.measureEditor(gtx, k)
			dims := v.layoutRows(gtx, k, size)
			v.placeEditor(gtx, editor)
			v.runClickedControl(gtx)
			return dims
		}),
		kit.Fit(v.finder.bar(k)),
	)(gtx)
}

func (v *View) layoutRows(gtx layout.Context, k *kit.Kit, size unit.Sp) layout.Dimensions {
	whole, rows := image.Rectangle{Max: gtx.Constraints.Max}, v.rows()
	gtx.Constraints.Min = whole.Max
	v.painter.begin(look{v.document, k.Fonts.Grid(max(1, gtx.Sp(size))), k.Theme, v.split, whole.Dx(), v.finder.sought})
	v.takeCardClicks(gtx)
	v.takePointer(gtx)
	defer clip.Rect(whole).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, v)
	if rows.len() == 0 {
		return layout.Dimensions{Size: whole.Max}
	}
	v.heights = map[int]int{}
	k.Scroll(&v.list.Scroll, rows.len(), func(i int) layout.Widget { return v.row(k, i) })(gtx)
	v.painter.end()
	v.document.syntax.want(v.lookAhead(v.painter.unlexed), v.Invalidate)
	// The heading of the file at the top stays in view.
	if top := v.list.Position; !v.document.whole && top.First < rows.len() && rows.at(top.First).kind != fileRow && (top.First+1 == rows.len() || rows.at(top.First+1).kind != fileRow) {
		gtx.Constraints.Min.Y = 0
		v.fileHeading(k, rows.at(top.First).file)(gtx)
	}
	return layout.Dimensions{Size: whole.Max}
}

// lookAhead adds the next page's passages, so that reading downwards never meets plain text.
func (v *View) lookAhead(passages []*passage) []*passage {
	rows, at := v.rows(), v.list.Position
	for i := at.First + at.Count; i < min(rows.len(), at.First+2*at.Count); i++ {
		r := rows.at(i)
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
		switch r := v.rows().at(i); {
		case r.kind == blockRow:
			dims = v.document.block(r.hunk)(gtx)
		case r.kind < blockRow && v.document.whole:
			dims.Size = image.Pt(gtx.Constraints.Max.X, gtx.Dp(4))
		case r.kind == fileRow:
			dims = kit.Column(0, v.fileHeading(k, r.file), v.fileNote(k, r.file))(gtx)
		case r.kind == hunkRow:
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
			if v.draft == nil || !v.draft.Equal(v.comments[index]) {
				dims.Size.Y += kit.At(gtx, image.Pt(0, dims.Size.Y), v.card(k, index)).Size.Y
			}
		}
		if v.draft != nil && i == v.draftRow {
			dims.Size.Y += v.editorHeight
		}
		v.heights[i] = dims.Size.Y
		return dims
	}
}
