package control

import (
	"context"
	"errors"
	"fmt"

	"quay/panels/api"
	"quay/panels/identity"
)

// The verbs of `quay project`.
const (
	ProjectShow     = Verb[ProjectArguments, ProjectState]("project-show")
	ProjectAdopt    = Verb[ProjectArguments, None]("project-adopt")
	ProjectSeparate = Verb[ProjectArguments, None]("project-separate")
)

// ProjectArguments are any folder of a project, and the path of a lost one if the user named it.
type ProjectArguments struct{ Dir, Lost string }

// ProjectState is a folder's project, what Quay asks about it, and the projects that are gone.
type ProjectState struct {
	Root     string
	Question *identity.Question
	Lost     []string
}

// HandleProjects has the server answer the verbs above from a workspace.
func HandleProjects(server *Server, script api.Script) {
	registry := script.Projects
	ProjectShow.Handle(server, func(_ context.Context, in ProjectArguments) (ProjectState, error) {
		root := script.Projects.Of(in.Dir)
		return ProjectState{root, registry.Question(root), registry.Lost()}, nil
	})
	answer := func(verb Verb[ProjectArguments, None], give func(root, lost string) error, advice error) {
		verb.Handle(server, func(_ context.Context, in ProjectArguments) (None, error) {
			root := script.Projects.Of(in.Dir)
			if question := registry.Question(root); in.Lost == "" && question != nil {
				in.Lost = question.Lost
			} else if in.Lost == "" {
				return None{}, errors.Join(fmt.Errorf("Quay has no question about %s.", root), advice)
			}
			return None{}, give(root, in.Lost)
		})
	}
	answer(ProjectAdopt, registry.Adopt, errors.New("Name the folder that it was before; `quay project` lists those that are gone."))
	answer(ProjectSeparate, registry.Reject, nil)
}
