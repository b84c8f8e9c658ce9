package kit

import (
	"image/color"
	"strings"
	"unicode/utf8"

	"gioui.org/layout"
)

// longestRow is in bytes. A longer line goes on in the next row, so that only what is in view is drawn.
const longestRow = 1000

// TextBlock shows a text of any length, whole: a command, a diff, a message.
type TextBlock struct {
	Text   string
	rows   []textRow
	Scroll Scroll
}

type textRow struct {
	text string
	// sign is the first byte of the row's line in a diff, and 0 in any other text.
	sign byte
}

func (b *TextBlock) Set(text string, isDiff bool) {
	if text == b.Text {
		return
	}
	*b = TextBlock{Text: text}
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

func (k *Kit) TextBlock(b *TextBlock) layout.Widget {
	rows := k.Scroll(&b.Scroll, len(b.rows), func(i int) layout.Widget {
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
		return k.Boxed(Box{Fill: fill}, Pad(8, 0, label.Layout))
	})
	// A scroll bar is easy to miss, and the end of a command matters as much as its start.
	more := func(gtx layout.Context) layout.Dimensions {
		if !b.Scroll.MoreBelow(len(b.rows)) {
			return layout.Dimensions{}
		}
		return Align(layout.SE, Pad(10, 4, k.Boxed(Box{Fill: k.Warning, Radius: 4}, Pad(6, 1, k.Label("more below").Small().In(k.OnAccent).Layout))))(gtx)
	}
	return func(gtx layout.Context) layout.Dimensions {
		dims := k.Boxed(Box{Fill: k.Background, Edge: k.Border, Radius: 5}, Pad(1, 6, rows))(gtx)
		gtx.Constraints = layout.Exact(dims.Size)
		more(gtx)
		return dims
	}
}
