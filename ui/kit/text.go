package kit

import (
	"fmt"
	"io"
	"strings"

	"gioui.org/io/clipboard"
	"gioui.org/layout"
)

// Counted is "1 message" or "2 messages".
func Counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// Excerpt bounds the work of laying out a text of which only the first lines show.
func Excerpt(text string) string {
	const bytes = 1200
	if len(text) > bytes {
		return strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return text
}

// LengthCaption gives the size of a text that may not all be in view, so that none of it is confirmed unread.
func LengthCaption(caption, text string, rows int) string {
	const roughColumns = 70
	if lines := strings.Count(text, "\n") + 1; lines+len(text)/roughColumns > rows {
		return caption + " · " + Counted(lines, "line") + ", " + Counted(len(strings.Fields(text)), "word")
	}
	return caption
}

func NonBlankLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// EditedLines reads a field that was given saved, one a line. Unless it was edited, saved stands: only the
// file can hold an item that is blank or has several lines.
func EditedLines(saved []string, text string) []string {
	if text == strings.Join(saved, "\n") {
		return saved
	}
	return NonBlankLines(text)
}

func Trimmed(f *Field) string { return strings.TrimSpace(f.Text()) }

func CopyText(gtx layout.Context, text string) {
	gtx.Execute(clipboard.WriteCmd{Type: "application/text", Data: io.NopCloser(strings.NewReader(text))})
}
