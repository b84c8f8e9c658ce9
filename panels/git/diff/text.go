package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// counts are the numbers of lines that the hunk has on each side.
func (h *Hunk) counts() (old, now int) {
	end := h.at(h.Len())
	return int(end.old - h.start.old), int(end.new - h.start.new)
}

// wholeBody gives the hunk's text a last line break, which the end of a patch may lack.
func (h *Hunk) wholeBody() string { return strings.TrimSuffix(h.body, "\n") + "\n" }

// NewLines is the number of the hunk's first line on the new side, and of the line after its last.
func (h *Hunk) NewLines() (first, end int) { return int(h.start.new), int(h.at(h.Len()).new) }

// MarshalJSON writes the hunk as a patch holds it. That is bytes, which need not be UTF-8.
func (h Hunk) MarshalJSON() ([]byte, error) {
	old, now := h.counts()
	return json.Marshal(fmt.Appendf(nil, "@@ -%d,%d +%d,%d @@ %s\n%s", h.start.old, old, h.start.new, now, h.Heading, h.body))
}

// UnmarshalJSON reads that.
func (h *Hunk) UnmarshalJSON(data []byte) error {
	var text []byte
	if err := json.Unmarshal(data, &text); err != nil {
		return err
	}
	var file File
	p := parser{string(text)}
	if !p.readHunk(&file, p.next()) {
		return errors.New("a hunk of the diff cannot be read")
	}
	*h = file.Hunks[0]
	return nil
}

func writeContext(patch *strings.Builder, lines []string) {
	for _, line := range lines {
		patch.WriteByte(' ')
		if patch.WriteString(line); !strings.HasSuffix(line, "\n") {
			patch.WriteString("\n\\\n")
		}
	}
}

// Unchanged is a whole file as a diff with nothing but context. A hunk begins at the first
// line and at each of cuts, which are line numbers in rising order.
func Unchanged(path, text string, cuts ...int) File {
	file, lines := File{Path: path, OldPath: path}, slices.Collect(strings.Lines(text))
	from := 1
	for _, to := range append(slices.Clip(cuts), len(lines)+1) {
		if to <= from || to > len(lines)+1 {
			continue
		}
		var body strings.Builder
		writeContext(&body, lines[from-1:to-1])
		p := parser{body.String()}
		p.readHunk(&file, fmt.Sprintf("@@ -%d,%d +%[1]d,%[2]d @@", from, to-from))
		from = to
	}
	return file
}

// readsAs reports whether a line of a file is the diff's. Git may have converted its ending.
func (l Line) readsAs(raw string) bool {
	text, ends := strings.CutSuffix(raw, "\n")
	if !ends {
		return l.Ending == NoEnding && text == l.Text
	}
	return l.Ending != NoEnding && strings.TrimSuffix(text, "\r") == l.Text
}

// isAt reports whether the hunk's new side begins at an index of lines.
func (h *Hunk) isAt(lines []string, at int) bool {
	for _, line := range h.Lines(0) {
		if line.IsRemoved() {
			continue
		} else if at < 0 || at >= len(lines) || !line.readsAs(lines[at]) {
			return false
		}
		at++
	}
	return true
}

// isConverted reports whether git shows LF where the lines that the hunk is at have CRLF.
func (h *Hunk) isConverted(lines []string, at int) bool {
	for _, line := range h.Lines(0) {
		if line.IsRemoved() {
			continue
		} else if line.Ending == LF && strings.HasSuffix(lines[at], "\r\n") {
			return true
		}
		at++
	}
	return false
}

// WithContext returns the file with so many more lines around each hunk, taken from the text of its new side.
// Hunks that meet become one. A text that the hunks are not from changes nothing.
func (f File) WithContext(text string, more int) File {
	lines := slices.Collect(strings.Lines(text))
	for i := range f.Hunks {
		if first, end := f.Hunks[i].NewLines(); first == end || f.Hunks[i].start.old == 0 || !f.Hunks[i].isAt(lines, first-1) {
			return f
		}
	}
	if len(f.Hunks) > 0 && f.Hunks[0].isConverted(lines, int(f.Hunks[0].start.new)-1) {
		lines = slices.Collect(strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")))
	}
	wider := f
	wider.Hunks, wider.Added, wider.Removed = nil, 0, 0
	for i := 0; i < len(f.Hunks); {
		opening := &f.Hunks[i]
		from := max(1, int(opening.start.new)-more)
		oldFrom := int(opening.start.old) - (int(opening.start.new) - from)
		var body strings.Builder
		next, shrink := from, 0 // the next line of the new side, and how many more the old side has
		for ; i < len(f.Hunks) && int(f.Hunks[i].start.new)-next <= 2*more; i++ {
			h := &f.Hunks[i]
			old, now := h.counts()
			if int(h.start.new) < next {
				return f
			}
			writeContext(&body, lines[next-1:h.start.new-1])
			body.WriteString(h.wholeBody())
			next, shrink = int(h.start.new)+now, shrink+old-now
		}
		end := min(next+more, len(lines)+1)
		writeContext(&body, lines[next-1:end-1])
		p := parser{body.String()}
		if !p.readHunk(&wider, fmt.Sprintf("@@ -%d,%d +%d,%d @@ %s", oldFrom, end-from+shrink, from, end-from, opening.Heading)) {
			return f
		}
	}
	return wider
}

// Revert takes the hunk back out of a text. If lines have been added or removed above it
// since, its new side must be in just one place. It reports false if it cannot be found.
func (h *Hunk) Revert(text string) (string, bool) {
	lines := slices.Collect(strings.Lines(text))
	first, end := h.NewLines()
	at := max(0, first-1)
	if first == end && len(lines) > 0 {
		return "", false
	} else if !h.isAt(lines, at) {
		found := 0
		for i := range lines {
			if h.isAt(lines, i) {
				at, found = i, found+1
			}
		}
		if found != 1 {
			return "", false
		}
	}
	// Where git shows LF for the file's CRLF, the lines that come back get CRLF too.
	endings := [...]string{LF: "\n", CRLF: "\r\n", NoEnding: ""}
	if h.isConverted(lines, at) {
		endings[LF] = "\r\n"
	}
	reverted := slices.Clone(lines[:at])
	for _, line := range h.Lines(0) {
		if line.IsRemoved() {
			reverted = append(reverted, line.Text+endings[line.Ending])
			continue
		} else if !line.IsAdded() {
			reverted = append(reverted, lines[at])
		}
		at++
	}
	return strings.Join(append(reverted, lines[at:]...), ""), true
}
