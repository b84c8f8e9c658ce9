// Package identity recognises a project whose folder has moved, and has everything that
// is kept under its old path brought to the new one. It writes nothing into a project.
package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"quay/panels/git"
	"quay/panels/settings"
)

const formatVersion = 1

// state is the contents of projects.json. Once shared, it is replaced and never changed.
type state struct {
	Projects map[string]record `json:"projects"`
	Pending  []pending         `json:"pending,omitempty"`
}

func (s *state) clone() *state {
	c := &state{map[string]record{}, slices.Clone(s.Pending)}
	maps.Copy(c.Projects, s.Projects)
	return c
}

// Registry knows which project is kept under which path. Question and Origin are fit for the frame
// loop. The other methods block, and no Store may call them.
type Registry struct {
	file   string
	stores []Store
	tell   func(news string)
	state  atomic.Pointer[state]

	// mu is held through a whole move, before any store's lock.
	mu sync.Mutex
	// unreadable is set if the file must be left alone. Projects are then known by their paths.
	unreadable error
	lastError  string
	retryAt    time.Time
}

// Open reads the registry in a data folder. tell gets a sentence for the user after each change, or "".
func Open(data string, stores []Store, tell func(news string)) *Registry {
	r := &Registry{file: filepath.Join(data, "projects.json"), stores: append([]Store{worktrees}, stores...), tell: tell}
	s, err := settings.LoadJSON[state](r.file, formatVersion)
	if r.state.Store(&s); err != nil {
		r.unreadable = fmt.Errorf("Quay cannot recognise a project that moves: %w.", err)
	}
	return r
}

// save fails only around a move, which must not go on unrecorded.
func (r *Registry) save(s *state) error {
	if err := settings.SaveJSON(r.file, formatVersion, s); err != nil && len(s.Pending)+len(r.state.Load().Pending) > 0 {
		return err
	} else if err != nil {
		slog.Warn("the projects' identities are not saved", "error", err)
	}
	r.state.Store(s)
	return nil
}

// act runs work alone, after any move that was cut short.
func (r *Registry) act(work func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unreadable != nil {
		return r.unreadable
	}
	var unfinished error
	if time.Now().After(r.retryAt) {
		unfinished = r.finish()
	}
	if r.state.Load().Projects == nil {
		if err := r.save(r.markKnownProjects()); err != nil {
			return err
		}
	}
	return errors.Join(unfinished, work())
}

// actUnasked tells the user of a failure, once.
func (r *Registry) actUnasked(work func() error) {
	err := r.act(work)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil && err.Error() != r.lastError {
		r.lastError = err.Error()
		r.tell(r.lastError)
	}
}

// markKnownProjects marks the projects of a data folder that has no registry yet.
func (r *Registry) markKnownProjects() *state {
	s := &state{Projects: map[string]record{}}
	for _, store := range r.stores {
		if store.Paths == nil {
			continue
		}
		for _, path := range store.Paths() {
			if filepath.IsAbs(path) {
				rec := record{mark: readMark(path)}
				if rec.isZero() {
					rec.Missed = time.Now().UnixNano()
				}
				s.Projects[path] = rec
			}
		}
	}
	return s
}

// Arrive is called before anything is read or stored for the project at root. For one that
// is where it was, it costs a few calls of stat.
func (r *Registry) Arrive(root string) { r.actUnasked(func() error { return r.arrive(root) }) }

// Check looks for each of these projects that is no longer at its path.
func (r *Registry) Check(roots []string) {
	r.actUnasked(func() (err error) {
		for _, root := range roots {
			if rec := r.state.Load().Projects[root]; !readMark(root).isZero() {
				err = errors.Join(err, r.arrive(root))
			} else if found := rec.searchNear(root); found != "" {
				err = errors.Join(err, r.arrive(found))
			}
		}
		return err
	})
}

func (r *Registry) arrive(root string) error {
	now := readMark(root)
	rec, known := r.state.Load().Projects[root]
	if now.isZero() {
		return nil
	}
	if known && rec.renewed(now) == rec.mark {
		return r.noteCommit(root, rec)
	}
	elsewhere := ""
	if known && !rec.isZero() && !rec.isOriginal(now) {
		elsewhere = rec.searchNear(root)
	}
	if known && (elsewhere != "" || !rec.continuesAs(now)) {
		if err := r.vacate(root, elsewhere); err != nil {
			return err
		}
		if rec, known = r.state.Load().Projects[root]; known {
			return nil // The two have changed places.
		}
	}
	sure, maybe := r.state.Load().recognise(root, now)
	if sure != "" && (!known || r.state.Load().Projects[sure].isOriginal(now)) {
		return r.move(sure, root)
	}
	s := r.state.Load().clone()
	if rec.mark = rec.renewed(now); !known {
		rec.Maybe = maybe
	}
	rec.Commit = cmp.Or(rec.Commit, headOf(root))
	s.Projects[root] = rec
	err := r.save(s)
	if question := r.Question(root); question != nil {
		slog.Info(question.String())
	}
	r.tell("")
	return err
}

