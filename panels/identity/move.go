package identity

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/panels/git"
)

// Move says that what is kept under one path now belongs under another.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Worktrees has the new path of each linked worktree that moved along, by its old one.
	Worktrees map[string]string `json:"worktrees,omitempty"`
}

// Path returns where a path is after the move.
func (m Move) Path(path string) string {
	for from, to := range m.Worktrees {
		if moved, ok := rebase(path, from, to); ok {
			return moved
		}
	}
	moved, _ := rebase(path, m.From, m.To)
	return moved
}

func rebase(path, from, to string) (string, bool) {
	rest, ok := strings.CutPrefix(path, from)
	if !ok || rest != "" && rest[0] != filepath.Separator {
		return path, false
	}
	return to + rest, true
}

// newMove finds the worktrees that lay in the project, or beside it in a folder that moved.
func newMove(from, to string) Move {
	m := Move{From: from, To: to, Worktrees: map[string]string{}}
	for _, tree := range git.LinkedFolders(gitDirOf(to)) {
		for old, now := from, to; !exists(tree) && filepath.Dir(old) != old; old, now = filepath.Dir(old), filepath.Dir(now) {
			if moved, ok := rebase(tree, old, now); ok && exists(filepath.Join(moved, ".git")) {
				m.Worktrees[tree] = moved
				break
			}
		}
	}
	return m
}

// A Store is one kind of thing that is kept under a project's path. Every such thing must be one.
type Store struct {
	// Name is stored, and shown if the store fails.
	Name string
	// Paths, if set, lists the projects that it has something of.
	Paths func() []string
	// Move adds what it has of the old path to what it has of the new. It may be cut short
	// at any point and called again, and must then lose nothing and add nothing twice.
	Move func(Move) error
}

// worktrees is the store that git keeps: each worktree and its repository name each other.
var worktrees = Store{Name: "worktrees", Move: func(m Move) error {
	if len(git.LinkedFolders(gitDirOf(m.To))) == 0 {
		return nil
	}
	return git.RepairWorktrees(context.Background(), m.To, slices.Collect(maps.Values(m.Worktrees)))
}}

// pending is a move that is on disk before any store makes it, and stays until all have.
type pending struct {
	Move
	Stores []string `json:"stores"`
}

// retryPause is how long a store that has failed is left alone.
const retryPause = time.Minute

// finish makes the pending moves, in order. A store that fails holds up only its later moves of the same paths.
func (r *Registry) finish() (failure error) {
	type place struct{ store, path string }
	stuck := map[place]bool{}
	for i := 0; i < len(r.state.Load().Pending); {
		s := r.state.Load().clone()
		move := s.Pending[i]
		var left []string
		for _, store := range r.stores {
			if !slices.Contains(move.Stores, store.Name) {
				continue
			}
			from, to := place{store.Name, move.From}, place{store.Name, move.To}
			if !stuck[from] && !stuck[to] {
				err := store.Move(move.Move)
				if err == nil {
					continue
				}
				failure = errors.Join(failure, fmt.Errorf("Quay could not bring the %s of %s along, and will try again (%w).", store.Name, move.From, err))
			}
			stuck[from], stuck[to], left = true, true, append(left, store.Name)
		}
		if s.Pending[i].Stores = left; len(left) == 0 {
			s.Pending = slices.Delete(s.Pending, i, i+1)
		} else if i++; len(left) == len(move.Stores) {
			continue
		}
		// Saved at once, because a move must never be made again after a later one.
		if err := r.save(s); err != nil {
			return errors.Join(failure, err)
		}
	}
	r.retryAt = time.Now().Add(retryPause)
	return failure
}

// Union is what a Store keeps after a move: those of old that present lacks, and then present.
func Union[T any](old, present []T, same func(a, b T) bool) []T {
	return append(slices.DeleteFunc(slices.Clone(old), func(a T) bool {
		return slices.ContainsFunc(present, func(b T) bool { return same(a, b) })
	}), present...)
}
