package changes

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/identity"
	"quay/panels/settings"
)

const commentsFormat = 1

// commentsFile holds the comments, drafts and viewed marks of a checkout, or the comments on a file that was read whole, which it names for whoever opens the file.
type commentsFile struct {
	Checkout string         `json:"checkout"`
	Comments []diff.Comment `json:"comments"`
	Drafts   []api.Draft    `json:"drafts,omitempty"`
	Viewed   []string       `json:"viewed,omitempty"`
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
	return c.change(checkout, func(file *commentsFile) { file.Comments = comments })
}

// CountUnsent counts the comments that no agent has had yet: those on a checkout's changes, and on its files.
func (c *Changes) CountUnsent(ctx context.Context, checkout string) (count int) {
	for _, path := range folder.List(c.commentsFolder(), ".json") {
		stored, _ := settings.LoadJSON[commentsFile](path, commentsFormat) // A damaged one names no checkout.
		unsent := len(diff.Unsent(stored.Comments))
		if inside, err := filepath.Rel(checkout, stored.Checkout); unsent == 0 || err != nil || !filepath.IsLocal(inside) {
			continue
		}
		// A checkout's folder can hold other worktrees.
		if info, err := os.Stat(stored.Checkout); stored.Checkout == checkout ||
			err == nil && !info.IsDir() && git.Identify(ctx, filepath.Dir(stored.Checkout)).Checkout == checkout {
			count += unsent
		}
	}
	return count
}

// Drafts implements api.Changes.
func (c *Changes) Drafts(checkout string) ([]api.Draft, error) {
	stored, err := settings.LoadJSON[commentsFile](c.commentsPath(checkout), commentsFormat)
	return stored.Drafts, err
}

// KeepDraft implements api.Changes.
func (c *Changes) KeepDraft(checkout string, draft api.Draft) error {
	return c.change(checkout, func(file *commentsFile) {
		file.Drafts = slices.DeleteFunc(file.Drafts, func(other api.Draft) bool { return sameField(draft, other) })
		if draft.Text != "" {
			file.Drafts = append(file.Drafts, draft)
		}
	})
}

func sameField(a, b api.Draft) bool { return a.Branch == b.Branch && a.Field == b.Field }

// change edits a checkout's file, unless it cannot be read. A file with nothing in it is removed.
func (c *Changes) change(checkout string, edit func(*commentsFile)) error {
	c.storing.Lock()
	defer c.storing.Unlock()
	path := c.commentsPath(checkout)
	file, err := settings.LoadJSON[commentsFile](path, commentsFormat)
	if err != nil {
		return err
	}
	file.Checkout = checkout
	if edit(&file); len(file.Comments)+len(file.Drafts)+len(file.Viewed) == 0 {
		return os.RemoveAll(path)
	}
	return settings.SaveJSON(path, commentsFormat, file)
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
		err := c.change(to, func(file *commentsFile) {
			file.Comments = identity.Union(old.Comments, file.Comments, diff.Comment.Equal)
			file.Viewed = append(old.Viewed, file.Viewed...)
			file.Drafts = identity.Union(old.Drafts, file.Drafts, sameField)
		})
		if err == nil {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
