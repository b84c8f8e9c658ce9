package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// The file may spell a folder in any way. The rest of Quay sees only its real path.

// folderOf is the real path of the folder that a key names, or would name if it existed.
// A key that is not absolute starts in the home folder.
func folderOf(key string) string {
	if key != "" && !filepath.IsAbs(key) {
		home, _ := os.UserHomeDir() // Without one, the key names no folder.
		if key == "~" || len(key) > 1 && key[0] == '~' && os.IsPathSeparator(key[1]) {
			key = key[1:]
		}
		// Not Join, which would cancel "link/.." without following the link.
		key = home + string(filepath.Separator) + key
	}
	const maxLinks = 40
	return realPath(key, maxLinks)
}

// realPath also follows a link to a folder that is gone, whose settings must move with it.
func realPath(path string, links int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if filepath.Dir(path) == path {
		return path
	}
	parent := realPath(filepath.Dir(path), links)
	target, err := os.Readlink(path)
	if err != nil || links == 0 {
		return filepath.Join(parent, filepath.Base(path))
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return realPath(target, links-1)
}

// spellings lists each folder's keys. The last one wins, and is the real path if that is among them,
// as that is how the window writes a folder.
func (f projectsFile) spellings() map[string][]string {
	keys := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(f.Projects)) {
		if folder := folderOf(key); folder == key {
			keys[folder] = append(keys[folder], key)
		} else {
			keys[folder] = slices.Insert(keys[folder], 0, key)
		}
	}
	return keys
}

// byFolder returns the projects under their real paths.
func (f projectsFile) byFolder() (projects map[string]Project) {
	for folder, keys := range f.spellings() {
		project := f.Projects[keys[0]]
		for _, key := range keys[1:] {
			project = f.Projects[key].over(project)
		}
		projects = joined(projects, map[string]Project{folder: project})
	}
	return projects
}

// spelled undoes byFolder for changed projects. One that has changed is left with a single key.
func (f projectsFile) spelled(projects map[string]Project) map[string]Project {
	spellings, before, result := f.spellings(), f.byFolder(), map[string]Project{}
	for folder, project := range projects {
		switch keys := spellings[folder]; {
		case len(keys) == 0:
			result[folder] = project
		case reflect.DeepEqual(project, before[folder]):
			for _, key := range keys {
				result[key] = f.Projects[key]
			}
		default:
			result[keys[0]] = project
		}
	}
	return result
}

// over returns p, with whatever it leaves unset taken from base.
func (p Project) over(base Project) Project {
	p.Env, p.DefaultFlags = joined(base.Env, p.Env), joined(base.DefaultFlags, p.DefaultFlags)
	p.SharedFlags = cmp.Or(p.SharedFlags, base.SharedFlags)
	p.WorktreeSetup = cmp.Or(p.WorktreeSetup, base.WorktreeSetup)
	p.WorktreeTeardown = cmp.Or(p.WorktreeTeardown, base.WorktreeTeardown)
	p.RunCommand = cmp.Or(p.RunCommand, base.RunCommand)
	p.NoConversations = p.NoConversations || base.NoConversations
	p.CheckSeconds = cmp.Or(p.CheckSeconds, base.CheckSeconds)
	if len(p.Checks) == 0 {
		p.Checks = base.Checks
	}
	return p
}

func joined[K comparable, V any](base, over map[K]V) map[K]V {
	if len(base) == 0 {
		return over
	}
	both := maps.Clone(base)
	maps.Copy(both, over)
	return both
}

// strayKey reports the first key whose settings can apply to nothing.
func strayKey(d document[projectsFile]) error {
	for _, key := range slices.Sorted(maps.Keys(d.value.Projects)) {
		info, err := os.Stat(folderOf(key))
		if key == "" || err != nil && !errors.Is(err, fs.ErrPermission) || err == nil && !info.IsDir() {
			path := keyPath{"projects", key}
			// A project may have no line of its own, as with [projects.shop.env].
			for _, s := range statements(d.text) {
				if s.path.startsWith(path) {
					path = s.path
					break
				}
			}
			return d.errorAt(lineOf(d.text, path), fmt.Sprintf("%q names no folder, so its settings have no effect; correct it, or open the project where it is now", key))
		}
	}
	return nil
}

// MoveProject gives the settings of the folder from to the folder to, whose own are kept over them.
func (s *Store) MoveProject(from, to string) error {
	err := s.locked(func() (files, error) {
		f := s.read()
		if f.projectsErr != nil {
			return f, f.projectsErr
		}
		// Rewriting the key where it stands keeps the comments beside their values.
		if keys := f.projects.value.spellings(); len(keys[from]) == 1 && len(keys[to]) == 0 {
			if edited, err := parseDocument(f.projects.path, renameProject(f.projects.text, keys[from][0], to), f.projects.defaults); err == nil {
				err = save(&f.projects, edited)
				return f, err
			}
		}
		return f, nil
	})
	if err != nil {
		return err
	}
	return s.Update(func(s *Settings) {
		if project, found := s.Projects[from]; found {
			s.Projects[to] = s.Projects[to].over(project)
			delete(s.Projects, from)
		}
	})
}

// renameProject rewrites a project's key in headers and dotted keys.
func renameProject(text []byte, from, to string) []byte {
	var parser unstable.Parser
	parser.Reset(text)
	var places []unstable.Range
	var within keyPath
	for parser.NextExpression() {
		node, path := parser.Expression(), keyPath(nil)
		if node.Kind == unstable.KeyValue {
			path = slices.Clone(within)
		}
		for parts := node.Key(); parts.Next(); {
			if path = append(path, string(parts.Node().Data)); slices.Equal(path, keyPath{"projects", from}) {
				places = append(places, parts.Node().Raw)
			}
		}
		if node.Kind != unstable.KeyValue {
			within = path
		}
	}
	for _, place := range slices.Backward(places) {
		text = splice(text, int(place.Offset), int(place.Offset+place.Length), keyPath{to}.String())
	}
	return text
}
