package settings

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// This file changes values in TOML text and leaves every other byte alone,
// which no encoder does: comments, order and unknown keys are the user's.

// table is a decoded TOML table of any shape.
type table = map[string]any

func toTable(value any) (table, error) {
	text, err := toml.Marshal(value)
	if err != nil {
		return nil, err
	}
	var t table
	return t, toml.Unmarshal(text, &t)
}

// keyPath is a key's full name, from the top of the document.
type keyPath []string

func (p keyPath) startsWith(prefix keyPath) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// String writes the path as a dotted TOML key.
func (p keyPath) String() string {
	parts := make([]string, len(p))
	for i, name := range p {
		parts[i] = strings.TrimSuffix(assignment(name, 0), " = 0")
	}
	return strings.Join(parts, ".")
}

// in returns the value at this path, or nil.
func (p keyPath) in(root table) any {
	var value any = root
	for _, name := range p {
		parent, _ := value.(table)
		value = parent[name]
	}
	return value
}

// assignment encodes `name = value` on one line. Both came from toTable, so
// they can be encoded.
func assignment(name string, value any) string {
	var text strings.Builder
	_ = toml.NewEncoder(&text).SetTablesInline(true).Encode(table{name: value})
	return strings.TrimSpace(text.String())
}

func encodeValue(value any) string { return strings.TrimPrefix(assignment("v", value), "v = ") }

// statement is a key-value pair or a table header, and where it stands.
type statement struct {
	path   keyPath
	within keyPath // the table that it is in; for a header, its own path
	header bool
	// A pair spans start to end, with its value from valueStart. For a header,
	// start and end are those of its brackets.
	start, valueStart, end int
}

// statements lists a valid document's statements in order.
func statements(text []byte) []statement {
	var parser unstable.Parser
	parser.Reset(text)
	var all []statement
	var current keyPath
	for parser.NextExpression() {
		node := parser.Expression()
		var key keyPath
		var keyStart, keyEnd int
		for parts := node.Key(); parts.Next(); {
			part := parts.Node()
			if key == nil {
				keyStart = int(part.Raw.Offset)
			}
			key, keyEnd = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			all = append(all, statement{
				path: slices.Concat(current, key), within: current,
				start: keyStart, valueStart: skip(text, keyEnd, " \t="), end: int(node.Raw.Offset + node.Raw.Length),
			})
			continue
		}
		current = key
		all = append(all, statement{path: key, within: key, header: true, start: lineStart(text, keyStart), end: skip(text, keyEnd, " \t]")})
	}
	return all
}

func skip(text []byte, at int, characters string) int {
	return len(text) - len(bytes.TrimLeft(text[at:], characters))
}

func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

func nextLine(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// lineOf returns the line that sets a key, or else the nearest table around it.
func lineOf(text []byte, path keyPath) int {
	var nearest statement
	for _, s := range statements(text) {
		if path.startsWith(s.path) && len(s.path) > len(nearest.path) {
			nearest = s
		}
	}
	return bytes.Count(text[:nearest.start], []byte("\n")) + 1
}

// differences lists the values that differ between two tables, and the tables
// that are gone.
func differences(at keyPath, before, after table) []keyPath {
	var paths []keyPath
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if after[name] == nil {
			paths = append(paths, slices.Concat(at, keyPath{name}))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		path := slices.Concat(at, keyPath{name})
		if inner, ok := after[name].(table); ok {
			old, _ := before[name].(table)
			paths = append(paths, differences(path, old, inner)...)
		} else if !reflect.DeepEqual(before[name], after[name]) {
			paths = append(paths, path)
		}
	}
	return paths
}

// edit changes text, which decodes to before, so that it decodes to after.
func edit(text []byte, before, after table) []byte {
	for _, path := range differences(nil, before, after) {
		text = setValue(text, path, after)
	}
	return text
}

func setValue(text []byte, path keyPath, after table) []byte {
	all := statements(text)
	// The pair that holds the value, perhaps inside an inline table.
	if i := slices.IndexFunc(all, func(s statement) bool { return !s.header && path.startsWith(s.path) }); i >= 0 {
		if value := all[i].path.in(after); value != nil {
			return splice(text, all[i].valueStart, all[i].end, encodeValue(value))
		}
	}
	for _, s := range slices.Backward(all) {
		if s.path.startsWith(path) {
			text = remove(text, s)
		}
	}
	if value := path.in(after); value != nil {
		return insert(text, path, value)
	}
	return text
}

// remove takes out a statement, and its line unless a comment is left on it.
func remove(text []byte, s statement) []byte {
	rest := skip(text, s.end, " \t")
	if bytes.HasPrefix(text[rest:], []byte("#")) {
		return splice(text, s.start, rest, "")
	}
	return splice(text, lineStart(text, s.start), nextLine(text, s.end), "")
}

func insert(text []byte, path keyPath, value any) []byte {
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	at, within, found := placeFor(text, path)
	line := path[len(within):].String() + " = " + encodeValue(value) + newline
	if !found {
		line = newline + "[" + within.String() + "]" + newline + line
	}
	if at > 0 && text[at-1] != '\n' {
		line = newline + line
	}
	return splice(text, at, at, line)
}

// placeFor says where a new key goes, and the table that it is in there. If
// that table is not found, the place is the end and it needs a header.
func placeFor(text []byte, path keyPath) (at int, within keyPath, found bool) {
	parent := path[:len(path)-1]
	all := statements(text)
	if len(parent) == 0 {
		top := text
		if i := slices.IndexFunc(all, func(s statement) bool { return s.header }); i >= 0 {
			top = text[:all[i].start]
		}
		// The template shows each default as a comment: stand under it.
		if i := bytes.Index(top, []byte("\n# "+path.String()+" = ")); i >= 0 {
			return nextLine(text, i+1), nil, true
		}
	}
	// After the last statement of the parent, whether a header or dotted keys made it.
	for _, s := range slices.Backward(all) {
		if s.path.startsWith(parent) && parent.startsWith(s.within) {
			return nextLine(text, s.end), s.within, true
		}
	}
	if len(parent) == 0 {
		return 0, nil, true
	}
	return len(text), parent, false
}

func splice(text []byte, start, end int, replacement string) []byte {
	return slices.Concat(text[:start], []byte(replacement), text[end:])
}
