package transcript

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// entry is one line of a conversation's file.
type entry struct {
	// at is zero if the line has no time.
	at     time.Time
	byUser bool
	// texts are reduced to their letters.
	texts []string
}

func entriesSince(lines []byte, since time.Time) (entries []entry) {
	for line := range bytes.Lines(lines) {
		if e := (entry{at: timeOf(line)}); !e.precedes(since) {
			e.read(line)
			entries = append(entries, e)
		}
	}
	return entries
}

// precedes allows for a time that was cut to its second or millisecond.
func (e entry) precedes(moment time.Time) bool {
	unit := time.Millisecond
	if e.at.Nanosecond() == 0 {
		unit = time.Second
	}
	return !e.at.IsZero() && e.at.Before(moment.Truncate(unit))
}

var timeValue = regexp.MustCompile(`^ ?(?:"([^"]+)"|(\d+))`)

// timeOf does not parse the line, as most lines are too old to matter.
func timeOf(line []byte) time.Time {
	_, rest, found := bytes.Cut(line, []byte(`"timestamp":`))
	if !found {
		_, rest, _ = bytes.Cut(line, []byte(`"created_at":`))
	}
	value := timeValue.FindSubmatch(rest[:min(len(rest), 64)])
	if value == nil {
		return time.Time{}
	}
	const secondsDigits = 10
	switch number, err := strconv.ParseInt(string(value[2]), 10, 64); {
	case err != nil:
		at, _ := time.Parse(time.RFC3339, string(value[1])) // Any other form is no time.
		return at
	case len(value[2]) > secondsDigits:
		return time.UnixMilli(number)
	default:
		return time.Unix(number, 0)
	}
}

// read takes the role and the texts from whatever depth they are at.
func (e *entry) read(line []byte) {
	decoder, key := json.NewDecoder(bytes.NewReader(line)), ""
	for {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		text, isText := token.(string)
		switch {
		case !isText:
		case bytes.HasPrefix(line[decoder.InputOffset():], []byte(":")):
			key = text
		case key == "role", key == "type", key == "kind", key == "sessionUpdate":
			role := strings.ToLower(text)
			e.byUser = e.byUser || strings.HasPrefix(role, "user") || role == "prompt"
		case key == "text", key == "content", key == "data":
			if request, ok := strings.CutPrefix(text, "<USER_REQUEST>"); ok { // Antigravity's wrapping
				text, _, _ = strings.Cut(request, "</USER_REQUEST>")
			}
			e.texts = append(e.texts, letters(text))
		}
	}
}

// letters is what stays of a text however it is trimmed, wrapped, boxed or marked up.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
