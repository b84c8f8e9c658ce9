package colourfile

import (
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"quay/assets"
)

// alacrittyFile has the same shape in TOML and in the YAML of versions before 0.13.
type alacrittyFile struct {
	// Import moved into General in version 0.14.
	Import  []string
	General struct{ Import []string }
	Colors  struct {
		Primary        struct{ Foreground, Background alacrittyColour }
		Cursor         struct{ Cursor alacrittyColour }
		Selection      struct{ Background alacrittyColour }
		Normal, Bright eightColours
	}
}

type eightColours struct{ Black, Red, Green, Yellow, Blue, Magenta, Cyan, White alacrittyColour }

// alacrittyColour hides its channels, or a table with the keys r, g and b would pass for a colour.
type alacrittyColour struct{ value color.NRGBA }

func (c *alacrittyColour) UnmarshalText(text []byte) (err error) {
	if c.value, err = parseColour(string(text)); err != nil {
		return unstable.NewParserError(text, "%v", err) // Only this kind gets a line when the value is a number.
	}
	return nil
}

// UnmarshalYAML words its error as the library words its own.
func (c *alacrittyColour) UnmarshalYAML(node *yaml.Node) error {
	if err := c.UnmarshalText([]byte(node.Value)); err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}

func (f *alacrittyFile) colours() assets.TerminalColors {
	c := &f.Colors
	colours := assets.TerminalColors{
		Foreground: c.Primary.Foreground.value, Background: c.Primary.Background.value,
		Cursor: c.Cursor.Cursor.value, Selection: c.Selection.Background.value,
	}
	for half, e := range []eightColours{c.Normal, c.Bright} {
		for i, one := range []alacrittyColour{e.Black, e.Red, e.Green, e.Yellow, e.Blue, e.Magenta, e.Cyan, e.White} {
			colours.ANSI[8*half+i] = one.value
		}
	}
	return colours
}

func (l *loader) alacritty(files []string) (Colours, error) {
	var colours assets.TerminalColors
	for _, path := range files {
		if err := l.readAlacritty(reference{path: path}, &colours); err != nil {
			return Colours{}, err
		}
	}
	if colours == (assets.TerminalColors{}) {
		return Colours{}, ErrNoColours
	}
	colours = over(colours, defaults(0xd8d8d8, 0x181818, [16]uint32{
		0x181818, 0xac4242, 0x90a959, 0xf4bf75, 0x6a9fb5, 0xaa759f, 0x75b5aa, 0xd8d8d8,
		0x6b6b6b, 0xc55555, 0xaac474, 0xfeca88, 0x82b8c8, 0xc28cb8, 0x93d3c3, 0xf8f8f8,
	}))
	return Colours{colours, colours}, nil
}

// readAlacritty applies a file's imports in their order, passing over those that are missing, and then the file.
func (l *loader) readAlacritty(file reference, colours *assets.TerminalColors) error {
	text, err := l.read(file)
	if err != nil {
		return err
	}
	var decoded alacrittyFile
	decode := decodeTOML
	if isYAML(file.path) {
		decode = decodeYAML
	}
	if line, problem := decode([]byte(text), &decoded); problem != "" {
		return file.line(line, "").mistake("%s", problem) // The line may be one of [env].
	}
	lines := strings.Split(text, "\n")
	for _, path := range append(decoded.General.Import, decoded.Import...) {
		at := slices.IndexFunc(lines, func(line string) bool {
			return strings.Contains(line, path) && !strings.HasPrefix(strings.TrimSpace(line), "#")
		})
		if err := l.readAlacritty(file.line(max(at, 0)+1, "").naming(path, true), colours); err != nil {
			return err
		}
	}
	*colours = over(decoded.colours(), *colours)
	return nil
}

const wrongType = "this value is of the wrong type; a colour is text such as '#rrggbb', and import is a list of paths"

func decodeTOML(text []byte, into *alacrittyFile) (line int, problem string) {
	err := toml.Unmarshal(text, into)
	if err == nil {
		return 0, ""
	}
	line, problem = 1, strings.TrimPrefix(err.Error(), "toml: ")
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = malformed.Position()
	}
	if strings.HasPrefix(problem, "cannot ") {
		problem = wrongType
	}
	return line, problem
}

func decodeYAML(text []byte, into *alacrittyFile) (line int, problem string) {
	err := yaml.Unmarshal(text, into)
	if err == nil {
		return 0, ""
	}
	line, problem = 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		problem = several.Errors[0]
	}
	if _, err := fmt.Sscanf(problem, "line %d:", &line); err == nil {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	if strings.HasPrefix(problem, "cannot unmarshal") {
		problem = wrongType
	}
	return line, problem
}
