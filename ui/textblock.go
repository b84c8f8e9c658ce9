package ui

import (
	"image/color"
	"strings"
	"unicode/utf8"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
)

// longestRow is in bytes. A longer line goes on in the next row, so that only what is in view is drawn.
const longestRow = 1000

// textBlock shows a text of any length, whole: a command, a diff, a message.
type textBlock struct {
	text   string
	rows   []textRow
	scroll kit.Scroll
}

type textRow struct {
	text string
	// sign is the first byte of the row's line in a diff, and 0 in any other text.
	sign byte
}

func (b *textBlock) set(text string, isDiff bool) {
	if text == b.text {
		return
	}
	*b = textBlock{text: text}
	inHunk := false
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	// Room is short, and a file that keeps its name need be named only once.
	if isDiff && len(lines) > 1 && strings.HasPrefix(lines[0], "--- ") && lines[1] == "+++"+lines[0][3:] {
		lines = lines[1:]
	}
	for number, line := range lines {
		row := textRow{text: strings.ReplaceAll(line, "\t", "    ")}
		inHunk = inHunk || strings.HasPrefix(line, "@@") || number > 4
		if isDiff && line != "" {
			if row.sign = line[0]; !inHunk {
				row.sign = '@'
			}
		}
		for len(row.text) > longestRow {
			cut := longestRow
			for cut > longestRow-utf8.UTFMax && !utf8.RuneStart(row.text[cut]) {
				cut--
			}
			b.rows = append(b.rows, textRow{row.text[:cut], row.sign})
			row.text = row.text[cut:]
		}
		b.rows = append(b.rows, row)
	}
}

func (w *Window) textBlock(b *textBlock) layout.Widget {
	k := w.kit
	rows := k.Scroll(&b.scroll, len(b.rows), func(i int) layout.Widget {
		var fill color.NRGBA
		label := k.Label(b.rows[i].text).Mono().Wrap()
		switch b.rows[i].sign {
		case '+':
			fill = k.AddedFill
		case '-':
			fill = k.RemovedFill
		case '@':
			label = label.Muted()
		}
		return k.Boxed(kit.Box{Fill: fill}, kit.Pad(8, 0, label.Layout))
	})
	// A scroll bar is easy to miss, and the end of a command matters as much as its start.
	more := func(gtx layout.Context) layout.Dimensions {
		if !b.scroll.MoreBelow(len(b.rows)) {
			return layout.Dimensions{}
		}
		return kit.Align(layout.SE, kit.Pad(10, 4, k.Boxed(kit.Box{Fill: k.Warning, Radius: 4}, kit.Pad(6, 1, k.Label("more below").Small().In(k.OnAccent).Layout))))(gtx)
	}
	return func(gtx layout.Context) layout.Dimensions {
		dims := k.Boxed(kit.Box{Fill: k.Background, Edge: k.Border, Radius: 5}, kit.Pad(1, 6, rows))(gtx)
		gtx.Constraints = layout.Exact(dims.Size)
		more(gtx)
		return dims
	}
}

// reader is a dialog that shows a long text, and scrolls it by key.
type reader struct {
	w     *Window
	modal kit.Modal
	block textBlock
	copy  kit.Button
}

func (w *Window) openReader(title, text string, isDiff bool) {
	d := &reader{w: w, modal: kit.Modal{Title: title, Cancel: "Close", Width: 860}}
	d.block.set(text, isDiff)
	w.openDialog(d)
}

var pagesByKey = map[key.Name]float32{key.NameUpArrow: -0.12, key.NameDownArrow: 0.12, key.NamePageUp: -1, key.NamePageDown: 1}

func (d *reader) layout(gtx layout.Context) {
	w, scroll := d.w, &d.block.scroll
	height := gtx.Constraints.Max.Y - gtx.Dp(190)
	scroll.Page(gtx)
	pressed := kit.LastPress(gtx, key.Filter{Name: key.NameUpArrow}, key.Filter{Name: key.NameDownArrow}, key.Filter{Name: key.NamePageUp}, key.Filter{Name: key.NamePageDown})
	if pages, ok := pagesByKey[pressed.Name]; ok {
		scroll.ByPages(pages)
	}
	if d.copy.Clicked(gtx) {
		copyText(gtx, d.block.text)
		w.kit.Toast("Copied.")
	}
	d.modal.Footer = w.kit.Button(&d.copy, "Copy")
	if w.form(gtx, d, &d.modal, kit.MaxHeight(gtx.Metric.PxToDp(height), w.textBlock(&d.block))) {
		w.closeDialog(d)
	}
}
