package colourfile

import (
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"quay/assets"
	"quay/assets/colour"
)

// disk is files by their names in one folder.
type disk map[string]string

func (d disk) load(name string) (Colours, error) {
	dir, _ := filepath.Abs("/colours")
	return Load(func(path string) ([]byte, error) {
		within, _ := filepath.Rel(dir, path)
		if text, ok := d[filepath.ToSlash(within)]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}, filepath.Join(dir, name))
}

func hex(colours ...color.NRGBA) string {
	var words []string
	for _, c := range colours {
		words = append(words, fmt.Sprintf("%02x%02x%02x", c.R, c.G, c.B))
	}
	return strings.Join(words, " ")
}

func TestFilesReadAsTheirTerminalsReadThem(t *testing.T) {
	for _, c := range []struct {
		name, first string
		files       disk
		// want is the foreground, the background, red and bright white.
		want string
	}{
		{"Ghostty's defaults fill the gaps", "a", disk{"a": "background = #101010"}, "ffffff 101010 cc6666 eaeaea"},
		{"no hash, quotes, short forms and remarks", "a", disk{"a": "foreground=ABCDEF\r\n  background = \"#123\"\r\npalette = 1 = f00 # red\r\npalette=0xf=rgb:1/2/3\r\n"}, "abcdef 112233 ff0000 112233"},
		{"X11's names", "a", disk{"a": "foreground = Ghost White\nbackground = grey20\npalette = 1=green\npalette = 015=gray50"}, "f8f8ff 333333 00ff00 7f7f7f"},
		{"other settings and comments are passed over", "a", disk{"a": "# background = red\nbackground-opacity = 0.9\nmaximize\nkeybind = ctrl+==x\npalette = 200=#000000\ncursor-color = cell-foreground\nforeground = 010203"}, "010203 282c34 cc6666 eaeaea"},
		{"an empty value undoes a line", "a", disk{"a": "background = red\nforeground = red\nbackground =\ntheme = gone\ntheme ="}, "ff0000 282c34 cc6666 eaeaea"},
		{"a config wins over its theme", "a", disk{"a": "foreground = 111111\ntheme = ./b", "b": "foreground = 222222\nbackground = 333333\ntheme = gone\nconfig-file = gone"}, "111111 333333 cc6666 eaeaea"},
		{"an included file wins over its config", "a", disk{"a": "config-file = sub/b\nconfig-file = ?\"gone\"\nforeground = 111111", "sub/b": "foreground = 222222\nconfig-file = c", "sub/c": "background = 333333"}, "222222 333333 cc6666 eaeaea"},
		{"Alacritty's defaults fill the gaps", "A.TOML", disk{"A.TOML": "colors.primary.background = '0x101010'"}, "d8d8d8 101010 ac4242 f8f8f8"},
		{"a whole config", "a.toml", disk{"a.toml": "[font]\nsize = 9\n[colors]\ndraw_bold_text_with_bright_colors = true\nprimary = { foreground = '#ABCDEF' }\n[colors.cursor]\ncursor = 'CellForeground'\n[colors.normal]\nred = \"0xFF0000\"\n[colors.bright]\nwhite = '#010203'\n[[colors.indexed_colors]]\nindex = 16\ncolor = '#000000'"}, "abcdef 181818 ff0000 010203"},
		{"a file wins over its imports, and a later import over an earlier", "a.toml", disk{
			"a.toml":     "[general]\nimport = ['sub/b.toml', 'gone.toml', 'c.yml']\n[colors.primary]\nforeground = '#111111'",
			"sub/b.toml": "import = ['d.toml']\n[colors.primary]\nforeground = '#222222'\nbackground = '#222222'",
			"sub/d.toml": "colors.normal.red = '#444444'", "c.yml": "colors:\n  primary:\n    background: '#333333'",
		}, "111111 333333 444444 f8f8f8"},
		{"TOML 1.1's inline table of several lines", "a.toml", disk{"a.toml": "[colors]\nprimary = {\n  foreground = '#111111',\n}\n[keyboard]\nbindings = [{ key = 'K', chars = \"\\e[A\" }]"}, "111111 181818 ac4242 f8f8f8"},
		{"YAML with an anchor and a bare number", "a.yml", disk{"a.yml": "schemes:\n  x: &mine\n    primary:\n      foreground: 0x001122\n      background: '#334455'\n    normal:\ncolors: *mine\n"}, "001122 334455 ac4242 f8f8f8"},
	} {
		got, err := c.files.load(c.first)
		if d := got.Dark; err != nil || got.Light != d || hex(d.Foreground, d.Background, d.ANSI[1], d.ANSI[15]) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, hex(d.Foreground, d.Background, d.ANSI[1], d.ANSI[15]), err, c.want)
		}
	}
}

func TestGhosttyNamesALightAndADarkTheme(t *testing.T) {
	got, err := disk{"a": `theme = "dark: ./my night , light:./day"` + "\nforeground = 777777", "day": "background = fafafa", "my night": "background = 050505"}.load("a")
	if all := hex(got.Light.Background, got.Dark.Background, got.Light.Foreground, got.Dark.Foreground); err != nil || all != "fafafa 050505 777777 777777" {
		t.Errorf("got %s, %v", all, err)
	}
}

