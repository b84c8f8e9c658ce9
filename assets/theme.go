// Package assets holds the files embedded in Quay's binary.
package assets

import (
	"embed"
	"encoding/hex"
	"fmt"
	"image/color"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed themes/*.toml
var themeFiles embed.FS

// Theme is every colour Quay draws with. Themes are shared: do not change one.
type Theme struct {
	Name     string
	Dark     bool
	UI       UIColors
	Terminal TerminalColors
	Syntax   SyntaxColors
}

// UIColors are the window's own colours. All but Scrim are opaque.
type UIColors struct {
	Background color.NRGBA // behind the panes, and inside text fields
	Rail       color.NRGBA // the rail and the status bar
	Surface    color.NRGBA // pane headers and toolbars
	Raised     color.NRGBA // dialogs, tooltips and toasts
	Selected   color.NRGBA // the chosen or hovered row
	Border     color.NRGBA // lines between areas
	Outline    color.NRGBA // the edge of a control

	Text  color.NRGBA
	Muted color.NRGBA // secondary text
	Faint color.NRGBA // key hints and placeholders

	Accent   color.NRGBA // focus, and an agent at work
	OnAccent color.NRGBA // text on Accent, Warning, Danger or Armed
	Success  color.NRGBA
	Warning  color.NRGBA // something waits on the user
	Danger   color.NRGBA
	Armed    color.NRGBA // a browser panel that an agent drives

	WarningFill   color.NRGBA
	WarningBorder color.NRGBA
	AddedFill     color.NRGBA // behind a diff's added lines
	RemovedFill   color.NRGBA
	TextSelection color.NRGBA // behind the selected part of a text field
	Scrim         color.NRGBA // dims the window behind a dialog
}

// TerminalColors are a terminal's default colours and its 16 ANSI colours.
type TerminalColors struct {
	Foreground, Background, Cursor, Selection color.NRGBA
	ANSI                                      [16]color.NRGBA
}

// SyntaxColors are the colours of code, in diffs and in documents.
type SyntaxColors struct {
	Keyword, Type, Function, Literal, Quoted, Comment color.NRGBA
}

// ThemeNames lists the built-in themes, the default first.
func ThemeNames() []string { return []string{"dark", "light"} }

// Each theme is read on first use, so that none adds to the start of a process that draws nothing.
var (
	darkTheme  = sync.OnceValue(func() *Theme { return readTheme("dark") })
	lightTheme = sync.OnceValue(func() *Theme { return readTheme("light") })
)

// ThemeNamed returns the built-in theme of that name, or the default for a name not in ThemeNames.
func ThemeNamed(name string) *Theme {
	if name == "light" {
		return lightTheme()
	}
	return darkTheme()
}

// themeFile is a theme as written: colours are "#rrggbb" or "#rrggbbaa".
type themeFile struct {
	Name     string
	Dark     bool
	UI       map[string]hexColor
	Terminal struct {
		Foreground, Background, Cursor, Selection hexColor
		ANSI                                      [16]hexColor
	}
}

type hexColor color.NRGBA

func (c *hexColor) UnmarshalText(text []byte) error {
	channels, err := hex.DecodeString(strings.TrimPrefix(string(text), "#"))
	if err != nil || len(channels) < 3 || len(channels) > 4 {
		return fmt.Errorf("%q is not a colour of the form #rrggbb", text)
	}
	channels = append(channels, 0xff)
	*c = hexColor{R: channels[0], G: channels[1], B: channels[2], A: channels[3]}
	return nil
}

// readTheme panics on a bad file: the files are compiled in, and a test reads each.
func readTheme(name string) *Theme {
	var file themeFile
	data, err := themeFiles.ReadFile("themes/" + name + ".toml")
	if err == nil {
		err = toml.Unmarshal(data, &file)
	}
	if err != nil {
		panic(fmt.Sprintf("built-in theme %s: %v", name, err))
	}
	ui := func(key string) color.NRGBA { return color.NRGBA(file.UI[key]) }
	theme := &Theme{
		Name: file.Name,
		Dark: file.Dark,
		UI: UIColors{
			Background: ui("background"), Rail: ui("rail"), Surface: ui("surface"), Raised: ui("raised"),
			Selected: ui("selected"), Border: ui("border"), Outline: ui("outline"),
			Text: ui("text"), Muted: ui("muted"), Faint: ui("faint"),
			Accent: ui("accent"), OnAccent: ui("on_accent"), Success: ui("success"),
			Warning: ui("warning"), Danger: ui("danger"), Armed: ui("armed"),
			WarningFill: ui("warning_fill"), WarningBorder: ui("warning_border"),
			AddedFill: ui("added_fill"), RemovedFill: ui("removed_fill"), Scrim: ui("scrim"),
			TextSelection: color.NRGBA(file.Terminal.Selection),
		},
		Terminal: TerminalColors{
			Foreground: color.NRGBA(file.Terminal.Foreground),
			Background: color.NRGBA(file.Terminal.Background),
			Cursor:     color.NRGBA(file.Terminal.Cursor),
			Selection:  color.NRGBA(file.Terminal.Selection),
		},
	}
	for i, c := range file.Terminal.ANSI {
		theme.Terminal.ANSI[i] = color.NRGBA(c)
	}
	theme.Syntax = theme.syntax()
	return theme
}
