// Package changes shows a checkout's diff, and commits, pushes and merges it.
package changes

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"time"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/orders"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/shell"
)

// View is the Changes view: what it shows, and how that is kept current.
type View struct {
	w    shell.Host
	view *shell.View
	changesControls

	subject changesSubject
	// review is the zero value until the subject has been read.
	review api.Review
	err    error
	diff   *diffview.View
	// reading cancels the reading under way, if there is one. signs is what the last one was begun for.
	reading      context.CancelFunc
	readingSince time.Time
	signs        changeSigns
	saver        saver
	// unsent keeps what was typed for a commit or a pull request while the user mends whatever stopped it.
	unsent map[draftKey]*draft
	// storedDrafts are those of the subject that were on disk when it was first read.
	storedDrafts []api.Draft
}

// changesSubject is a folder of a project, and the base to compare it with; "" is the usual one.
type changesSubject struct{ project, dir, base string }

// changeSigns differ from their last value when a checkout is likely to have changed.
type changeSigns struct {
	git         git.Status
	turns, idle int
	order       orders.State
	inFront     bool
	// known is false to force a reading.
	known bool
}

func New(w shell.Host) *View {
	c := &View{w: w, unsent: map[draftKey]*draft{}}
	c.view = &shell.View{Title: "Changes", Icon: icons.ImageExposure, Command: "changes", Content: c.layout, Left: c.release}
	c.view.Focus = func(gtx layout.Context) { c.diff.Focus(gtx) }
	c.view.Badge = func() string {
		if p := w.Snapshot().Focused(); p != nil && p.Git.Added+p.Git.Removed > 0 {
			return fmt.Sprintf("+%d −%d", p.Git.Added, p.Git.Removed)
		}
		return ""
	}
	c.makeControls()
	return c
}

func (c *View) Feature() shell.Feature {
	w := c.w
	commands := []shell.Command{{ID: "changes", Title: "Changes", Key: "Ctrl+Shift+G", When: w.HasProject, OfPanel: true, Run: shell.Act(func() {
		if w.View() == c.view {
			w.CloseView()
		} else {
			c.Open(c.focusedFolder())
		}
	})}}
	for _, named := range []struct {
		id, title string
		*kit.Action
	}{
		{"changes_of", "Changes: another agent's or order's…", &c.chooseSubject},
		{"changes_base", "Changes: compare with…", &c.chooseBase},
		{"changes_split", "Changes: unified or side by side", &c.toggleSplit},
		{"send_comments", "Changes: send the comments…", &c.send},
		{"commit", "Changes: commit…", &c.commit},
		{"push", "Changes: push…", &c.push},
		{"pull_request", "Changes: open a pull request…", &c.pullRequest},
		{"merge", "Changes: merge…", &c.merge},
	} {
		commands = append(commands, shell.Command{ID: named.id, Title: named.title, Run: named.Run, When: func() bool { return w.View() == c.view && named.Available() }})
	}
	return shell.Feature{View: c.view, Commands: commands}
}

func (c *View) focusedFolder() string {
	if p := c.w.Snapshot().Focused(); p != nil {
		return cmp.Or(p.Worktree, p.Dir, c.w.Project().ID)
	}
	return c.w.Project().ID
}

// Open shows the changes of the checkout around dir. An order's are compared with its base.
func (c *View) Open(dir string) {
	order, _ := c.w.Project().Orders.At(dir)
	subject := changesSubject{c.w.Project().ID, dir, order.Base}
	if subject.project == c.subject.project && dir == c.subject.dir {
		subject = c.subject
	}
	c.show(subject)
	c.w.ShowView(c.view)
}

func (c *View) show(subject changesSubject) {
	if c.refresh(); subject == c.subject {
		return
	}
	c.release()
	split := c.diff != nil && c.diff.Split()
	if c.diff != nil {
		c.diff.KeepDraft()
	}
	c.subject, c.review, c.err, c.reading = subject, api.Review{}, nil, nil
	c.diff = &diffview.View{Invalidate: c.w.Invalidate, OnComments: func(comments []diff.Comment) { c.keepComments(c.review.Checkout, comments) }}
	c.diff.SetSplit(split)
	c.w.Refocus() // The new diff takes the keyboard.
}

// release ends any reading, and gives a large diff's memory back. A small one stays, to show at once next time.
func (c *View) release() {
	const small = 1 << 20
	if c.refresh(); c.reading != nil {
		c.reading()
		c.reading = nil
	}
	if c.review.Size > small {
		c.review = api.Review{Changes: git.Changes{Checkout: c.review.Checkout}}
		c.diff.Release()
		time.AfterFunc(time.Second, debug.FreeOSMemory) // An idle Quay would not collect for minutes.
	}
}