// noteCommit catches up with a repository that had no commit when it was marked.
func (r *Registry) noteCommit(root string, rec record) error {
	if rec.Commit != "" || !rec.isRepository() || !exists(filepath.Join(gitDirOf(root), "logs", "HEAD")) {
		return nil
	}
	if rec.Commit = headOf(root); rec.Commit == "" {
		return nil
	}
	s := r.state.Load().clone()
	s.Projects[root] = rec
	return r.save(s)
}

func headOf(root string) string {
	if gitDirOf(root) == "" {
		return ""
	}
	return git.HeadCommit(context.Background(), root)
}

// vacate takes a project's things away from a path that something else has taken: to the
// project if it has been found elsewhere, or else to a path that no folder has.
func (r *Registry) vacate(root, elsewhere string) error {
	if _, taken := r.state.Load().Projects[elsewhere]; elsewhere != "" && !taken {
		return r.move(root, elsewhere)
	}
	aside := root + " (replaced)"
	for n := 2; exists(aside) || r.state.Load().Projects[aside].Was != ""; n++ {
		aside = fmt.Sprintf("%s (replaced %d)", root, n)
	}
	if err := r.move(root, aside); err != nil || elsewhere == "" {
		return err
	}
	return r.arrive(elsewhere)
}

// move gives the project at from, with all that is kept of it, the path to.
func (r *Registry) move(from, to string) error {
	s := r.state.Load().clone()
	rec := s.Projects[from]
	rec.Origin, rec.Maybe = cmp.Or(rec.Origin, from), nil
	news := fmt.Sprintf("%s has moved to %s, and Quay has brought along what it keeps of it.", cmp.Or(rec.Was, from), to)
	if now := readMark(to); now.isZero() {
		rec.Was, news = from, fmt.Sprintf("%s no longer holds the same repository. What Quay kept of the earlier one waits until you open that.", from)
	} else {
		rec.mark, rec.Was, rec.Commit = now, "", headOf(to)
	}
	delete(s.Projects, from)
	for path, other := range s.Projects {
		if slices.Contains(other.Maybe, from) {
			other.Maybe = slices.DeleteFunc(slices.Clone(other.Maybe), func(lost string) bool { return lost == from })
			s.Projects[path] = other
		}
	}
	s.Projects[to] = rec
	move := pending{Move: newMove(cmp.Or(r.state.Load().Projects[from].Was, from), to)}
	move.From = from
	for _, store := range r.stores {
		move.Stores = append(move.Stores, store.Name)
	}
	s.Pending = append(s.Pending, move)
	if err := r.save(s); err != nil {
		return err
	}
	// A store that fails must not keep the project from opening.
	if err := r.finish(); err != nil {
		news, r.lastError = err.Error(), err.Error()
	}
	r.tell(news)
	return nil
}

// IsPresent reports whether the project that is kept under root is there.
func (r *Registry) IsPresent(root string) bool { return r.state.Load().Projects[root].isAt(root) }

// Origin is a name for a project that its moves do not change.
func (r *Registry) Origin(root string) string {
	return cmp.Or(r.state.Load().Projects[root].Origin, root)
}

// KeptUnder lists the paths under which the things of the project at root may be by now, for a
// reader that runs without Quay and so moves nothing.
func (r *Registry) KeptUnder(root string) (paths []string) {
	s, now := r.state.Load(), readMark(root)
	if s.Projects == nil {
		s = r.markKnownProjects()
	}
	for _, move := range s.Pending {
		if move.To == root {
			paths = append(paths, move.From)
		}
	}
	if rec, known := s.Projects[root]; known && rec.continuesAs(now) && (rec.isOriginal(now) || rec.searchNear(root) == "") {
		return append(paths, root)
	} else if sure, _ := s.recognise(root, now); sure != "" {
		return append(paths, sure)
	} else if !known {
		return append(paths, root)
	}
	return paths
}
