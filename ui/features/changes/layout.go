package changes

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/orders"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/parts/orderlook"
	"quay/ui/shell"
)

// changesControls are the keys, buttons and file list of the Changes view.
type changesControls struct {
	chooseSubject, chooseBase, toggleSplit, reread, copy kit.Action
	send, commit, push, pullRequest, merge               kit.Action
	files                                                kit.List
}

func (c *View) makeControls() {
	read := func() bool { return c.review.Base != "" }
	published := func() bool { return c.review.Branch != "" && c.review.Head != "" }
	c.changesControls = changesControls{
		chooseSubject: kit.Action{Text: "Whose changes", KeyName: "A", Keys: kit.AnyOf(0, "A"), Run: shell.Act(c.openSubjectMenu)},
		chooseBase:    kit.Action{Text: "What to compare with", KeyName: "B", Keys: kit.AnyOf(0, "B"), When: read, Run: shell.Act(c.openBaseMenu)},
		toggleSplit:   kit.Action{KeyName: "S", Keys: kit.AnyOf(0, "S"), Run: shell.Act(func() { c.diff.SetSplit(!c.diff.Split()) })},
		reread:        kit.Action{Text: "Refresh", KeyName: "R", Keys: kit.AnyOf(0, "R"), Run: shell.Act(c.refresh)},
		copy:          kit.Action{Keys: kit.AnyOf(key.ModShortcut, "C"), Run: func(gtx layout.Context) { kit.CopyText(gtx, c.diff.Selection()) }},
		send: kit.Action{KeyName: kit.ConfirmKey(), Keys: kit.AnyOf(key.ModShortcut, key.NameReturn, key.NameEnter), Run: shell.Act(c.openSend),
			When: func() bool { return len(c.diff.Comments()) > 0 }},
		commit: kit.Action{Text: "Commit…", KeyName: "Shift+C", Keys: kit.AnyOf(key.ModShift, "C"), Run: shell.Act(c.openCommit),
			When: func() bool { return len(c.review.Pending) > 0 }},
		push: kit.Action{Text: "Push…", KeyName: "Shift+P", Keys: kit.AnyOf(key.ModShift, "P"), When: published, Run: shell.Act(c.openPush)},
		pullRequest: kit.Action{Text: "Pull request…", KeyName: "Shift+R", Keys: kit.AnyOf(key.ModShift, "R"), Run: shell.Act(c.openPullRequest),
			When: func() bool { return published() && c.review.HasGH }},
		merge: kit.Action{Text: "Merge…", KeyName: "Shift+M", Keys: kit.AnyOf(key.ModShift, "M"), Run: shell.Act(c.openMerge),
			When: func() bool {
				return published() && len(c.review.Commits)+len(c.review.Files) > 0 && c.review.Base != git.LastCommit
			}},
	}
}

// roomForListAndSplit is the least width at which two columns of code can be read beside the list of files.
const roomForListAndSplit = 820

func (c *View) layout(gtx layout.Context) layout.Dimensions {
	w, k := c.w, c.w.Kit()
	c.follow() // First, so that no key acts on the checkout of a project that is no longer shown.
	kit.TakeActions(gtx, c.diff, &c.chooseSubject, &c.chooseBase, &c.toggleSplit, &c.reread, &c.copy, &c.send, &c.commit, &c.push, &c.pullRequest, &c.merge)
	rows := func(gtx layout.Context) layout.Dimensions {
		return c.diff.Layout(gtx, k, unit.Sp(w.Settings().FontSize))
	}
	body := k.Sidebar(260, c.fileList, rows)
	if c.diff.Split() && gtx.Constraints.Max.X < gtx.Dp(roomForListAndSplit) {
		body = rows
	}
	if len(c.review.Files) == 0 {
		// The diff is laid out all the same, since it holds the keyboard.
		body = func(gtx layout.Context) layout.Dimensions {
			rows(gtx)
			return c.nothing()(gtx)
		}
	}
	return kit.Stack(0, kit.Fit(c.toolbar), kit.Fit(c.remarks), kit.Grow(body), kit.Fit(c.foot))(gtx)
}

func (c *View) nothing() layout.Widget {
	k := c.w.Kit()
	switch {
	case c.err != nil:
		return k.Empty("The changes cannot be shown", kit.Sentence(c.err))
	case c.diff.Document() == nil:
		return kit.Align(layout.Center, k.Waiting("Reading the changes"))
	}
	return k.Empty("No changes", "Nothing here differs from "+baseName(c.review.Base)+". Press A for another agent's changes, or B to compare with something else.")
}

