package changes

import (
	"context"
	"maps"
	"path"
	"reflect"
	"runtime/debug"
	"slices"
	"time"

	"gioui.org/layout"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/orders"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/parts/companion"
	"quay/ui/shell"
)

// View is the inside of a Changes pane: what it shows, and how that is kept current.
type View struct {
	w       shell.Host
	feature *Changes
	controls
	room          companion.Room
	landingHeight int
	// panel is the one that it is in, and agent the one whose turns it offers.
	panel, agent string

	scope api.Scope
	// wider has the lines of context that the user has added, by path.
	wider map[string]int
	// review is the zero value until the scope has been read. turn is the one that it shows, if any.
	review api.ScopedReview
	turn   api.Turn
	err    error
	diff   *diffview.View
	// reading cancels the reading under way, if there is one. signs is what the last one was begun for.
	reading      context.CancelFunc
	readingSince time.Time
	signs        changeSigns
	// looked is the last record that was shown while the pane had the keyboard, until it has been marked as seen.
	looked int

	marks
	pictures map[string]*pictures // by a file's mark
	discards []discard
	saver    saver
	// unsent keeps what was typed for a commit or a pull request while the user mends whatever stopped it.
	unsent map[draftKey]*draft
	// storedDrafts are those that were on disk when the checkout was first read, after which loaded is set.
	storedDrafts []api.Draft
	loaded       bool
}

// changeSigns differ from their last value when a checkout is likely to have changed.
type changeSigns struct {
	git              git.Status
	turns, busy      int
	tools            string
	order            orders.State
	inFront, focused bool
	// known is false to force a reading.
	known bool
}

func newView(feature *Changes, p *api.Panel) *View {
	w := feature.w
	c := &View{w: w, feature: feature, unsent: map[draftKey]*draft{}}
	order, _ := w.ProjectByID(p.Project).Orders.At(p.Checkout)
	c.scope = api.Scope{Project: p.Project, Dir: p.Checkout, Base: order.Base}
	c.diff = &diffview.View{
		Invalidate: w.Invalidate, Controls: c.headingControls, Picture: c.picture,
		OnComments: func(comments []diff.Comment) { c.keepComments(c.scope.Dir, comments) },
	}
	c.makeControls()
	return c
}

// enter puts the view in a new panel, which begins with all the changes.
func (c *View) enter(p *api.Panel) {
	c.panel, c.agent, c.room = p.ID, p.Opener, companion.Room{}
	c.show(api.Scope{Project: p.Project, Dir: p.Checkout, Base: c.scope.Base})
}

func (c *View) close() {
	c.diff.KeepDraft()
	companion.Close(c.w, c.panel)
}

func (c *View) show(scope api.Scope) {
	if c.refresh(); scope == c.scope {
		return
	}
	c.diff.KeepDraft()
	c.stopReading()
	c.diff.Release()
	c.scope, c.review, c.err, c.wider = scope, api.ScopedReview{}, nil, nil
}

func (c *View) stopReading() {
	if c.refresh(); c.reading != nil {
		c.reading()
		c.reading = nil
	}
}

// Focus implements shell.PaneBody.
func (c *View) Focus(gtx layout.Context) { c.diff.Focus(gtx) }

// Release lets go of the diff, which would be out of date when the pane next shows. The user's place is kept.
func (c *View) Release() {
	const small = 1 << 20
	c.diff.KeepDraft()
	c.stopReading()
	c.stopLooking()
	if c.review.Size > small {
		time.AfterFunc(time.Second, debug.FreeOSMemory) // An idle Quay would not collect for minutes.
	}
	c.review, c.pictures = api.ScopedReview{}, nil
	c.diff.Release()
}

// Copy and Paste implement shell.PaneClipboard.
func (c *View) Copy(gtx layout.Context) { kit.CopyText(gtx, c.diff.Selection()) }
func (c *View) Paste(layout.Context)    {}

