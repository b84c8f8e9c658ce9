package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pelletier/go-toml/v2"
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
	// The version comes first: a newer format may fail to parse in any way.
	var header struct{ Version int }
	if toml.Unmarshal(text, &header) == nil && header.Version > formatVersion {
		return d, d.errorAt(lineOf(text, keyPath{"version"}), newerFormat(header.Version, formatVersion).Error())
	}
	// The parser would keep a file's carriage returns inside a value of several lines.
	lines := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	err := toml.NewDecoder(bytes.NewReader(lines)).DisallowUnknownFields().Decode(&d.value)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		d.ignored = d.errorAt(line, fmt.Sprintf("there is no setting called %s, so it has no effect", keyPath(unknown.Errors[0].Key())))
	} else if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		problem := strings.TrimPrefix(malformed.Error(), "toml: ")
		if strings.HasPrefix(problem, "cannot decode TOML ") {
			// The library's own words name Go types.
			problem = "this value is of the wrong type; text goes in quotes, lists in [ ], and numbers, true and false in neither"
		} else if strings.HasSuffix(problem, "at start of value") {
			problem = "this is not a value; text goes in quotes"
		}
		return d, d.errorAt(line, problem)
	} else if err != nil {
		return d, fmt.Errorf("%s: %w", path, err)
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
