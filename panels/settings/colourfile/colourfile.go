// Package colourfile finds the colour files of Ghostty and Alacritty, and reads them as those terminals do.
// It takes only colours from a file, and passes over every other setting.
package colourfile

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"path/filepath"
	"strings"

	"quay/assets"
	"quay/assets/colour"
	"quay/panels/paths"
)

const (
	// MaxSize is the most that ReadFile should give. Ghostty's own listing of every option is a fifth of it.
	MaxSize = 1 << 20
	// maxDepth is Alacritty's own limit. maxFiles bounds a load that is shallow and wide.
	maxDepth, maxFiles = 5, 64
)

// Colours are what a file gives under a light system and under a dark one. Most files give the same for both.
type Colours struct{ Light, Dark assets.TerminalColors }

// A Mistake is one line of a file that cannot be used.
type Mistake struct {
	Path    string
	Line    int
	Problem string
	// Text is the line itself, or empty if it may hold a secret.
	Text string
}

func (m *Mistake) Error() string { return fmt.Sprintf("%s, line %d: %s", m.Path, m.Line, m.Problem) }

// ErrNoColours is the fault of a file that is something other than a theme.
var ErrNoColours = errors.New("sets no colours in Ghostty's or Alacritty's form")

// ReadFile returns a file's text in UTF-8.
type ReadFile func(path string) ([]byte, error)

// A loader is the state of one load.
type loader struct {
	readFile ReadFile
	files    int
	// missing is the first import that was passed over, which is the likely cause if there are no colours.
	missing error
}

// Load reads files of one format, each over the one before. A name that ends in .toml, .yml or .yaml is Alacritty's.
func Load(read ReadFile, files ...string) (Colours, error) {
	l := &loader{readFile: read}
	load := l.ghostty
	if isAlacrittys(files[0]) {
		load = l.alacritty
	}
	colours, err := load(files)
	if errors.Is(err, ErrNoColours) {
		err = cmp.Or(l.missing, fmt.Errorf("%s %w", paths.Short(files[0]), err))
	}
	return colours, err
}

func isAlacrittys(path string) bool { return isYAML(path) || ending(path) == ".toml" }

func isYAML(path string) bool { return ending(path) == ".yml" || ending(path) == ".yaml" }

func ending(path string) string { return strings.ToLower(filepath.Ext(path)) }

// A reference is a file that is to be read, and the line that asks for it. The first file has no such line.
type reference struct {
	path     string
	from     Mistake
	depth    int
	optional bool
}

func (r reference) mistake(format string, args ...any) error {
	if r.from.Path == "" {
		return fmt.Errorf(format, args...)
	}
	r.from.Problem = fmt.Sprintf(format, args...)
	return &r.from
}

// line is the place of a line in r's file.
func (r reference) line(number int, text string) reference {
	return reference{from: Mistake{Path: r.path, Line: number, Text: strings.TrimSpace(text)}, depth: r.depth + 1}
}

// naming is the file that the line at r names.
func (r reference) naming(path string, optional bool) reference {
	dir := filepath.Dir(r.from.Path)
	// A folder that is a link, as into a repository of dot-files, is left by its target's parent.
	if strings.HasPrefix(filepath.Clean(path), "..") {
		target, _ := filepath.EvalSymlinks(dir)
		dir = cmp.Or(target, dir)
	}
	r.path, r.optional = paths.Resolve(path, dir), optional
	return r
}

// read gives no text for an optional file that is not there.
func (l *loader) read(r reference) (string, error) {
	if r.depth > maxDepth {
		return "", r.mistake("the files include each other, or go more than %d deep", maxDepth)
	}
	if l.files++; l.files > maxFiles {
		return "", r.mistake("the colours are spread over more than %d files", maxFiles)
	}
	text, err := l.readFile(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = r.mistake("there is no file %s", paths.Short(r.path)); r.optional {
			l.missing, err = cmp.Or(l.missing, err), nil
		}
	} else if err != nil {
		err = r.mistake("cannot read %s: %v", paths.Short(r.path), err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// over returns top, with below's colour for each that it does not set.
func over(top, below assets.TerminalColors) assets.TerminalColors {
	top.Foreground, top.Background = cmp.Or(top.Foreground, below.Foreground), cmp.Or(top.Background, below.Background)
	top.Cursor, top.Selection = cmp.Or(top.Cursor, below.Cursor), cmp.Or(top.Selection, below.Selection)
	for i := range top.ANSI {
		top.ANSI[i] = cmp.Or(top.ANSI[i], below.ANSI[i])
	}
	return top
}

func defaults(foreground, background uint32, ansi [16]uint32) assets.TerminalColors {
	colours := assets.TerminalColors{Foreground: colour.RGB(foreground), Background: colour.RGB(background)}
	for i, rgb := range ansi {
		colours.ANSI[i] = colour.RGB(rgb)
	}
	return colours
}

// parseColour reads what either terminal takes. A colour that follows the text under it is left to Quay, as zero.
func parseColour(text string) (color.NRGBA, error) {
	spec := strings.ToLower(strings.TrimSpace(text))
	if plain := strings.ReplaceAll(spec, "-", ""); plain == "cellforeground" || plain == "cellbackground" {
		return color.NRGBA{}, nil
	}
	if c, ok := namedColour(strings.ReplaceAll(spec, " ", "")); ok {
		return c, nil
	}
	if digits := strings.TrimPrefix(spec, "0x"); len(digits) == 3 || len(digits) == 6 {
		spec = "#" + digits
	}
	if c, ok := colour.Parse(spec); ok {
		return c, nil
	}
	return color.NRGBA{}, fmt.Errorf("%.40q is not a colour that Quay knows; write it as #rrggbb", text)
}