func TestAMistakeNamesItsFileAndLine(t *testing.T) {
	for want, files := range map[string]disk{
		`a, line 2: "#12345" is not a colour`:             {"a": "\r\nbackground = #12345"},
		"a, line 1: write this as palette = N=":           {"a": "palette = 256=#000000"},
		`a, line 1: "light:x" needs both`:                 {"a": "theme = light:x"},
		`a, line 3: there is no theme called "No Such"`:   {"a": "\n\ntheme = No Such"},
		"a, line 2: there is no file":                     {"a": "background = red\nconfig-file = gone"},
		`b, line 1: "rouge" is not`:                       {"a": "theme = ./b", "b": "foreground = rouge"},
		"a, line 1: the files include each other":         {"a": "config-file = a"},
		"a, line 64: the colours are spread over":         {"a": strings.Repeat("config-file = b\n", 1000), "b": ""},
		"a sets no colours":                               {"a": "background #000000\nfont-size = 3"},
		`a.toml, line 3: "#12" is not a colour`:           {"a.toml": "# '#12'\n[colors.normal]\nred = '#12'"},
		`a.toml, line 2: "12" is not a colour`:            {"a.toml": "[colors.normal]\nred = 12"},
		"a.toml, line 2: this value is of the wrong type": {"a.toml": "\nimport = 'b.toml'"},
		"a.toml, line 2: ":                                {"a.toml": "[colors.normal]\nred = #123456"},
		"a.toml, line 3: there is no file":                {"a.toml": "# import = ['gone.toml']\nimport = [\n'gone.toml']"},
		"a.toml, line 1: the files include each other":    {"a.toml": "import = ['a.toml']"},
		`a.yml, line 3: "rouge" is not a colour`:          {"a.yml": "colors:\n  normal:\n    red: rouge"},
		"a.yml, line 2: this value is of the wrong type":  {"a.yml": "colors:\n  normal: 3"},
		"a.yml, line 2: ":                                 {"a.yml": "colors:\n\tnormal: 3"},
	} {
		first, _, _ := strings.Cut(strings.Replace(want, "b,", "a,", 1), " ")
		if _, err := files.load(strings.TrimSuffix(first, ",")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

var seeds = [][2]string{
	{"a", "theme = light:./b,dark:\"./b\"\nconfig-file = ?b\npalette = 0x1=#ff0000\nbackground = gray10\ncursor-color = rgb:1/2/3\n"},
	{"a.toml", "import = ['b.yml', 'a.toml']\n[colors.primary]\nbackground = '0x101010'\n[colors]\nnormal = { red = '#ff0000' }\n"},
	{"a.yml", "import:\n  - b.yml\nx: &x\n  primary: {background: '#101010'}\ncolors:\n  <<: *x\n  normal:\n    red: 0xff0000\n"},
}

// checkAnyText holds a load to either whole colours or a mistake at a line that its file has.
func checkAnyText(t *testing.T, name, text string) {
	files := disk{name: text, "b": "foreground = white", "b.yml": "colors: {bright: {red: '#111111'}}"}
	got, err := files.load(name)
	if m, ok := errors.AsType[*Mistake](err); ok {
		if m.Line < 1 || m.Problem == "" || m.Line > len(files[filepath.Base(m.Path)])+2 {
			t.Fatalf("%q gives %#v", text, m)
		}
	} else if err != nil && !errors.Is(err, ErrNoColours) {
		t.Fatalf("%q gives an error with no line: %v", text, err)
	}
	for _, c := range []assets.TerminalColors{got.Light, got.Dark} {
		for _, one := range append(c.ANSI[:], c.Foreground, c.Background) {
			if err == nil && one.A != 0xff {
				t.Fatalf("%q gives %v", text, c)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	for i, seed := range seeds {
		f.Add(uint8(i), seed[1])
	}
	f.Fuzz(func(t *testing.T, format uint8, text string) { checkAnyText(t, seeds[int(format)%len(seeds)][0], text) })
}

func TestADamagedFileGivesWholeColoursOrAMistake(t *testing.T) {
	random := rand.New(rand.NewPCG(23, 2))
	for range 3000 {
		seed := seeds[random.IntN(len(seeds))]
		text := []byte(seed[1])
		for range 1 + random.IntN(3) {
			text[random.IntN(len(text))] = text[random.IntN(len(text))]
		}
		checkAnyText(t, seed[0], string(text))
	}
}

func TestRandomColoursSurviveEachFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(23, 3))
	for range 50 {
		var want assets.TerminalColors
		files := disk{}
		put := func(into *color.NRGBA, ghostty, table, key string) {
			*into = colour.RGB(random.Uint32())
			files["a"] += fmt.Sprintf("%s=%s%s\n", ghostty, []string{"", "#"}[random.IntN(2)], hex(*into))
			files["a.toml"] += fmt.Sprintf("colors.%s.%s = '%s%s'\n", table, key, []string{"0x", "#"}[random.IntN(2)], hex(*into))
		}
		put(&want.Foreground, "foreground", "primary", "foreground")
		put(&want.Background, "background", "primary", "background")
		put(&want.Cursor, "cursor-color", "cursor", "cursor")
		put(&want.Selection, "selection-background", "selection", "background")
		for i := range want.ANSI {
			put(&want.ANSI[i], fmt.Sprint("palette=", i), []string{"normal", "bright"}[i/8], strings.Fields("black red green yellow blue magenta cyan white")[i%8])
		}
		for name, text := range files {
			if got, err := files.load(name); err != nil || got.Dark != want {
				t.Fatalf("%s\ngives %v, %v", text, got.Dark, err)
			}
		}
	}
}
