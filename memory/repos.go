package memory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	bolt "go.etcd.io/bbolt"

	"quay/term/exactjson"
)

// Repo is a repository that memory knows.
type Repo struct {
	// Name is unique. It is the folder's name, with its parent's in front where two folders share one.
	Name string `json:"name"`
	// Path is the repository's main folder, or empty while its cards were only imported.
	Path string `json:"path,omitempty"`
	// Cards counts its threads.
	Cards int `json:"cards"`
}

type repoRecord struct {
	Path  string `json:"path,omitempty"`
	Cards int    `json:"cards"`
	// ExactPath is set beside a Path that is not UTF-8, which JSON would alter.
	ExactPath []byte `json:"exact_path,omitempty"`
}

func (r *repoRecord) setPath(path string) {
	if r.Path, r.ExactPath = path, nil; !utf8.ValidString(path) {
		r.ExactPath = []byte(path)
	}
}

// UnknownRepoError reports a repository that has no cards, and lists those that have.
type UnknownRepoError struct {
	Name  string
	Known []string
}

func (e UnknownRepoError) Error() string {
	if len(e.Known) == 0 {
		return fmt.Sprintf("Memory has no repo named %q. No repo has any cards yet.", e.Name)
	}
	return fmt.Sprintf("Memory has no repo named %q. These have cards: %s.", e.Name, strings.Join(e.Known, ", "))
}

// Repos lists the repositories that have cards, by name.
func (s *Store) Repos() (repos []Repo, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		repos, err = allRepos(tx)
		return err
	})
	return slices.DeleteFunc(repos, func(repo Repo) bool { return repo.Cards == 0 }), err
}

// RepoNamed finds a repository by its name, or by a spelling that differs from just one name in case.
func (s *Store) RepoNamed(name string) (Repo, error) {
	repos, err := s.Repos()
	if err != nil {
		return Repo{}, err
	}
	var similar []Repo
	unknown := UnknownRepoError{Name: name}
	for _, repo := range repos {
		if repo.Name == name {
			return repo, nil
		}
		if strings.EqualFold(repo.Name, name) {
			similar = append(similar, repo)
		}
		unknown.Known = append(unknown.Known, repo.Name)
	}
	if len(similar) == 1 {
		return similar[0], nil
	}
	return Repo{}, unknown
}

// RepoAt returns the repository whose main folder is path. It writes nothing, so until the folder is claimed its
// name is only the one that it would get.
func (s *Store) RepoAt(path string) (repo Repo, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		repo, err = repoAt(tx, path, "")
		return err
	})
	return repo, err
}

// Claim is RepoAt for a writer: the name is the folder's from now on.
func (s *Store) Claim(path string) (Repo, error) {
	repo, err := s.RepoAt(path)
	if err != nil || repo.Path == path {
		return repo, err
	}
	err = s.update(func(tx *bolt.Tx) error {
		if repo, err = repoAt(tx, path, ""); err != nil {
			return err
		}
		repo.Path = path
		return updateRepo(tx, repo.Name, func(record *repoRecord) { record.setPath(path) })
	})
	return repo, err
}

// repoAt gives a new folder the first name that no other folder has, starting with preferred if that is not empty.
// Imported cards under that name become its own.
func repoAt(tx *bolt.Tx, path, preferred string) (Repo, error) {
	repos, err := allRepos(tx)
	if err != nil {
		return Repo{}, err
	}
	byName := map[string]Repo{}
	for _, repo := range repos {
		if repo.Path == path {
			return repo, nil
		}
		byName[repo.Name] = repo
	}
	if repo := byName[preferred]; preferred != "" && repo.Path == "" {
		repo.Name = preferred
		return repo, nil
	}
	base, parent := folderName(path), folderName(filepath.Dir(path))
	for attempt := 0; ; attempt++ {
		name := base
		if attempt == 1 {
			name = parent + "/" + base
		} else if attempt > 1 {
			name = fmt.Sprintf("%s/%s-%d", parent, base, attempt)
		}
		if repo := byName[name]; repo.Path == "" {
			repo.Name = name
			return repo, nil
		}
	}
}

// folderName is short enough for two of them to make a valid name, whatever the folder is called.
func folderName(path string) string {
	if name := oneLine(printable(filepath.Base(path))); name != "" {
		const limit = maxNameBytes/2 - 8
		return strings.ToValidUTF8(name[:min(len(name), limit)], "")
	}
	return "unnamed"
}

func allRepos(tx *bolt.Tx) (repos []Repo, err error) {
	err = tx.Bucket(reposBucket).ForEach(func(name, stored []byte) error {
		var record repoRecord
		if err := exactjson.Unmarshal(stored, &record); err != nil {
			return fmt.Errorf("The record of the repo %q in cards.db is damaged: %w.", name, err)
		}
		repos = append(repos, Repo{string(name), cmp.Or(string(record.ExactPath), record.Path), record.Cards})
		return nil
	})
	return repos, err
}

func updateRepo(tx *bolt.Tx, name string, change func(*repoRecord)) error {
	var record repoRecord
	if stored := tx.Bucket(reposBucket).Get([]byte(name)); stored != nil {
		if err := exactjson.Unmarshal(stored, &record); err != nil {
			return err
		}
	}
	change(&record)
	stored, err := exactjson.Marshal(record)
	if err != nil {
		return err
	}
	return tx.Bucket(reposBucket).Put([]byte(name), stored)
}

// Paths lists the folders that have claimed a repository. It makes no store where there is none.
func (s *Store) Paths() (paths []string) {
	if _, err := os.Stat(s.path()); err != nil {
		return nil
	}
	repos, _ := s.Repos() // Whoever asks for the cards is told what is wrong.
	for _, repo := range repos {
		paths = append(paths, repo.Path)
	}
	return paths
}

// MoveRepo gives the repository of the folder from, under the name that it has, to the folder to.
// Any cards that to has already join it.
func (s *Store) MoveRepo(from, to string) error {
	if _, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.update(func(tx *bolt.Tx) error {
		moved, err := repoAt(tx, from, "")
		if err != nil || moved.Path != from {
			return err
		}
		if present, err := repoAt(tx, to, ""); err != nil {
			return err
		} else if present.Path == to {
			if err := mergeRepo(tx, present.Name, moved.Name); err != nil {
				return err
			}
		}
		return updateRepo(tx, moved.Name, func(record *repoRecord) { record.setPath(to) })
	})
}

// mergeRepo leaves the repository from with no cards and no folder.
func mergeRepo(tx *bolt.Tx, from, into string) error {
	var cards []Card
	err := tx.Bucket(cardsBucket).ForEach(func(_, stored []byte) error {
		var card Card
		err := json.Unmarshal(stored, &card)
		if card.Repo == from {
			cards = append(cards, card)
		}
		return err
	})
	if err != nil {
		return err
	}
	// Two writers, since one logs a thread's change in just one repository.
	leaving, joining := writer{tx: tx}, writer{tx: tx}
	for i, card := range cards {
		moved := card
		moved.Repo = into
		stored, err := json.Marshal(moved)
		if err := errors.Join(err, tx.Bucket(cardsBucket).Put(cardKey(moved), stored)); err != nil {
			return err
		}
		if i+1 == len(cards) || cards[i+1].SessionID != card.SessionID {
			leaving.replaced, joining.current = append(leaving.replaced, card), append(joining.current, moved)
		}
	}
	return errors.Join(leaving.finish(), joining.finish(), updateRepo(tx, from, func(record *repoRecord) { record.setPath("") }))
}