// refresh has the next frame read the checkout again.
func (c *View) refresh() { c.signs.known = false }

// panelsIn lists a project's panels that work in a checkout.
func panelsIn(project *api.Project, checkout string) []*api.Panel {
	return slices.DeleteFunc(slices.Clone(project.Panels), func(p *api.Panel) bool { return !worksIn(p, checkout) })
}

func worksIn(p *api.Panel, checkout string) bool { return cmp.Or(p.Worktree, p.Project) == checkout }

func (c *View) order() (orders.Order, bool) { return c.w.Project().Orders.At(c.review.Checkout) }

// follow starts a reading when there is a sign of change and none is under way.
func (c *View) follow() {
	if c.subject.project != c.w.Project().ID {
		c.Open(c.focusedFolder())
	}
	order, _ := c.w.Project().Orders.At(c.subject.dir)
	now := changeSigns{order: order.State, inFront: c.w.InFront(), known: true}
	for _, p := range c.w.Project().Panels {
		if cmp.Or(p.Worktree, p.Dir) == c.subject.dir || p.Worktree == "" && c.subject.dir == p.Project {
			if now.git, now.turns = p.Git, now.turns+p.Turns; p.Finished {
				now.idle++
			}
		}
	}
	if now != c.signs && c.reading == nil {
		c.signs = now
		c.read()
	}
}

func (c *View) read() {
	w, subject, shown, first := c.w, c.subject, c.diff.Document(), c.review.Checkout == ""
	ctx, cancel := context.WithCancel(context.Background())
	c.reading, c.readingSince = cancel, time.Now()
	var review api.Review
	var comments []diff.Comment
	var drafts []api.Draft
	var commentsErr error
	document := shown
	w.DoThen(func() (err error) {
		if review, err = w.User().Changes.Review(ctx, subject.project, subject.dir, subject.base); err != nil {
			return err
		}
		if shown == nil || !reflect.DeepEqual(shown.Files, review.Files) {
			document = diffview.NewDocument(review.Files)
		}
		if review.Files = document.Files; first {
			_ = c.saver.flush() // Whoever changed them reports a failure.
			comments, commentsErr = w.User().Changes.Comments(review.Checkout)
			drafts, _ = w.User().Changes.Drafts(review.Checkout) // They share the comments' file, and its error.
		}
		return nil
	}, func(err error) {
		if ctx.Err() != nil {
			return
		}
		cancel()
		if c.reading, c.err = nil, err; err != nil {
			return
		}
		if c.review = review; document != shown {
			c.diff.Show(document)
		}
		if first {
			c.storedDrafts = drafts
		}
		if first && w.Kit().Report(commentsErr) {
			c.diff.SetComments(comments)
		}
	})
}

// checkoutName is what the user knows a checkout by: its order, its agents or its folder.
func checkoutName(w shell.Host, checkout string) string {
	if o, found := w.Project().Orders.At(checkout); found {
		return o.ID + " " + o.Title
	}
	here := slices.DeleteFunc(panelsIn(w.Project(), checkout), func(p *api.Panel) bool { return p.Level == agents.OffBus })
	switch {
	case len(here) == 0:
		return filepath.Base(checkout)
	case len(here) == 1:
		return here[0].Name
	}
	return fmt.Sprintf("%s and %d more", here[0].Name, len(here)-1)
}

func (c *View) openSubjectMenu() {
	w, project := c.w, c.w.Project().ID
	shell.FetchThen(w, "Listing the worktrees", func() ([]git.Worktree, error) { return w.User().Worktrees.List(project) }, func(trees []git.Worktree) {
		var choices []shell.Choice
		for _, tree := range slices.Insert(trees, 0, git.Worktree{Dir: project, Branch: "the project's checkout"}) {
			choices = append(choices, shell.Choice{Entry: kit.Entry{Title: checkoutName(w, tree.Dir), Detail: tree.Branch}, Run: shell.Act(func() {
				w.User().View.ShowProject(project)
				w.Reread()
				c.Open(tree.Dir)
			})})
		}
		w.OpenMenu("Show the changes of…", choices)
	})
}

func (c *View) openBaseMenu() {
	var choices []shell.Choice
	for _, base := range slices.Insert(slices.Clone(c.review.Branches), 0, git.LastCommit) {
		choices = append(choices, shell.Choice{Entry: kit.Entry{Title: baseName(base)}, Run: shell.Act(func() { c.show(changesSubject{c.subject.project, c.subject.dir, base}) })})
	}
	c.w.OpenMenu("Compare with…", choices)
}

func baseName(base string) string {
	if base == git.LastCommit {
		return "the last commit"
	}
	return base
}
