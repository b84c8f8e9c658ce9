package api

import (
	"quay/assets"
	"quay/panels/identity"
	"quay/panels/settings"
)

// ProjectFinder says which project a folder is in, and which project one that has moved is. Its methods block.
type ProjectFinder interface {
	// Of returns the id of the project that dir belongs to. If the project has moved
	// there, all that Quay keeps of it has followed by then.
	Of(dir string) string
	// Question returns what the user has yet to say about a project that may have moved, or nil. It does not block.
	Question(root string) *identity.Question
	// Lost lists the projects that are no longer where Quay last saw them.
	Lost() []string
	// Adopt is the user's word that the folder root is the lost project, and Reject that it is not.
	Adopt(root, lost string) error
	Reject(root, lost string) error
}

// Projects also opens and closes them.
type Projects interface {
	ProjectFinder
	// Open opens dir's project if need be, shows it and returns its id. It blocks.
	Open(dir string) (string, error)
	// Close closes a project's panels and takes it off the rail. Its proposals wait for it to be opened again.
	Close(id string)
}

// Settings is the user's settings, as *settings.Store describes them.
type Settings interface {
	Current() *settings.Settings
	Problem() error
	Theme() *assets.Theme
	// Themes blocks, and so does ThemeNamed.
	Themes() []settings.ThemeChoice
	ThemeNamed(name string) settings.ThemeChoice
	File() (string, error)
	Reload()
	Update(change func(*settings.Settings)) error
}
