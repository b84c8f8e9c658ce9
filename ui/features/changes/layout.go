package changes

import (
	"path"
	"strconv"
	"strings"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/panels/orders"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/parts/orderlook"
	"quay/ui/shell"
)

// These are the least widths for the list of files beside one column of code, and beside two.
const roomForList, roomForListAndSplit = 820, 1100

// Layout implements shell.PaneBody.
func (c *View) Layout(gtx layout.Context, p *api.Panel) {
	w, k := c.w, c.w.Kit()
	c.room.Fit(gtx, w, p)
	c.follow(p)
	kit.TakeActions(gtx, c.diff, c.actions()...)
	rows := func(gtx layout.Context) layout.Dimensions {
		return c.diff.Layout(gtx, k, unit.Sp(w.Settings().FontSize))
	}
	body := rows
	switch width := gtx.Constraints.Max.X; {
	case len(c.review.Files) == 0:
		// The diff is laid out all the same, since it holds the keyboard.
		body = func(gtx layout.Context) layout.Dimensions {
			rows(gtx)
			return c.nothing()(gtx)
		}
	case width >= gtx.Dp(roomForListAndSplit), width >= gtx.Dp(roomForList) && !c.diff.Split():
		body = k.Sidebar(260, c.fileList, rows)
	}
	kit.Stack(0, kit.Fit(c.landing), kit.Fit(c.remarks), kit.Grow(body), kit.Fit(c.discarded), kit.Fit(c.foot))(gtx)
}

func (c *View) nothing() layout.Widget {
	k := c.w.Kit()
	const elsewhere = " Press T for other changes, or A for another agent's."
	switch {
	case c.err != nil:
		return k.Empty("The changes cannot be shown", kit.Sentence(c.err))
	case c.diff.Document() == nil:
		return kit.Align(layout.Center, k.Waiting("Reading the changes"))
	case c.scope.IsRecorded():
		return k.Empty("No changes", "No file has changed "+c.scopeName()+"."+elsewhere)
	}
	return k.Empty("No changes", "Nothing here differs from "+baseName(c.review.Base)+"."+elsewhere)
}

func (c *View) menu(a *kit.Action, label kit.Label) layout.Widget {
	k := c.w.Kit()
	return k.Tip(&a.Button, a.Text, a.KeyName, k.Item(&a.Button, false, kit.Pad(5, 3, kit.WithTail(0, label.Layout, k.Icon(icons.NavigationArrowDropDown, k.Muted)))))
}

// Toolbar implements shell.PaneToolbar.
func (c *View) Toolbar(gtx layout.Context, p *api.Panel) layout.Dimensions {
	k := c.w.Kit()
	c.follow(p)
	kit.TakeActions(gtx, c.diff, &c.chooseScope)
	var tail []layout.FlexChild
	if document := c.diff.Document(); document != nil {
		tail = append(tail, kit.Fit(diffview.Counts(k, document.Added, document.Removed)))
	}
	if c.reading != nil && c.review.Checkout != "" && gtx.Now.Sub(c.readingSince) >= shell.UnnoticedWait {
		tail = append(tail, kit.Fit(k.Spinner(k.Accent)))
	} else if c.reading != nil {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(shell.UnnoticedWait)})
	}
	return kit.Row(4, kit.Fit(kit.Pad(4, 0, k.Label("Changes").Bold().Layout)),
		kit.Grow(kit.Align(layout.W, kit.WithTail(4, c.menu(&c.chooseScope, k.Label(c.scopeName())), kit.Row(6, tail...)))), kit.Fit(kit.Pad(4, 0, c.standing)))(gtx)
}

// standing says how a worktree would merge, where there is room for that.
func (c *View) standing(gtx layout.Context) layout.Dimensions {
	k, tree := c.w.Kit(), c.w.ProjectByID(c.scope.Project).Worktree(c.scope.Dir)
	switch {
	case tree == nil || tree.Base == "" || tree.Merged || gtx.Constraints.Max.X < gtx.Dp(330):
	case len(tree.Conflicts)+len(tree.Unresolved) > 0:
		return k.Label("would conflict").Small().In(k.Warning).Layout(gtx)
	case tree.Git.Added+tree.Git.Removed+tree.Ahead > 0:
		return k.Label("merges cleanly").Small().Muted().Layout(gtx)
	}
	return layout.Dimensions{}
}

// landing is the band with whose changes these are, and what can be done with them as a whole.
func (c *View) landing(gtx layout.Context) layout.Dimensions {
	k := c.w.Kit()
	subject := []layout.FlexChild{kit.Fit(kit.NoWiderThan(240, c.menu(&c.chooseSubject, k.Label(c.subjectName()))))}
	if c.diff.Document() != nil {
		subject = append(subject, kit.Fit(k.Label(c.progress()).Small().Muted().Layout))
	}
	mergeTint, finishTint := kit.PlainButton, k.Accent
	if c.review.CanMerge() == nil && !c.finish.Available() {
		mergeTint = k.Accent
	}
	if c.undo.Text = "Undo this turn…"; c.turn.Undone {
		c.undo.Text = "Redo this turn…"
	}
	button := func(a *kit.Action) layout.Widget { return k.ActionButton(a, kit.PlainButton) }
	buttons := kit.Flow(6, kit.If(c.scope.Turn > 0, button(&c.undo)), button(&c.commit), button(&c.push), button(&c.pullRequest), k.ActionButton(&c.merge, mergeTint), k.ActionButton(&c.finish, finishTint))
	dims := kit.Column(0, kit.Wide(kit.Pad(8, 7, kit.BesideOrAbove(kit.Row(6, subject...), buttons))), kit.Rule(k.Border))(gtx)
	c.landingHeight = dims.Size.Y
	return dims
}

