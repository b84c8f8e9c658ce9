package colourfile

import (
	"errors"
	"fmt"
	"image/color"
	"path/filepath"
	"strconv"
	"strings"

	"quay/assets"
)

// ghosttyConfig is what Ghostty's files have said so far. A theme file has the form of a config.
type ghosttyConfig struct {
	colours assets.TerminalColors
	// light and dark name the themes, and themeLine is where.
	light, dark string
	themeLine   reference
	// included are still to be read. They come after all of the file that names them, and so win over it.
	included []reference
}

func (l *loader) ghostty(files []string) (Colours, error) {
	var config ghosttyConfig
	for _, path := range files {
		if err := l.readGhostty(reference{path: path}, &config); err != nil {
			return Colours{}, err
		}
	}
	for len(config.included) > 0 {
		next := config.included[0]
		config.included = config.included[1:]
		if err := l.readGhostty(next, &config); err != nil {
			return Colours{}, err
		}
	}
	light, err := l.underTheme(config, config.light)
	if err != nil || config.dark == config.light {
		return Colours{light, light}, err
	}
	dark, err := l.underTheme(config, config.dark)
	return Colours{light, dark}, err
}

// underTheme puts a config's own colours over its theme's, whichever came first in the file.
func (l *loader) underTheme(config ghosttyConfig, name string) (assets.TerminalColors, error) {
	var theme ghosttyConfig
	if name != "" {
		path := name
		if !isPath(name) {
			beside := filepath.Join(filepath.Dir(config.themeLine.from.Path), "themes")
			if path = firstFile(append([]string{beside}, ghosttyFolders()...), name); path == "" {
				return theme.colours, config.themeLine.mistake("there is no theme called %.60q in Ghostty's folders", name)
			}
		}
		if err := l.readGhostty(config.themeLine.naming(path, false), &theme); err != nil {
			return theme.colours, err
		}
	}
	colours := over(config.colours, theme.colours)
	if colours == (assets.TerminalColors{}) {
		return colours, ErrNoColours
	}
	return over(colours, defaults(0xffffff, 0x282c34, [16]uint32{
		0x1d1f21, 0xcc6666, 0xb5bd68, 0xf0c674, 0x81a2be, 0xb294bb, 0x8abeb7, 0xc5c8c6,
		0x666666, 0xd54e53, 0xb9ca4a, 0xe7c547, 0x7aa6da, 0xc397d8, 0x70c0b1, 0xeaeaea,
	})), nil
}

func (l *loader) readGhostty(file reference, config *ghosttyConfig) error {
	text, err := l.read(file)
	if err != nil {
		return err
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		key, value, _ := strings.Cut(line, "=")
		at := file.line(number, line)
		if err := config.set(strings.TrimSpace(key), unquoted(value), at); err != nil {
			return at.mistake("%v", err)
		}
	}
	return nil
}

func unquoted(value string) string {
	if value = strings.TrimSpace(value); len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
		return value[1 : len(value)-1]
	}
	return value
}

// set applies one line. An empty value undoes the lines before it.
func (c *ghosttyConfig) set(key, value string, at reference) error {
	switch key {
	case "foreground":
		return setColour(&c.colours.Foreground, value)
	case "background":
		return setColour(&c.colours.Background, value)
	case "cursor-color":
		return setColour(&c.colours.Cursor, value)
	case "selection-background":
		return setColour(&c.colours.Selection, value)
	case "palette":
		return c.setPalette(value)
	case "theme":
		c.themeLine = at
		return c.setTheme(value)
	case "config-file":
		if path, optional := strings.CutPrefix(value, "?"); value == "" {
			c.included = nil
		} else if len(c.included) <= maxFiles {
			c.included = append(c.included, at.naming(unquoted(path), optional))
		}
	}
	return nil
}

func setColour(c *color.NRGBA, value string) (err error) {
	// Published examples often have a remark after the colour.
	value, _, _ = strings.Cut(strings.TrimSpace(value), " #")
	if *c = (color.NRGBA{}); value != "" {
		*c, err = parseColour(unquoted(value))
	}
	return err
}

func (c *ghosttyConfig) setPalette(entry string) error {
	if entry == "" {
		c.colours.ANSI = [16]color.NRGBA{}
		return nil
	}
	number, value, ok := strings.Cut(entry, "=")
	number, base := strings.TrimSpace(number), 0
	if strings.Trim(number, "0123456789") == "" {
		base = 10 // 010 is ten, and not octal.
	}
	index, err := strconv.ParseUint(number, base, 8)
	if !ok || err != nil {
		return errors.New("write this as palette = N=#rrggbb, with N from 0 to 255")
	}
	if int(index) >= len(c.colours.ANSI) {
		return nil
	}
	return setColour(&c.colours.ANSI[index], value)
}

func (c *ghosttyConfig) setTheme(value string) error {
	c.light, c.dark = "", ""
	for part := range strings.SplitSeq(value, ",") {
		switch scheme, name, _ := strings.Cut(part, ":"); strings.TrimSpace(scheme) {
		case "light":
			c.light = unquoted(name)
		case "dark":
			c.dark = unquoted(name)
		}
	}
	if c.light == "" && c.dark == "" {
		c.light, c.dark = value, value
	} else if c.light == "" || c.dark == "" {
		return fmt.Errorf("%.60q needs both its themes, as in light:NAME,dark:NAME", value)
	}
	return nil
}
