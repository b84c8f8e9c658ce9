// Package termview shows a terminal in a Gio window and gives it the user's input.
package termview

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"quay/assets"
	"quay/term"
	"quay/term/input"
	"quay/ui/fonts"
	"quay/ui/kit"
)

// The margins around the cells. The scrollbar lies in the right one.
const (
	marginX unit.Dp = 9
	marginY unit.Dp = 6
)

// A pane squeezed below this keeps the terminal's last size: reflowing a
// program to a column or two would ruin its screen for good.
const leastCols, leastRows = 8, 2

// View is a terminal widget. Set its fields before the first Layout, and use
// it from the window's goroutine only.
type View struct {
	Terminal *term.Terminal
	// Invalidate asks for a frame, from any goroutine. No request may be dropped: none is repeated.
	Invalidate func()
	// OnLink, if set, is called for a Ctrl+click on a URL or a path.
	OnLink func(term.Link)
	// OnPress, if set, is called when a mouse button goes down in the view.
	OnPress func()
	// OnMenu, if set, is called for a right click that the program does not take, with the link under it or nil.
	OnMenu func(*term.Link)
	// ImageDir is where a pasted image is saved for the program to read.
	ImageDir string
	// Upload, if set, takes that file to the program's machine and returns its path there. It may block.
	Upload func(file string) (string, error)

	kit      *kit.Kit
	size     unit.Sp
	grid     *fonts.Grid
	origin   image.Point // of the first cell
	cells    image.Point // the size last given to the terminal
	snapshot term.Snapshot
	pacer    *pacer // nil while hidden
	rows     rowCache
	focused  bool

	altGr     *input.KeyEvent // a Ctrl+Alt press on Windows, which is AltGr if text follows it
	ime       composition
	mouse     mouse
	scrollbar scrollbar
	paste     paste
	find      findBar
}

// Palette returns a theme's colours in the form that a terminal takes.
func Palette(theme *assets.Theme) term.Palette {
	colours := theme.Terminal
	return term.Palette{Foreground: colours.Foreground, Background: colours.Background, Cursor: colours.Cursor, ANSI: colours.ANSI}
}

// Layout handles the view's input, fits the terminal to gtx.Constraints.Max and
// draws it with text of this size. k.Background must already lie behind it.
func (v *View) Layout(gtx layout.Context, k *kit.Kit, size unit.Sp) layout.Dimensions {
	area := image.Rectangle{Max: gtx.Constraints.Max}
	if v.pacer == nil {
		v.pacer = watch(v.Terminal, v.Invalidate)
	}
	v.pacer.frameBegan()
	v.kit, v.size = k, size
	v.fit(gtx, k.Fonts.Grid(max(1, gtx.Sp(size))))

	v.updateFind(gtx)
	v.updatePaste(gtx)
	v.updateKeyboard(gtx)
	v.updateMouse(gtx)
	v.updateScrollbar(gtx)
	v.pacer.refresh(v.Terminal, &v.snapshot, gtx.Now)
	v.publishCaret(gtx)

	defer clip.Rect(area).Push(gtx.Ops).Pop()
	if background := v.snapshot.Colors.Background; background != k.Background {
		kit.Fill(gtx, area, background)
	}
	// The overlays' areas are siblings of this one: a child's events would reach it too.
	cells := clip.Rect(area).Push(gtx.Ops)
	event.Op(gtx.Ops, v)
	v.pointerShape().Add(gtx.Ops)
	cells.Pop()
	inCells := op.Offset(v.origin).Push(gtx.Ops)
	v.drawCells(gtx)
	inCells.Pop()
	v.layoutScrollbar(gtx)
	v.layoutLinkTarget(gtx)
	v.layoutFind(gtx)
	v.layoutPasteQuestion(gtx)
	return layout.Dimensions{Size: area.Max}
}

func (v *View) fit(gtx layout.Context, grid *fonts.Grid) {
	if grid != v.grid {
		v.grid = grid
		v.Terminal.SetCellSize(grid.Cell.X, grid.Cell.Y)
	}
	v.origin = image.Pt(gtx.Dp(marginX), gtx.Dp(marginY))
	room := gtx.Constraints.Max.Sub(v.origin.Mul(2))
	cells := image.Pt(room.X/grid.Cell.X, room.Y/grid.Cell.Y)
	if cells != v.cells && cells.X >= leastCols && cells.Y >= leastRows {
		v.cells = cells
		v.Terminal.Resize(cells.X, cells.Y)
	}
}

// Release frees the view's images and stops its frames. Call it when the view
// is hidden or closed; the next Layout brings it back.
func (v *View) Release() {
	if v.pacer == nil {
		return
	}
	v.pacer.stop()
	v.setFocused(false)
	v.pacer, v.grid, v.cells = nil, nil, image.Point{}
	v.snapshot, v.rows, v.mouse, v.paste = term.Snapshot{}, rowCache{}, mouse{}, paste{}
}

// Focus gives the view the keyboard.
func (v *View) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: v}) }

// Focused reports whether the keyboard is in the view or its find bar.
func (v *View) Focused(gtx layout.Context) bool {
	return gtx.Focused(v) || gtx.Focused(v.find.field.Tag())
}

// SelectAll selects the history and the screen.
func (v *View) SelectAll() {
	v.Terminal.SelectAll()
	v.shareSelection()
}

// SelectLastCommand selects a shell's last command with its output, and reports whether the shell had marked one.
func (v *View) SelectLastCommand() bool {
	found := v.Terminal.SelectLastCommand()
	v.shareSelection()
	return found
}

// ScrollPages scrolls by screens, towards the history if pages is negative. A row of each stays in sight.
func (v *View) ScrollPages(pages int) {
	_, rows := v.Terminal.Size()
	v.Terminal.ScrollBy(pages * max(1, rows-1))
}

// ScrollToTop shows the oldest history.
func (v *View) ScrollToTop() { v.Terminal.ScrollTo(0) }

// ScrollToBottom shows the live screen.
func (v *View) ScrollToBottom() { v.Terminal.ScrollTo(1) }

// JumpToPrompt scrolls to the shell's previous (-1) or next (+1) prompt, and reports whether there was one.
func (v *View) JumpToPrompt(direction int) bool { return v.Terminal.JumpToPrompt(direction) }