func (c *View) toolbar(gtx layout.Context) layout.Dimensions {
	w, k, r := c.w, c.w.Kit(), c.review
	menu := func(a *kit.Action, label kit.Label) layout.Widget {
		return k.Tip(&a.Button, a.Text, a.KeyName, k.Item(&a.Button, false, kit.Pad(6, 5, kit.WithTail(0, label.Layout, k.Icon(icons.NavigationArrowDropDown, k.Muted)))))
	}
	subject := []layout.FlexChild{kit.Fit(kit.NoWiderThan(280, menu(&c.chooseSubject, k.Label(checkoutName(w, cmp.Or(r.Checkout, c.subject.dir))).Bold())))}
	if document := c.diff.Document(); document != nil {
		subject = append(subject,
			kit.Fit(k.Label("against").Muted().Layout), kit.Fit(kit.NoWiderThan(200, menu(&c.chooseBase, k.Label(baseName(r.Base))))),
			kit.Fit(kit.Pad(4, 0, k.Label(kit.Counted(len(r.Files), "file")).Small().Muted().Layout)), kit.Fit(diffview.Counts(k, document.Added, document.Removed)))
	}
	if c.reading != nil && c.review.Checkout != "" && gtx.Now.Sub(c.readingSince) >= shell.UnnoticedWait {
		subject = append(subject, kit.Fit(k.Spinner(k.Accent)))
	} else if c.reading != nil {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(shell.UnnoticedWait)})
	}
	mergeTint := kit.PlainButton
	if r.CanMerge() == nil {
		mergeTint = k.Accent
	}
	buttons := kit.Flow(8, k.ActionButton(&c.commit, kit.PlainButton), k.ActionButton(&c.push, kit.PlainButton), k.ActionButton(&c.pullRequest, kit.PlainButton), k.ActionButton(&c.merge, mergeTint))
	dims := kit.Column(0, kit.Wide(kit.Pad(8, 7, kit.BesideOrAbove(kit.Row(4, subject...), buttons))), kit.Rule(k.Border))(gtx)
	c.view.ToolbarHeight = dims.Size.Y
	return dims
}

// remarks is a band for what bears on the whole diff: a failed reading, what was left out, or an order's state.
func (c *View) remarks(gtx layout.Context) layout.Dimensions {
	k := c.w.Kit()
	look := orderlook.Look{Mark: kit.MarkTriangle, Color: k.Warning, Summary: c.review.Omitted}
	if o, found := c.order(); c.err != nil && len(c.review.Files) > 0 {
		look.Summary = "This may be out of date. " + kit.Sentence(c.err)
	} else if found && look.Summary == "" {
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
	for _, comment := range c.diff.Comments() {
		comments[comment.Path]++
	}
	return k.List(&c.files, len(files), func(i int) layout.Widget {
		file := files[i]
		folder, name := path.Split(file.Path)
		row := []layout.FlexChild{
			kit.Fit(diffview.Letter(k, file)),
			kit.Grow(kit.Row(6, kit.Fit(k.Label(diff.Visible(name)).Layout), kit.Grow(k.Label(diff.Visible(strings.TrimSuffix(folder, "/"))).Small().In(k.Faint).Layout))),
		}
		if count := comments[file.Path]; count > 0 {
			row = append(row, kit.Fit(k.Boxed(kit.Box{Fill: k.Accent, Radius: 7}, kit.Pad(5, 0, k.Label(strconv.Itoa(count)).Small().In(k.OnAccent).Layout))))
		}
		return kit.Pad(8, 5, kit.Row(6, append(row, kit.Fit(diffview.Counts(k, file.Added, file.Removed)))...))
	})(gtx)
}

func (c *View) foot(gtx layout.Context) layout.Dimensions {
	k := c.w.Kit()
	c.send.Text, c.toggleSplit.Text = "Send "+kit.Counted(len(c.diff.Comments()), "comment")+"…", "Side by side"
	if c.diff.Split() {
		c.toggleSplit.Text = "Unified"
	}
	hints := kit.Flow(2, k.KeyHint("N P", "Hunk"), k.KeyHint("← →", "File"), k.KeyHint("C", "Comment"), k.ActionHint(&c.toggleSplit), k.ActionHint(&c.reread))
	if len(c.review.Files) == 0 {
		hints = kit.Flow(2, k.ActionHint(&c.reread))
	}
	return k.Strip(k.Surface, k.Border, kit.BesideOrAbove(hints, kit.Height(kit.ControlHeight, kit.Flow(0, k.ActionButton(&c.send, k.Accent)))))(gtx)
}
