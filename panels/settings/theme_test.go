package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/assets"
	"quay/assets/colour"
)

// homeWith gives the test a home folder with these files.
func homeWith(t testing.TB, files map[string]string) string {
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": "", "USERPROFILE": "", "XDG_CONFIG_HOME": ".config", "APPDATA": ".config", "XDG_DATA_HOME": "share", "XDG_DATA_DIRS": "share", "GHOSTTY_RESOURCES_DIR": "none",
	} {
		t.Setenv(name, filepath.Join(home, value))
	}
	for name, text := range files {
		if err := WritePrivate(filepath.Join(home, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

var installedThemes = map[string]string{
	".config/ghostty/config":                    "\ufefftheme = light:Day,dark:Night\r\n",
	".config/ghostty/themes/Night":              "background = 000011",
	".config/ghostty/themes/README.md":          "# My themes",
	"share/ghostty/themes/Night":                "background = 000022",
	"share/ghostty/themes/Day":                  "background = ffffee",
	"share/ghostty/themes/Broken":               "\nbackground = nope",
	".config/alacritty/alacritty.toml":          "[general]\nimport = ['~/.config/alacritty/themes/themes/dusk.toml']",
	".config/alacritty/themes/themes/dusk.toml": "colors.primary.background = '#000033'",
}

// watched returns a function that waits until the store's background is this one.
func watched(t *testing.T, store *Store) (wait func(rgb uint32)) {
	seen := make(chan *assets.Theme, 100)
	stop, err := store.Watch(func() { seen <- store.Theme() })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return func(rgb uint32) {
		t.Helper()
		for late := time.After(30 * time.Second); ; {
			select {
			case theme := <-seen:
				if theme.Terminal.Background == colour.RGB(rgb) {
					return
				}
			case <-late:
				t.Fatalf("never told of the background %06x; it is %v", rgb, store.Theme().Terminal.Background)
			}
		}
	}
}

func TestAThemeIsNamedInEachWay(t *testing.T) {
	homeWith(t, installedThemes)
	for name, want := range map[string]uint32{
		"": 0x0e1116, "dark": 0x0e1116, "light": 0xffffff, "system": 0x0e1116, "Night": 0x000011, "dusk": 0x000033, "dusk.toml": 0x000033,
		"ghostty": 0x000011, "alacritty": 0x000033, "~/share/ghostty/themes/Night": 0x000022,
	} {
		store := openWith(t, fmt.Sprintf("theme = %q", name))
		if got := store.Theme().Terminal.Background; got != colour.RGB(want) || store.Problem() != nil {
			t.Errorf("%q gives %v, %v", name, got, store.Problem())
		}
	}
}

func TestTheListHasEachInstalledThemeOnce(t *testing.T) {
	homeWith(t, installedThemes)
	if _, err := os.Stat("/Applications/Ghostty.app"); err == nil {
		t.Skip("this machine has themes of its own")
	} else if _, err := os.Stat("/snap/ghostty"); err == nil {
		t.Skip("this machine has themes of its own")
	}
	var got []string
	for _, theme := range Open(t.TempDir()).Themes() {
		got = append(got, fmt.Sprint(ThemeTitle(theme.Name), " ", theme.Pair.FollowsSystem(), " ", theme.Problem != nil))
	}
	want := []string{"Dark false false", "Light false false", "As in Ghostty true false", "As in Alacritty false false", "Broken false true", "Day false false", "dusk false false", "Night false false"}
	if !slices.Equal(got, want) {
		t.Errorf("the list is %q", got)
	}
}

func TestABadThemeIsReportedAndTheLastGoodOneStays(t *testing.T) {
	home := homeWith(t, installedThemes)
	write(t, filepath.Join(home, "large"), strings.Repeat("#", 1<<20+1))
	store := openWith(t, "theme = 'Night'")
	good := store.Theme()
	for text, want := range map[string]string{
		"\ntheme = 'Nite'":                      `settings.toml, line 2: there is no theme called "Nite"`,
		"theme = 'Broken'":                      `Broken, line 2: "nope" is not a colour`,
		"theme = 'system'\nlight_theme = '~/x'": "settings.toml, line 2: there is no file ~",
		"theme = '~/share'":                     "it is not a file",
		"theme = '~/large'":                     "limit of 1 MiB",
	} {
		write(t, store.generalPath(), text)
		// The settings can still be changed, or the window could not mend them.
		update(t, store, func(s *Settings) { s.FontSize = 20 })
		if wantError(t, store.Problem(), want); store.Theme() != good {
			t.Errorf("%q changed the theme", text)
		}
	}
}

func TestTheSystemIsAskedOnlyOnceTheThemeFollowsIt(t *testing.T) {
	homeWith(t, installedThemes)
	store := openWith(t, "theme = 'light'\ndark_theme = 'dusk'")
	asked := make(chan func(bool), 2)
	store.FollowSystem(func(tell func(bool)) { asked <- tell })
	if store.system.watch == nil {
		t.Fatal("a theme with one look had the system asked")
	}
	update(t, store, func(s *Settings) { s.Theme = SystemTheme })
	if store.Theme().Dark {
		t.Error("the window went dark before the system had answered")
	}
	tell, before := <-asked, store.Current()
	tell(false)
	wait := watched(t, store) // It is told of what came before it.
	if wait(0x000033); store.Current() == before {
		t.Error("whoever compares Current misses the change")
	}
	tell(true)
	wait(0xffffff)
	update(t, store, func(s *Settings) { s.Theme = "ghostty" })
	wait(0xffffee)
	tell(false)
	if wait(0x000011); len(asked) > 0 {
		t.Error("the system was asked twice")
	}
}

func TestAnEditedColourFileAppliesAtOnce(t *testing.T) {
	home := homeWith(t, installedThemes)
	store := openWith(t, "theme = 'alacritty'")
	wait := watched(t, store)
	for _, rgb := range []uint32{0x111111, 0x222222} {
		if err := WritePrivate(filepath.Join(home, ".config/alacritty/themes/themes/dusk.toml"), fmt.Appendf(nil, "colors.primary.background = '#%06x'", rgb)); err != nil {
			t.Fatal(err)
		}
		wait(rgb)
	}
}

// link replaces a symbolic link in one step, as a theme switcher does.
func link(t *testing.T, home, name, target string) {
	if err := os.Symlink(filepath.Join(home, target), filepath.Join(home, "new")); err != nil {
		t.Skip(err)
	}
	if err := os.Rename(filepath.Join(home, "new"), filepath.Join(home, name)); err != nil {
		t.Fatal(err)
	}
}

func TestAnImportLeavesALinkedFolderByItsRealParent(t *testing.T) {
	home := homeWith(t, map[string]string{
		".config/other": "", "dotfiles/colours.toml": "colors.primary.background = '#111111'",
		"dotfiles/alacritty/alacritty.toml": "general.import = ['../colours.toml']\ncolors.primary.foreground = '#eeeeee'",
	})
	link(t, home, ".config/alacritty", "dotfiles/alacritty")
	if store := openWith(t, "theme = 'alacritty'"); store.Theme().Terminal.Background != colour.RGB(0x111111) {
		t.Errorf("the background is %v: %v", store.Theme().Terminal.Background, store.Problem())
	}
}

func TestAThemeSwitchersLinkToAFolderIsFollowed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("macOS watches only the files, and Windows cannot replace a link in one step")
	}
	home := homeWith(t, map[string]string{
		".config/ghostty/config": "background = 010101\nconfig-file = ?~/current/colours",
		"one/colours":            "background = 111111", "two/colours": "background = 222222",
	})
	store := openWith(t, "theme = 'ghostty'")
	wait := watched(t, store)
	// The first readings would find a change with no event. Each further switch needs one.
	for range 2 {
		link(t, home, "current", "one")
		wait(0x111111)
		link(t, home, "current", "two")
		wait(0x222222)
	}
	write(t, filepath.Join(home, "two/colours"), "background = 333333")
	wait(0x333333)
}

func TestEachOfGhosttysConfigsIsRead(t *testing.T) {
	homeWith(t, map[string]string{".config/ghostty/config": "background = 111111\nconfig-file =", ".config/ghostty/config.ghostty": "background = 222222"})
	if got := openWith(t, "theme = 'ghostty'").Theme().Terminal.Background; got != colour.RGB(0x222222) {
		t.Errorf("the background is %v", got)
	}
}

// BenchmarkThemes has about as many themes as Ghostty comes with.
func BenchmarkThemes(b *testing.B) {
	files := map[string]string{}
	for i := range 500 {
		text := fmt.Sprintf("background = #%06x\nforeground = #c0c0c0\n", i*33331)
		for n := range 16 {
			text += fmt.Sprintf("palette = %d=#%06x\n", n, (i+1)*(n+1)*7919&0xffffff)
		}
		files[fmt.Sprint("share/ghostty/themes/", i)] = text
	}
	store := Open(homeWith(b, files))
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			store.Themes()
		}
	})
	b.Run("one", func(b *testing.B) {
		for b.Loop() {
			store.ThemeNamed("250")
		}
	})
}
