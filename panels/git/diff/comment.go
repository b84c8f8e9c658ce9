package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"quay/assets/safetext"
)

// Comment is the user's remark on some lines of a file.
type Comment struct {
	Path string `json:"path"`
	// Lines are as they were when the remark was made.
	Lines []QuotedLine `json:"lines"`
	Text  string       `json:"text"`
	// Sent is set once it has gone to an agent.
	Sent bool `json:"sent,omitempty"`
}

// QuotedLine is a Line as a comment keeps it.
type QuotedLine struct {
	Sign string `json:"sign"`
	// Number is the line's in the new file, or in the old if it was removed.
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// maxQuotedBytes keeps a comment on a minified line from filling the message.
const maxQuotedBytes = 300

// Quote returns the line as a comment keeps it, sharing no memory with the diff.
func (l Line) Quote() QuotedLine {
	text := l.Text
	if len(text) > maxQuotedBytes {
		text = text[:maxQuotedBytes] + "…"
	}
	return QuotedLine{l.Sign(), cmp.Or(l.New, l.Old), strings.Clone(strings.ToValidUTF8(text, ""))}
}

func (q QuotedLine) removed() bool { return q.Sign == "-" }

// Anchor finds the comment's last line in a file that may have been edited since:
// the nearest line of the same side that still reads the same.
func (c Comment) Anchor(file File) (hunk, line int, found bool) {
	const reach = 50_000 // lines either way, which a frame has time for
	if len(c.Lines) == 0 {
		return 0, 0, false
	}
	last, nearest := c.Lines[len(c.Lines)-1], 0
	for at, candidate := range file.Side(last.removed(), last.Number-reach) {
		distance := candidate.Number(last.removed()) - last.Number
		if distance > reach || found && distance >= nearest {
			break
		}
		if candidate.IsRemoved() != last.removed() || len(candidate.Text) <= maxQuotedBytes && candidate.Text != last.Text && utf8.ValidString(candidate.Text) {
			continue
		}
		if candidate.Text == last.Text || candidate.Quote().Text == last.Text {
			hunk, line, found, nearest = at.Hunk, at.Line, true, max(distance, -distance)
		}
	}
	return hunk, line, found
}

// Place names the file and lines as an editor would take them: "total.go:41-43".
func (c Comment) Place() string {
	lines, note := slices.DeleteFunc(slices.Clone(c.Lines), QuotedLine.removed), ""
	if len(lines) == 0 {
		lines, note = c.Lines, " (removed, numbered as before the change)"
	}
	switch len(lines) {
	case 0:
		return Visible(c.Path)
	case 1:
		return fmt.Sprintf("%s:%d%s", Visible(c.Path), lines[0].Number, note)
	}
	return fmt.Sprintf("%s:%d-%d%s", Visible(c.Path), lines[0].Number, lines[len(lines)-1].Number, note)
}

// Review is the one message that carries comments on the files of a checkout.
func Review(checkout string, comments []Comment) string {
	return message("Review comments on the changes in "+checkout, comments)
}

// ReviewOfFile is the one that carries comments on a file that was read whole, such as a plan.
func ReviewOfFile(path string, comments []Comment) string {
	return message("Review comments on "+Visible(path), comments)
}

// Unsent returns the comments that have yet to go to an agent.
func Unsent(comments []Comment) []Comment {
	return slices.DeleteFunc(slices.Clone(comments), func(c Comment) bool { return c.Sent })
}

// MarkSent returns comments with those that are among sent marked. Only the latest 100 that were sent stay.
func MarkSent(comments, sent []Comment) (marked []Comment) {
	room := 100
	for _, c := range slices.Backward(comments) {
		if c.Sent = c.Sent || slices.ContainsFunc(sent, c.Equal); c.Sent {
			room--
		}
		if !c.Sent || room >= 0 {
			marked = append(marked, c)
		}
	}
	slices.Reverse(marked)
	return marked
}

// Equal reports whether two comments are the same in every way.
func (c Comment) Equal(other Comment) bool {
	return c.Path == other.Path && c.Text == other.Text && c.Sent == other.Sent && slices.Equal(c.Lines, other.Lines)
}

func message(subject string, comments []Comment) string {
	const maxQuotedLines = 12
	var message strings.Builder
	message.WriteString(subject + ". Address each one.")
	for i, c := range comments {
		fmt.Fprintf(&message, "\n\n%d. %s\n", i+1, c.Place())
		for _, line := range c.Lines[:min(len(c.Lines), maxQuotedLines)] {
			fmt.Fprintf(&message, "> %s %s\n", line.Sign, line.Text)
		}
		if len(c.Lines) > maxQuotedLines {
			message.WriteString("> …\n")
		}
		message.WriteString(c.Text)
	}
	return message.String()
}

// Visible is a path as it can be shown on one line: quoted, with escapes, if it
// holds anything that would be hidden or would move the text around it.
func Visible(path string) string {
	if !utf8.ValidString(path) || strings.TrimSpace(path) != path || strings.ContainsFunc(path, safetext.IsHidden) {
		return strconv.Quote(path)
	}
	return path
}
