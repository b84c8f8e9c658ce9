package settings

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// DecodeTOML reads a file that people edit, of a format no newer than version. A key that
// into has no place for gives unknown, and the rest is still read. Neither mistake has a Path.
func DecodeTOML[T any](text []byte, version int, into *T) (unknown, fatal *Mistake) {
	// The parser would keep a file's carriage returns inside a value of several lines.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	// The version comes first: a newer format may fail to parse in any way.
	var header struct{ Version int }
	if toml.Unmarshal(text, &header) == nil && header.Version > version {
		return nil, &Mistake{Line: lineOf(text, keyPath{"version"}), Problem: newerFormat(header.Version, version).Error()}
	}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if missing, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := missing.Errors[0].Position()
		return &Mistake{Line: line, Problem: fmt.Sprintf("there is no setting called %s", keyPath(missing.Errors[0].Key()))}, nil
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		lines := strings.Split(string(text), "\n")
		return nil, &Mistake{Line: line, Problem: explain(strings.TrimPrefix(malformed.Error(), "toml: "), lines[min(max(line, 1), len(lines))-1])}
	}
	if err != nil {
		return nil, &Mistake{Line: 1, Problem: err.Error()}
	}
	return nil, nil
}

const backslashAdvice = `between double quotes a backslash starts an escape; put a path in single quotes, as 'C:\tools\new'`

// explain names the cause where the parser names only a byte or a Go type.
func explain(problem, line string) string {
	switch {
	case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
		return "this is not UTF-8; save the file as UTF-8"
	case strings.HasPrefix(problem, "cannot decode TOML "):
		return "this value is of the wrong type; text goes in quotes, lists in [ ], and numbers, true and false in neither"
	case strings.Contains(problem, "escape") || strings.Contains(problem, "hex") && strings.Contains(line, `\`):
		return backslashAdvice
	case strings.Contains(problem, "U+00C2") && strings.ContainsRune(line, '\u00a0'):
		return "this line has a no-break space, as text from a web page can; type an ordinary one"
	case strings.Contains(problem, "U+00E2") && strings.ContainsAny(line, "“”‘’"):
		return `this line has curly quotes; use straight ones, " or '`
	case strings.HasSuffix(problem, "at start of value"):
		return "this is not a value; text goes in quotes"
	}
	return problem
}

// checkPath refuses what "C:\tools\new" is read as, which is valid TOML with a tab and a line break in it.
func checkPath(key keyPath, path string) *valueError {
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }) {
		return &valueError{key, errors.New(backslashAdvice)}
	}
	return nil
}
