package colourfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"quay/panels/paths"
)

// These names stand for the colours that the user has in that terminal.
const (
	Ghostty   = "ghostty"
	Alacritty = "alacritty"
)

// maxListed is about ten times the themes that Ghostty comes with.
const maxListed = 5000

func home(path string) string { return paths.Resolve("~/"+path, "") }

// configHome is where both terminals look, on macOS too.
func configHome(path string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home(".config")), path)
}

func alacrittyHome() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("APPDATA"), "alacritty")
	}
	return configHome("alacritty")
}

// ghosttyFolders hold the user's themes, and then those that Ghostty comes with.
func ghosttyFolders() []string {
	folders := []string{configHome("ghostty/themes")}
	if resources := os.Getenv("GHOSTTY_RESOURCES_DIR"); resources != "" {
		folders = append(folders, filepath.Join(resources, "themes"))
	}
	shared := []string{cmp.Or(os.Getenv("XDG_DATA_HOME"), home(".local/share"))}
	shared = append(shared, filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))...)
	shared = append(shared, "/snap/ghostty/current/share", "/Applications/Ghostty.app/Contents/Resources")
	for _, dir := range shared {
		if filepath.IsAbs(dir) { // Any other would be looked for in a project.
			folders = append(folders, filepath.Join(dir, "ghostty", "themes"))
		}
	}
	return folders
}

// alacrittyFolders are where collections of themes ask to be put. Alacritty has no such folder of its own.
func alacrittyFolders() []string {
	dir := alacrittyHome()
	return []string{filepath.Join(dir, "themes"), filepath.Join(dir, "themes", "themes"), filepath.Join(dir, "colors"), dir}
}

// ghosttyConfigs are all read, in this order.
func ghosttyConfigs() (files []string) {
	for _, dir := range []string{configHome("ghostty"), home("Library/Application Support/com.mitchellh.ghostty")} {
		files = append(files, filepath.Join(dir, "config"), filepath.Join(dir, "config.ghostty"))
	}
	return slices.DeleteFunc(files, func(path string) bool { return !isFile(path) })
}

// alacrittyConfig is the first that there is.
func alacrittyConfig() []string {
	for _, name := range []string{"alacritty.toml", "alacritty.yml"} {
		for _, path := range []string{filepath.Join(alacrittyHome(), name), configHome(name), home(".config/alacritty/" + name), home("." + name)} {
			if isFile(path) {
				return []string{path}
			}
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isPath(name string) bool { return strings.ContainsAny(name, "/"+paths.Separator) }

// firstFile returns the first of these names that is in any of the folders, or "".
func firstFile(folders []string, names ...string) string {
	for _, name := range names {
		for _, dir := range folders {
			if path := filepath.Join(dir, name); isFile(path) {
				return path
			}
		}
	}
	return ""
}

// Find returns the files, for Load, that a theme's name or path stands for. config is the folder of Quay's settings,
// where a relative path starts and whose themes come first. An Alacritty theme's name may leave out its ending.
func Find(name, config string) (files []string, err error) {
	switch {
	case name == Ghostty:
		files, err = ghosttyConfigs(), fmt.Errorf("Ghostty has no config in %s", paths.Short(configHome("ghostty")))
	case name == Alacritty:
		files, err = alacrittyConfig(), fmt.Errorf("Alacritty has no alacritty.toml in %s", paths.Short(alacrittyHome()))
	case isPath(name):
		files = []string{paths.Resolve(name, config)}
	default:
		folders := slices.Concat([]string{filepath.Join(config, "themes")}, ghosttyFolders(), alacrittyFolders())
		if path := firstFile(folders, name, name+".toml", name+".yml", name+".yaml"); path != "" {
			files = []string{path}
		}
		err = fmt.Errorf(`there is no theme called %.60q; use "dark", "light", "system", a name from the list in Settings or a file's path`, name)
	}
	if len(files) == 0 {
		return nil, err
	}
	return files, nil
}

// Installed is a file that may be a theme.
type Installed struct {
	// Name leads Find to Files. Source says whose folder it is in.
	Name, Source string
	Files        []string
}

// List returns the two terminals' configs, and then the files in the folders that Find looks in, by title.
func List(config string) (all []Installed) {
	seen := map[string]bool{Ghostty: true, Alacritty: true, "alacritty.toml": true, "alacritty.yml": true}
	add := func(source string, folders ...string) {
		for _, dir := range folders {
			entries, _ := os.ReadDir(dir) // Most of the folders are not there.
			for _, entry := range entries {
				name, path := entry.Name(), filepath.Join(dir, entry.Name())
				// A clone of a collection has much besides its themes.
				if !seen[name] && name[0] != '.' && (source != "Alacritty" || isAlacrittys(name)) && len(all) < maxListed && isFile(path) {
					seen[name], all = true, append(all, Installed{name, source, []string{path}})
				}
			}
		}
	}
	add("Your own", filepath.Join(config, "themes"))
	add("Ghostty", ghosttyFolders()...)
	add("Alacritty", alacrittyFolders()...)
	slices.SortStableFunc(all, func(a, b Installed) int {
		return cmp.Compare(strings.ToLower(Title(a.Name)), strings.ToLower(Title(b.Name)))
	})
	configs := []Installed{{Ghostty, "Your config", ghosttyConfigs()}, {Alacritty, "Your config", alacrittyConfig()}}
	return append(slices.DeleteFunc(configs, func(c Installed) bool { return len(c.Files) == 0 }), all...)
}

// Title is how a theme's name or path is shown.
func Title(name string) string {
	switch {
	case name == Ghostty:
		return "As in Ghostty"
	case name == Alacritty:
		return "As in Alacritty"
	case isAlacrittys(name):
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return filepath.Base(name)
}
