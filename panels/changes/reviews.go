package changes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/settings"
	"quay/panels/turns"
)

// maxViewed is how many marks a checkout keeps. The oldest go first.
const maxViewed = 4000

// Reviews implements api.Reviews, and feature.Kind for the Changes panel.
type Reviews struct {
	workspace feature.Workspace
	changes   *Changes
	turns     *turns.Turns
	watching  sync.Once
}

// NewReviews starts nothing yet.
func NewReviews(c *Changes, turns *turns.Turns) *Reviews {
	return &Reviews{workspace: c.workspace, changes: c, turns: turns}
}

func spanOf(scope api.Scope) turns.Span {
	return turns.Span{Dir: scope.Dir, Agent: scope.Panel, Turn: scope.Turn, Since: scope.Since}
}

// Read implements api.Reviews.
func (r *Reviews) Read(ctx context.Context, scope api.Scope, wider map[string]int) (review api.ScopedReview, err error) {
	var looked turns.Looked
	var lookErr error
	var looking sync.WaitGroup
	// What changes from now on may miss the diff, so it is not part of what the user has seen.
	now := time.Now()
	looking.Go(func() { looked, lookErr = r.turns.Look(ctx, scope.Dir, now) })
	if scope.IsRecorded() {
		if looking.Wait(); lookErr != nil {
			return review, lookErr
		}
		var compared turns.Compared
		compared, err = r.turns.Compare(ctx, spanOf(scope))
		review.Changes = git.Changes{Checkout: git.Identify(ctx, scope.Dir).Checkout, Files: compared.Files, Size: compared.Size, Omitted: strings.TrimSpace(compared.Omitted)}
		review.Project = scope.Project
	} else {
		review.Review, err = r.changes.Review(ctx, scope.Project, scope.Dir, scope.Base)
		if looking.Wait(); err == nil && lookErr != nil && ctx.Err() == nil {
			slog.Warn("a look at the changes was not recorded", "error", lookErr)
		}
		scope.Base = review.Base
	}
	if err != nil {
		return review, err
	}
	scope.Dir = review.Checkout
	review.Scope, review.Record, review.Seen = scope, looked.Latest, looked.Seen
	for i, file := range review.Files {
		if more := wider[file.Path]; more > 0 && len(file.Hunks) > 0 {
			if after, err := r.after(ctx, api.ShownFile{Scope: scope, File: file}); err == nil { // A file that has just gone keeps its context.
				review.Files[i] = file.WithContext(string(after), more)
			}
		}
	}
	return review, nil
}

func (r *Reviews) after(ctx context.Context, shown api.ShownFile) ([]byte, error) {
	if shown.Scope.IsRecorded() {
		_, after, err := r.turns.Sides(ctx, spanOf(shown.Scope), shown.File)
		return after.Data, err
	} else if shown.File.Change == diff.Deleted {
		return nil, nil
	}
	path := filepath.Join(shown.Scope.Dir, shown.File.Path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > api.MaxReadBytes {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", diff.Visible(shown.File.Path), api.MaxReadBytes>>20)
	}
	return os.ReadFile(path)
}

func baseOf(shown api.ShownFile) git.Changes {
	return git.Changes{Checkout: shown.Scope.Dir, Base: shown.Scope.Base, Head: shown.Head}
}

// Sides implements api.Reviews.
func (r *Reviews) Sides(ctx context.Context, shown api.ShownFile) (before, after []byte, err error) {
	if shown.Scope.IsRecorded() {
		old, now, err := r.turns.Sides(ctx, spanOf(shown.Scope), shown.File)
		return old.Data, now.Data, err
	}
	old, err := git.BaseContent(ctx, baseOf(shown), shown.File, nil)
	if err == nil {
		after, err = r.after(ctx, shown)
	}
	return old.Data, after, err
}

// Discard implements api.Reviews.
func (r *Reviews) Discard(shown api.ShownFile, hunk int) (int, error) {
	ctx, scope, file := context.Background(), shown.Scope, shown.File
	changed := fmt.Errorf("Nothing was discarded: %s has changed since you were shown it. Look again.", diff.Visible(file.Path))
	if hunk >= len(file.Hunks) {
		return 0, errors.New("The file has no such hunk.")
	}
	// The one hunk of a new or deleted file, or of a link, is the file.
	if hunk >= 0 && file.Change != diff.Added && file.Change != diff.Deleted && file.Mode != diff.ModeLink && file.Mode != diff.ModeRepository {
		return r.turns.Rewrite(scope.Dir, []string{file.Path}, func(now git.Content) (git.Content, error) {
			text, found := file.Hunks[hunk].Revert(string(now.Data))
			if now.Data = []byte(text); !found || now.Absent || now.Mode&fs.ModeSymlink != 0 {
				return now, changed
			}
			return now, nil
		})
	}
	if file.Mode == diff.ModeRepository || file.OldMode == diff.ModeRepository {
		return 0, fmt.Errorf("%s is a submodule, which only git itself can move.", diff.Visible(file.Path))
	}
	present, err := r.Read(ctx, scope, nil)
	if err != nil {
		return 0, err
	} else if !slices.ContainsFunc(present.Files, func(f diff.File) bool { return f.Path == file.Path && f.Version() == file.Version() }) {
		return 0, changed
	}
	paths := []string{file.OldPath, file.Path}
	if scope.IsRecorded() {
		return r.turns.Revert(spanOf(scope), paths)
	}
	old, err := git.BaseContent(ctx, present.Changes, file, r.changes.launcher.UserEnvironment(scope.Project))
	if err != nil {
		return 0, err
	}
	return r.turns.Rewrite(scope.Dir, paths, func(now git.Content) (git.Content, error) {
		if now.Path != old.Path {
			return git.Content{Absent: true}, nil
		}
		// Git knows only whether a file is executable, so the rest of its mode stays.
		if !now.Absent && now.Mode.IsRegular() && old.Mode.IsRegular() {
			if old.Mode&0o100 == 0 {
				old.Mode = now.Mode &^ 0o111
			} else {
				old.Mode = now.Mode | now.Mode&0o444>>2
			}
		}
		return old, nil
	})
}

// TakeBack implements api.Reviews.
func (r *Reviews) TakeBack(checkout string, record int) error {
	return r.turns.TakeBack(checkout, record)
}

// MarkSeen implements api.Reviews.
func (r *Reviews) MarkSeen(checkout string, record int) error {
	return r.turns.MarkSeen(checkout, record)
}

// Viewed implements api.Reviews.
func (r *Reviews) Viewed(checkout string) ([]string, error) {
	stored, err := settings.LoadJSON[commentsFile](r.changes.commentsPath(checkout), commentsFormat)
	return stored.Viewed, err
}

// KeepViewed implements api.Reviews.
func (r *Reviews) KeepViewed(checkout string, marks []string) error {
	return r.changes.change(checkout, func(file *commentsFile) { file.Viewed = marks[max(0, len(marks)-maxViewed):] })
}
