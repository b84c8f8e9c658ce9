package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// formatVersion is the version of both settings files.
const formatVersion = 1

// contents is what one settings file holds.
type contents interface{ check() *valueError }

// document is one settings file as it was read.
type document[T contents] struct {
	path     string
	text     []byte
	defaults T
	value    T
	// ignored reports keys that Quay does not know. The rest still applies.
	ignored error
}

// readDocument reads a settings file. A missing one reads as its template.
func readDocument[T contents](path string, template []byte, defaults T) (document[T], error) {
	text, err := ReadText(path, maxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = template, nil
	}
	if err != nil {
		return document[T]{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return parseDocument(path, text, defaults)
}

func parseDocument[T contents](path string, text []byte, defaults T) (document[T], error) {
	d := document[T]{path: path, text: text, defaults: defaults, value: defaults}
	unknown, fatal := DecodeTOML(text, formatVersion, &d.value)
	if fatal != nil {
		return d, d.errorAt(fatal.Line, fatal.Problem)
	}
	if unknown != nil {
		d.ignored = d.errorAt(unknown.Line, unknown.Problem+", so it has no effect")
	}
	if bad := d.value.check(); bad != nil {
		return d, d.errorAt(lineOf(text, bad.key), bad.Error())
	}
	return d, nil
}

// A Mistake is one line of a settings file that Quay cannot use.
type Mistake struct {
	Path    string
	Line    int
	Problem string
	// Text is the line itself. It is empty in projects.toml, whose lines hold secrets.
	Text string
}

func (m *Mistake) Error() string { return fmt.Sprintf("%s, line %d: %s", m.Path, m.Line, m.Problem) }

func (d document[T]) errorAt(line int, problem string) error {
	m := &Mistake{Path: d.path, Line: line, Problem: problem}
	if _, public := any(d.value).(generalFile); public {
		if lines := strings.Split(string(d.text), "\n"); line >= 1 && line <= len(lines) {
			m.Text = strings.TrimSpace(lines[line-1])
		}
	}
	return m
}

// withValue returns the document edited to hold value. The result is read back
// and compared, so a fault in the editor cannot reach the disk.
func (d document[T]) withValue(value T) (document[T], error) {
	if bad := value.check(); bad != nil {
		return d, bad.error
	}
	before, err := toTable(d.value)
	if err != nil {
		return d, err
	}
	after, err := toTable(value)
	if err != nil {
		return d, err
	}
	edited, err := parseDocument(d.path, edit(d.text, before, after), d.defaults)
	if err == nil {
		var result table
		if result, err = toTable(edited.value); err == nil && len(edited.text) <= maxSettingsSize && len(differences(nil, result, after)) == 0 {
			return edited, nil
		}
	}
	return d, fmt.Errorf("cannot make this change to %s without disturbing the rest of it; edit the file by hand", d.path)
}