// ControlsHeight implements shell.PaneControls.
func (c *View) ControlsHeight() int { return c.landingHeight }

func (c *View) progress() string {
	viewed := 0
	for _, file := range c.review.Files {
		if len(c.viewed) > 0 && c.isViewed(file) {
			viewed++
		}
	}
	if viewed > 0 {
		return strconv.Itoa(viewed) + " of " + kit.Counted(len(c.review.Files), "file") + " viewed"
	}
	return kit.Counted(len(c.review.Files), "file")
}

// remarks is a band for what bears on the whole diff: a failed reading, what was left out, or an order's state.
func (c *View) remarks(gtx layout.Context) layout.Dimensions {
	k := c.w.Kit()
	look := orderlook.Look{Mark: kit.MarkTriangle, Color: k.Warning, Summary: c.review.Omitted}
	if o, found := c.order(); c.err != nil && len(c.review.Files) > 0 {
		look.Summary = "This may be out of date. " + kit.Sentence(c.err)
	} else if found && look.Summary == "" && !c.scope.IsRecorded() {
		look = orderlook.Of(c.w, o)
		if look.Summary = o.ID + " " + look.Summary + "."; o.State == orders.Passed && (o.Commit != c.review.Head || c.review.Uncommitted > 0) {
			look = orderlook.Look{Mark: kit.MarkTriangle, Color: k.Warning, Summary: o.ID + " has changed since it passed its checks."}
		} else if o.Verdict != nil && o.State != orders.Checking && !o.State.Closed() {
			look.Summary += " " + o.Verdict.Summary
		}
	}
	if look.Summary == "" {
		return layout.Dimensions{}
	}
	return kit.Column(0, kit.Pad(12, 6, kit.Row(6, kit.Fit(k.Mark(look.Mark, look.Color)), kit.Grow(k.Label(look.Summary).Small().Muted().Lines(2).Layout))), kit.Rule(k.Border))(gtx)
}

func (c *View) fileList(gtx layout.Context) layout.Dimensions {
	k, files := c.w.Kit(), c.review.Files
	if c.files.Clicked(gtx) && c.files.Selected < len(files) {
		c.diff.GoToFile(c.files.Selected)
		c.diff.Focus(gtx)
		kit.Refresh(gtx)
	} else if at := c.diff.File(); at != c.files.Selected {
		c.files.Select(at)
	}
	comments := map[string]int{}
	for _, comment := range diff.Unsent(c.diff.Comments()) {
		comments[comment.Path]++
	}
	return k.List(&c.files, len(files), func(i int) layout.Widget {
		file := files[i]
		folder, name := path.Split(file.Path)
		row := []layout.FlexChild{
			kit.Fit(diffview.Letter(k, file)),
			kit.Grow(kit.Row(6, kit.Fit(k.Label(diff.Visible(name)).Layout), kit.Grow(k.Label(diff.Visible(strings.TrimSuffix(folder, "/"))).Small().In(k.Faint).Layout))),
		}
		if c.isViewed(file) {
			row[0] = kit.Fit(kit.Width(12, k.Mark(kit.MarkCheck, k.Muted)))
		}
		if count := comments[file.Path]; count > 0 {
			row = append(row, kit.Fit(k.Boxed(kit.Box{Fill: k.Accent, Radius: 7}, kit.Pad(5, 0, k.Label(strconv.Itoa(count)).Small().In(k.OnAccent).Layout))))
		}
		return kit.Pad(8, 5, kit.Row(6, append(row, kit.Fit(diffview.Counts(k, file.Added, file.Removed)))...))
	})(gtx)
}

// discarded offers the last discard back for as long as there is one.
func (c *View) discarded(gtx layout.Context) layout.Dimensions {
	if len(c.discards) == 0 {
		return layout.Dimensions{}
	}
	k := c.w.Kit()
	return k.Strip(k.Surface, k.Border, kit.Row(8,
		kit.Grow(k.Label("Discarded "+c.discards[len(c.discards)-1].what+".").Muted().Layout), kit.Fit(k.ActionButton(&c.takeBack, kit.PlainButton))))(gtx)
}

func (c *View) foot(gtx layout.Context) layout.Dimensions {
	k := c.w.Kit()
	c.send.Text, c.toggleSplit.Text = "Send "+kit.Counted(len(diff.Unsent(c.diff.Comments())), "comment")+"…", "Side by side"
	if c.diff.Split() {
		c.toggleSplit.Text = "Unified"
	}
	hints := kit.Flow(0, k.KeyHint("N P", "Hunk"), k.KeyHint("C", "Comment"), k.ActionHint(&c.chooseFile), k.ActionHint(&c.find), k.ActionHint(&c.toggleSplit))
	if len(c.review.Files) == 0 {
		hints = kit.Flow(0, k.ActionHint(&c.reread))
	}
	if !c.send.Available() {
		return k.Strip(k.Surface, k.Border, hints)(gtx)
	}
	return k.Strip(k.Surface, k.Border, kit.BesideOrAbove(hints, k.ActionButton(&c.send, k.Accent)))(gtx)
}
