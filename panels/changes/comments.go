package changes

import (
	"os"
	"path/filepath"
	"reflect"

	"quay/panels/folder"
	"quay/panels/git/diff"
	"quay/panels/identity"
	"quay/panels/settings"
)

const commentsFormat = 1

// commentsFile holds the unsent comments on a checkout, which it names for whoever opens the file.
type commentsFile struct {
	Checkout string         `json:"checkout"`
	Comments []diff.Comment `json:"comments"`
}

func (c *Changes) commentsFolder() string { return filepath.Join(c.workspace.Folders.Data, "comments") }

func (c *Changes) commentsPath(checkout string) string {
	return filepath.Join(c.commentsFolder(), folder.Key(checkout)+".json")
}

// Comments implements api.Changes.
func (c *Changes) Comments(checkout string) ([]diff.Comment, error) {
	stored, err := settings.LoadJSON[commentsFile](c.commentsPath(checkout), commentsFormat)
	return stored.Comments, err
}

// KeepComments implements api.Changes.
func (c *Changes) KeepComments(checkout string, comments []diff.Comment) error {
	if kept, err := c.Comments(checkout); err != nil || len(kept)+len(comments) == 0 {
		return err
	} else if len(comments) == 0 {
		return os.Remove(c.commentsPath(checkout))
	}
	return settings.SaveJSON(c.commentsPath(checkout), commentsFormat, commentsFile{checkout, comments})
}

// Store lets the comments follow a project that moves.
func (c *Changes) Store() identity.Store {
	return identity.Store{Name: "comments", Move: c.moveComments}
}

func (c *Changes) moveComments(move identity.Move) error {
	for _, path := range folder.List(c.commentsFolder(), ".json") {
		old, _ := settings.LoadJSON[commentsFile](path, commentsFormat) // A damaged one names no checkout.
		to := move.Path(old.Checkout)
		if to == old.Checkout {
			continue
		}
		present, err := c.Comments(to)
		if err == nil {
			err = c.KeepComments(to, identity.Union(old.Comments, present, func(a, b diff.Comment) bool { return reflect.DeepEqual(a, b) }))
		}
		if err == nil {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
