package swarms

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/agents/swarm"
	"quay/panels/api"
	"quay/panels/settings"
)

const maxFileSize = 1 << 20

// Saved is the user's swarms, as the settings' folder that holds them.
type Saved string

func (s Saved) folder() string          { return filepath.Join(string(s), "swarms") }
func (s Saved) file(name string) string { return filepath.Join(s.folder(), name+".toml") }

// List implements api.Swarms.
func (s Saved) List() []api.SavedSwarm {
	var all []api.SavedSwarm
	entries, _ := os.ReadDir(s.folder()) // Most users have none.
	for _, entry := range entries {
		name, isTOML := strings.CutSuffix(entry.Name(), ".toml")
		if !isTOML || strings.HasPrefix(name, ".") {
			continue
		}
		saved := api.SavedSwarm{File: s.file(name)}
		var err error
		if saved.Swarm, err = read(saved.File, name); err != nil {
			saved.Swarm, saved.Problem = swarm.Swarm{Name: name}, fmt.Sprintf("%s: %v", saved.File, err)
		}
		all = append(all, saved)
	}
	for _, shipped := range swarm.Shipped() {
		if !slices.ContainsFunc(all, func(own api.SavedSwarm) bool { return own.Name == shipped.Name }) {
			all = append(all, api.SavedSwarm{Swarm: shipped})
		}
	}
	slices.SortFunc(all, func(a, b api.SavedSwarm) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

func read(path, name string) (swarm.Swarm, error) {
	text, err := settings.ReadText(path, maxFileSize)
	if err != nil {
		return swarm.Swarm{}, err
	}
	var file swarm.File
	// An unknown key is an error, since a misspelt placement would put an agent in the wrong folder.
	if mistake := cmp.Or(settings.DecodeTOML(text, swarm.FormatVersion, &file)); mistake != nil {
		return swarm.Swarm{}, fmt.Errorf("line %d: %s", mistake.Line, mistake.Problem)
	}
	return file.Named(name)
}

func (s Saved) named(name string) (swarm.Swarm, error) {
	var names []string
	for _, saved := range s.List() {
		if names = append(names, saved.Name); saved.Name == name && saved.Problem != "" {
			return swarm.Swarm{}, errors.New(saved.Problem)
		} else if saved.Name == name {
			return saved.Swarm, nil
		}
	}
	return swarm.Swarm{}, fmt.Errorf("There is no swarm named %.60q. There are: %s.", name, strings.Join(names, ", "))
}

// Save implements api.Swarms.
func (s Saved) Save(edited swarm.Swarm, replacing string) error {
	text, err := edited.Format()
	if err != nil {
		return err
	}
	path := s.file(edited.Name)
	if _, err := os.Lstat(path); edited.Name != replacing && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("You have a swarm named %s already. Choose another name.", edited.Name)
	}
	if swarm.CheckName(replacing) == nil {
		old, _ := settings.ReadText(s.file(replacing), maxFileSize) // A shipped swarm has no file.
		text = settings.WithComments(text, old)
	}
	return settings.WritePrivate(path, text)
}

// Delete implements api.Swarms.
func (s Saved) Delete(name string) error {
	if err := swarm.CheckName(name); err != nil {
		return err
	}
	return os.Remove(s.file(name))
}
