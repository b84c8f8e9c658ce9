package ui

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents"
	"quay/panels"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/orders"
	"quay/ui/diffview"
	"quay/ui/kit"
)

// changesView is the Changes view: what it shows, and how that is kept current.
type changesView struct {
	w    *Window
	view *view
	changesControls

	subject changesSubject
	// review is the zero value until the subject has been read.
	review panels.Review
	err    error
	diff   *diffview.View
	// reading cancels the reading under way, if there is one. signs is what the last one was begun for.
	reading      context.CancelFunc
	readingSince time.Time
	signs        changeSigns
	saver        commentSaver
	// unsent keeps what was typed for a commit or a pull request while the user mends whatever stopped it.
	unsent map[draftKey]*kit.Field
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

func newChangesView(w *Window) *changesView {
	c := &changesView{w: w, unsent: map[draftKey]*kit.Field{}}
	c.view = &view{title: "Changes", icon: icons.ImageExposure, command: "changes", content: c.layout, left: c.release}
	c.view.focus = func(gtx layout.Context) { c.diff.Focus(gtx) }
	c.view.badge = func() string {
		if p := w.snapshot.Focused(); p != nil && p.Git.Added+p.Git.Removed > 0 {
			return fmt.Sprintf("+%d −%d", p.Git.Added, p.Git.Removed)
		}
		return ""
	}
	c.makeControls()
	return c
}

func (c *changesView) feature() feature {
	w := c.w
	commands := []command{{id: "changes", title: "Changes", key: "Ctrl+Shift+G", when: w.hasProject, ofPanel: true, run: act(func() {
		if w.view == c.view {
			w.closeView()
		} else {
			c.open(c.focusedFolder())
		}
	})}}
	for _, named := range []struct {
		id, title string
		*action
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
		commands = append(commands, command{id: named.id, title: named.title, run: named.run, when: func() bool { return w.view == c.view && named.available() }})
	}
	return feature{view: c.view, commands: commands}
}

func (c *changesView) focusedFolder() string {
	if p := c.w.snapshot.Focused(); p != nil {
		return cmp.Or(p.Worktree, p.Dir, c.w.project.ID)
	}
	return c.w.project.ID
}

// open shows the changes of the checkout around dir. An order's are compared with its base.
func (c *changesView) open(dir string) {
	order, _ := c.w.project.Orders.At(dir)
	subject := changesSubject{c.w.project.ID, dir, order.Base}
	if subject.project == c.subject.project && dir == c.subject.dir {
		subject = c.subject
	}
	c.show(subject)
	c.w.view = c.view
}

func (c *changesView) show(subject changesSubject) {
	if c.refresh(); subject == c.subject {
		return
	}
	c.release()
	split := c.diff != nil && c.diff.Split()
	if c.diff != nil {
		c.diff.KeepDraft()
	}
	c.subject, c.review, c.err, c.reading = subject, panels.Review{}, nil, nil
	c.diff = &diffview.View{Invalidate: c.w.invalidate, OnComments: func(comments []diff.Comment) { c.keepComments(c.review.Checkout, comments) }}
	c.diff.SetSplit(split)
	c.w.keyboard.known = false // The new diff takes the keyboard.
}

// release ends any reading, and gives a large diff's memory back. A small one stays, to show at once next time.
func (c *changesView) release() {
	const small = 1 << 20
	if c.refresh(); c.reading != nil {
		c.reading()
		c.reading = nil
	}
	if c.review.Size > small {
		c.review = panels.Review{Changes: git.Changes{Checkout: c.review.Checkout}}
		c.diff.Release()
		time.AfterFunc(time.Second, debug.FreeOSMemory) // An idle Quay would not collect for minutes.
	}
}

// refresh has the next frame read the checkout again.
func (c *changesView) refresh() { c.signs.known = false }

// panelsIn lists a project's panels that work in a checkout.
func panelsIn(project *panels.Project, checkout string) []*panels.Panel {
	return slices.DeleteFunc(slices.Clone(project.Panels), func(p *panels.Panel) bool { return cmp.Or(p.Worktree, p.Project) != checkout })
}

func (c *changesView) order() (orders.Order, bool) { return c.w.project.Orders.At(c.review.Checkout) }

// follow starts a reading when there is a sign of change and none is under way.
func (c *changesView) follow() {
	if c.subject.project != c.w.project.ID {
		c.open(c.focusedFolder())
	}
	order, _ := c.w.project.Orders.At(c.subject.dir)
	now := changeSigns{order: order.State, inFront: c.w.inFront, known: true}
	for _, p := range c.w.project.Panels {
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

func (c *changesView) read() {
	w, subject, shown, first := c.w, c.subject, c.diff.Document(), c.review.Checkout == ""
	ctx, cancel := context.WithCancel(context.Background())
	c.reading, c.readingSince = cancel, time.Now()
	var review panels.Review
	var comments []diff.Comment
	var commentsErr error
	document := shown
	w.doThen(func() (err error) {
		if review, err = w.workspace.Review(ctx, subject.project, subject.dir, subject.base); err != nil {
			return err
		}
		if shown == nil || !reflect.DeepEqual(shown.Files, review.Files) {
			document = diffview.NewDocument(review.Files)
		}
		if review.Files = document.Files; first {
			_ = c.saver.flush(w.workspace) // Whoever changed them reports a failure.
			comments, commentsErr = w.workspace.Comments(review.Checkout)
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
		if first && w.kit.Report(commentsErr) {
			c.diff.SetComments(comments)
		}
	})
}

func (c *changesView) keepComments(checkout string, comments []diff.Comment) {
	c.saver.latest.Store(checkout, comments)
	c.w.do("Saving the comments", func() error { return c.saver.flush(c.w.workspace) })
}

// commentSaver writes each checkout's latest comments, whichever goroutine gets there first.
type commentSaver struct {
	writing sync.Mutex
	latest  sync.Map // checkout → []diff.Comment
}

func (s *commentSaver) flush(workspace *panels.Workspace) (err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	for checkout := range s.latest.Range {
		comments, _ := s.latest.LoadAndDelete(checkout)
		err = cmp.Or(err, workspace.KeepComments(checkout.(string), comments.([]diff.Comment)))
	}
	return err
}

// checkoutName is what the user knows a checkout by: its order, its agents or its folder.
func (w *Window) checkoutName(checkout string) string {
	if o, found := w.project.Orders.At(checkout); found {
		return o.ID + " " + o.Title
	}
	here := slices.DeleteFunc(panelsIn(w.project, checkout), func(p *panels.Panel) bool { return p.Level == agents.OffBus })
	switch {
	case len(here) == 0:
		return filepath.Base(checkout)
	case len(here) == 1:
		return here[0].Name
	}
	return fmt.Sprintf("%s and %d more", here[0].Name, len(here)-1)
}

func (c *changesView) openSubjectMenu() {
	w, project := c.w, c.w.project.ID
	w.withWorktrees(func(trees []git.Worktree) {
		var choices []choice
		for _, tree := range slices.Insert(trees, 0, git.Worktree{Dir: project, Branch: "the project's checkout"}) {
			choices = append(choices, choice{kit.Entry{Title: w.checkoutName(tree.Dir), Detail: tree.Branch}, act(func() {
				w.workspace.SwitchProject(project)
				w.readWorkspace()
				c.open(tree.Dir)
			})})
		}
		w.openMenu("Show the changes of…", choices)
	})
}

func (c *changesView) openBaseMenu() {
	var choices []choice
	for _, base := range slices.Insert(slices.Clone(c.review.Branches), 0, git.LastCommit) {
		choices = append(choices, choice{kit.Entry{Title: baseName(base)}, act(func() { c.show(changesSubject{c.subject.project, c.subject.dir, base}) })})
	}
	c.w.openMenu("Compare with…", choices)
}

func baseName(base string) string {
	if base == git.LastCommit {
		return "the last commit"
	}
	return base
}
