package identity

import (
	"cmp"
	"fmt"
	"slices"
)

// Question asks whether a folder is a project that Quay has lost.
type Question struct {
	Root string
	// Lost is what to pass to Adopt or Reject, and Was the path that the user knew it by.
	Lost, Was string
}

func (q Question) String() string {
	return fmt.Sprintf("%s may be the project that was at %s. If it is, `quay project adopt` there brings over what Quay kept of that. If not, run `quay project separate`.", q.Root, q.Was)
}

// Question returns what the user has yet to say about the project at root, or nil.
func (r *Registry) Question(root string) *Question {
	s := r.state.Load()
	if maybe := s.Projects[root].Maybe; len(maybe) > 0 {
		return &Question{root, maybe[0], cmp.Or(s.Projects[maybe[0]].Was, maybe[0])}
	}
	return nil
}

// Lost lists the projects that are no longer where Quay last saw them.
func (r *Registry) Lost() []string { return r.state.Load().lost() }

// Adopt is the user's word that the folder root is the lost project.
func (r *Registry) Adopt(root, lost string) error {
	return r.act(func() error {
		rec, known := r.state.Load().Projects[lost]
		switch {
		case readMark(root).isZero():
			return fmt.Errorf("The folder %s does not exist.", root)
		case !known:
			return fmt.Errorf("Quay keeps nothing of a project at %s. `quay project` lists those that are gone.", lost)
		case rec.isAt(lost):
			return fmt.Errorf("The project %s is still there, so it keeps what it has.", lost)
		}
		return r.move(lost, root)
	})
}

// Reject is the user's word that the folder root is not the lost project, which goes on waiting to be found.
func (r *Registry) Reject(root, lost string) error {
	return r.act(func() error {
		s := r.state.Load().clone()
		rec, known := s.Projects[root]
		if !known {
			return nil
		}
		rec.Maybe = slices.DeleteFunc(slices.Clone(rec.Maybe), func(path string) bool { return path == lost })
		s.Projects[root] = rec
		defer r.tell("")
		return r.save(s)
	})
}