// CurrentFile implements shell.PaneFile.
func (c *View) CurrentFile() string {
	if len(c.review.Files) == 0 {
		return ""
	}
	return path.Join(c.review.Checkout, c.review.Files[c.diff.File()].Path)
}

// refresh has the next frame read the checkout again.
func (c *View) refresh() { c.signs.known = false }

func (c *View) order() (orders.Order, bool) {
	return c.w.ProjectByID(c.scope.Project).Orders.At(c.scope.Dir)
}

func (c *View) subjectName() string { return subjectName(c.w, c.scope.Project, c.scope.Dir, c.agent) }

// follow starts a reading when there is a sign of change and none is under way.
func (c *View) follow(own *api.Panel) {
	if own.Checkout != c.scope.Dir || own.Opener != c.agent { // The project has moved, or the panel is now another agent's.
		c.agent = own.Opener
		c.show(api.Scope{Project: own.Project, Dir: own.Checkout, Base: c.scope.Base})
	}
	order, _ := c.order()
	now := changeSigns{order: order.State, inFront: c.w.InFront(), focused: c.w.Project().Focused == own.ID, known: true}
	for _, p := range c.w.ProjectByID(own.Project).Panels {
		if p.Checkout == c.scope.Dir && p.Kind != api.ChangesKind && p.Kind != api.ReaderKind {
			if now.git, now.turns, now.tools = p.Git, now.turns+p.Turns, now.tools+p.Tool; p.Status == status.Working {
				now.busy++
			}
		}
	}
	if now != c.signs && c.reading == nil {
		c.signs = now
		c.read()
	}
	if !now.focused || !now.inFront {
		c.stopLooking()
	} else if c.scope.Turn == 0 && c.reading == nil {
		c.looked = c.review.Record
	}
}

func (c *View) stopLooking() {
	if record, checkout, user := c.looked, c.scope.Dir, c.w.User(); record > c.review.Seen {
		c.w.DoThen(func() error { return user.Reviews.MarkSeen(checkout, record) }, func(error) { c.refresh() }) // Failing that, more is shown next time.
	}
	c.looked = 0
}

func (c *View) read() {
	w, scope, wider, shown, first := c.w, c.scope, maps.Clone(c.wider), c.diff.Document(), !c.loaded
	ctx, cancel := context.WithCancel(context.Background())
	c.reading, c.readingSince = cancel, time.Now()
	var review api.ScopedReview
	var turns []api.Turn
	var comments []diff.Comment
	var drafts []api.Draft
	var viewed []string
	var commentsErr error
	document := shown
	w.DoThen(func() (err error) {
		if review, err = w.User().Reviews.Read(ctx, scope, wider); err != nil {
			return err
		}
		if shown == nil || !reflect.DeepEqual(shown.Files, review.Files) {
			document = diffview.NewDocument(review.Files)
		}
		if review.Files = document.Files; first {
			comments, commentsErr = w.User().Changes.Comments(review.Checkout)
			// These share the comments' file, and its error.
			drafts, _ = w.User().Changes.Drafts(review.Checkout)
			viewed, _ = w.User().Reviews.Viewed(review.Checkout)
		}
		if scope.Turn > 0 {
			turns, err = w.User().Turns.List(ctx, scope.Panel)
		}
		return err
	}, func(err error) {
		if ctx.Err() != nil {
			return
		}
		cancel()
		if c.reading, c.err = nil, err; err != nil {
			return
		}
		if at := slices.IndexFunc(turns, func(turn api.Turn) bool { return turn.Number == scope.Turn }); at >= 0 {
			c.turn = turns[at]
		}
		if first && w.Kit().Report(commentsErr) {
			c.storedDrafts = drafts
			c.setViewed(viewed)
			c.diff.SetComments(comments)
		}
		if c.review, c.loaded = review, true; document != shown {
			c.showFolded(document)
		}
	})
}
