package settings

import (
	"bytes"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// statementID tells a statement from its like in other tables of a list, by their `name` keys.
type statementID struct{ path, tableName string }

func statementIDs(text []byte, all []statement) []statementID {
	ids, name, first := make([]statementID, len(all)), "", 0
	for i, s := range all {
		if s.header {
			name, first = "", i
		} else if s.path[len(s.path)-1] == "name" {
			name = strings.Trim(string(text[s.valueStart:s.end]), `"'`)
		}
		ids[i].path = s.path.String()
		for j := first; j <= i; j++ {
			ids[j].tableName = name
		}
	}
	return ids
}

// commentLines is the lines of gap, which lies between statements, that hold a comment.
func commentLines(gap []byte) (comments string) {
	for line := range bytes.Lines(gap) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			comments += string(line) + "\n"
		}
	}
	return comments
}

// WithComments returns the TOML text fresh with the comments of old, each above the statement that it stood
// above or beside. Those whose statement is gone come last. If old is not TOML, fresh is returned as it is.
func WithComments(fresh, old []byte) []byte {
	if toml.Unmarshal(old, new(table)) != nil {
		return fresh
	}
	was, comments, at := statements(old), map[statementID]string{}, 0
	wasIDs := statementIDs(old, was)
	for i, s := range was {
		end := nextLine(old, s.end)
		comments[wasIDs[i]] += commentLines(old[at:s.start]) + commentLines(old[s.end:end])
		at = end
	}
	last := commentLines(old[at:])
	var text []byte
	is := statements(fresh)
	at = 0
	for i, id := range statementIDs(fresh, is) {
		start := lineStart(fresh, is[i].start)
		text, at = append(append(text, fresh[at:start]...), comments[id]...), start
		delete(comments, id)
	}
	text = append(text, fresh[at:]...)
	for _, id := range wasIDs {
		text = append(text, comments[id]...)
		delete(comments, id)
	}
	return append(text, last...)
}
