package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"quay/assets"
	"quay/panels/settings/colourfile"
)

// SystemTheme is the theme that stands for LightTheme or DarkTheme, as the system is light or dark.
const SystemTheme = "system"

// ThemePair is what a theme looks like under a light system and under a dark one. Most have one look for both.
type ThemePair struct{ Light, Dark *assets.Theme }

// FollowsSystem says whether the two differ.
func (p ThemePair) FollowsSystem() bool { return p.Light != p.Dark }

// A ThemeChoice is a row of the list of themes.
type ThemeChoice struct {
	// Name is what the settings call it, and Source says where it was found.
	Name, Source string
	Pair         ThemePair
	// Problem is set in place of Pair if its file has a mistake.
	Problem error
}

// ThemeTitle is how a theme's name is shown.
func ThemeTitle(name string) string {
	switch {
	case name == SystemTheme:
		return "Follow the system"
	case slices.Contains(assets.ThemeNames(), name):
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return colourfile.Title(name)
}

// themeLoader reads themes, and notes each file that it asks for.
type themeLoader struct {
	dir   string
	files []string
}

func (l *themeLoader) read(path string) ([]byte, error) {
	l.files = append(l.files, path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // A pipe would never end.
		return nil, errors.New("it is not a file")
	}
	return ReadText(path, colourfile.MaxSize)
}

func (l *themeLoader) named(name string) (ThemePair, error) {
	if slices.Contains(assets.ThemeNames(), name) {
		return ThemePair{assets.ThemeNamed(name), assets.ThemeNamed(name)}, nil
	}
	files, err := colourfile.Find(name, l.dir)
	if err != nil {
		return ThemePair{}, err
	}
	return l.load(name, files)
}

func (l *themeLoader) load(name string, files []string) (ThemePair, error) {
	colours, err := colourfile.Load(l.read, files...)
	if m, ok := errors.AsType[*colourfile.Mistake](err); ok {
		return ThemePair{}, (*Mistake)(m)
	} else if err != nil {
		return ThemePair{}, err
	}
	light := assets.Derive(name, colours.Light)
	if colours.Dark == colours.Light {
		return ThemePair{light, light}, nil
	}
	return ThemePair{light, assets.Derive(name, colours.Dark)}, nil
}

// chosen returns the themes that a file's settings name. The default is the zero pair, so that a verb reads no theme.
func (l *themeLoader) chosen(file document[generalFile]) (ThemePair, error) {
	under := func(key, name string) (ThemePair, error) {
		pair, err := l.named(name)
		if _, placed := errors.AsType[*Mistake](err); err != nil && !placed {
			err = file.errorAt(lineOf(file.text, keyPath{key}), err.Error())
		}
		return pair, err
	}
	switch s := file.value; s.Theme {
	case "":
		return ThemePair{}, nil
	case SystemTheme:
		light, lightErr := under("light_theme", cmp.Or(s.LightTheme, "light"))
		dark, darkErr := under("dark_theme", cmp.Or(s.DarkTheme, "dark"))
		return ThemePair{light.Light, dark.Dark}, cmp.Or(lightErr, darkErr)
	default:
		return under("theme", s.Theme)
	}
}

func checkThemes(s Settings) *valueError {
	for _, setting := range [][2]string{{"theme", s.Theme}, {"light_theme", s.LightTheme}, {"dark_theme", s.DarkTheme}} {
		key, name := setting[0], setting[1]
		if key != "theme" && name == SystemTheme {
			return &valueError{keyPath{key}, fmt.Errorf(`%s must name a theme; only theme can be "system"`, key)}
		}
		if strings.HasPrefix(name, "light:") || strings.HasPrefix(name, "dark:") {
			return &valueError{keyPath{key}, errors.New(`to follow the system, set theme = "system", and name the two themes in light_theme and dark_theme`)}
		}
		if bad := checkPath(keyPath{key}, name); bad != nil {
			return bad
		}
	}
	return nil
}

// Theme returns the colours in force. The pointer differs from an earlier one only if they do, and then so does Current's.
func (s *Store) Theme() *assets.Theme {
	if theme := s.state.Load().theme; theme != nil {
		return theme
	}
	return assets.ThemeNamed("")
}

// Themes lists the built-in themes and those that are installed on this machine. It blocks.
func (s *Store) Themes() []ThemeChoice {
	loader := themeLoader{dir: s.dir}
	var all []ThemeChoice
	for _, name := range assets.ThemeNames() {
		builtIn := s.ThemeNamed(name)
		builtIn.Source = "Quay"
		all = append(all, builtIn)
	}
	for _, file := range colourfile.List(s.dir) {
		if slices.Contains(assets.ThemeNames(), file.Name) || file.Name == SystemTheme {
			file.Name = file.Files[0]
		}
		if pair, err := loader.load(file.Name, file.Files); !errors.Is(err, colourfile.ErrNoColours) {
			all = append(all, ThemeChoice{file.Name, file.Source, pair, err})
		}
	}
	return all
}

// ThemeNamed reads the theme of a name or a path. It blocks.
func (s *Store) ThemeNamed(name string) ThemeChoice {
	choice := ThemeChoice{Name: name}
	choice.Pair, choice.Problem = (&themeLoader{dir: s.dir}).named(name)
	return choice
}

// FollowSystem has watch run on a goroutine of its own, from when the theme first depends on the system.
// watch calls tell as soon as it knows whether the system is light, and again at each change.
func (s *Store) FollowSystem(watch func(tell func(light bool))) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.system.watch = watch
	s.askSystem(s.state.Load().pair)
}

// systemScheme is what is known of the system's light or dark. The store's lock guards it.
type systemScheme struct {
	watch        func(tell func(light bool))
	known, light bool
	// untold is set by a change that came before Watch, with nobody to tell.
	untold bool
}

// askSystem needs the lock.
func (s *Store) askSystem(pair ThemePair) {
	if watch := s.system.watch; watch != nil && pair.FollowsSystem() {
		s.system.watch = nil
		go watch(func(light bool) {
			_ = s.locked(func() (files, error) {
				s.system.known, s.system.light, s.system.untold = true, light, s.onChange == nil
				return s.read(), nil
			})
		})
	}
}

// applyTheme fills in next's theme, which stays the last good one if a file has a mistake. It needs the lock.
func (s *Store) applyTheme(f files, last, next *state) (err error) {
	next.pair, next.themeFiles = last.pair, last.themeFiles
	if f.generalErr == nil {
		loader := themeLoader{dir: s.dir}
		var pair ThemePair
		if pair, err = loader.chosen(f.general); err == nil {
			next.pair = pair
		}
		next.themeFiles = loader.files
	}
	s.askSystem(next.pair)
	// Until the system answers, the window stays as light or as dark as it is.
	next.theme = next.pair.Dark
	if s.system.light || !s.system.known && last.theme != nil && !last.theme.Dark {
		next.theme = next.pair.Light
	}
	if next.theme != nil && last.theme != nil && *next.theme == *last.theme {
		next.theme = last.theme
	}
	return err
}
