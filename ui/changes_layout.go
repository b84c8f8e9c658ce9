package ui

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
)

// changesControls are the keys, buttons and file list of the Changes view.
type changesControls struct {
	chooseSubject, chooseBase, toggleSplit, reread, copy action
	send, commit, push, pullRequest, merge               action
	files                                                kit.List
}

func (c *changesView) makeControls() {
	read := func() bool { return c.review.Base != "" }
	published := func() bool { return c.review.Branch != "" && c.review.Head != "" }
	c.changesControls = changesControls{
		chooseSubject: action{text: "Whose changes", keyName: "A", keys: anyOf(0, "A"), run: act(c.openSubjectMenu)},
		chooseBase:    action{text: "What to compare with", keyName: "B", keys: anyOf(0, "B"), when: read, run: act(c.openBaseMenu)},
		toggleSplit:   action{keyName: "S", keys: anyOf(0, "S"), run: act(func() { c.diff.SetSplit(!c.diff.Split()) })},
		reread:        action{text: "Refresh", keyName: "R", keys: anyOf(0, "R"), run: act(c.refresh)},
		copy:          action{keys: anyOf(key.ModShortcut, "C"), run: func(gtx layout.Context) { copyText(gtx, c.diff.Selection()) }},
		send: action{keyName: kit.ConfirmKey(), keys: anyOf(key.ModShortcut, key.NameReturn, key.NameEnter), run: act(c.openSend),
			when: func() bool { return len(c.diff.Comments()) > 0 }},
		commit: action{text: "Commit…", keyName: "Shift+C", keys: anyOf(key.ModShift, "C"), run: act(c.openCommit),
			when: func() bool { return len(c.review.Pending) > 0 }},
		push: action{text: "Push…", keyName: "Shift+P", keys: anyOf(key.ModShift, "P"), when: published, run: act(c.openPush)},
		pullRequest: action{text: "Pull request…", keyName: "Shift+R", keys: anyOf(key.ModShift, "R"), run: act(c.openPullRequest),
			when: func() bool { return published() && c.review.HasGH }},
		merge: action{text: "Merge…", keyName: "Shift+M", keys: anyOf(key.ModShift, "M"), run: act(c.openMerge),
			when: func() bool {
				return published() && len(c.review.Commits)+len(c.review.Files) > 0 && c.review.Base != git.LastCommit
			}},
	}
}

// roomForListAndSplit is the least width at which two columns of code can be read beside the list of files.
const roomForListAndSplit = 820

func (c *changesView) layout(gtx layout.Context) layout.Dimensions {
	w, k := c.w, c.w.kit
	c.follow() // First, so that no key acts on the checkout of a project that is no longer shown.
	takeActions(gtx, c.diff, &c.chooseSubject, &c.chooseBase, &c.toggleSplit, &c.reread, &c.copy, &c.send, &c.commit, &c.push, &c.pullRequest, &c.merge)
	rows := func(gtx layout.Context) layout.Dimensions { return c.diff.Layout(gtx, k, unit.Sp(w.settings.FontSize)) }
	body := w.sidebar(260, c.fileList, rows)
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

func (c *changesView) nothing() layout.Widget {
	k := c.w.kit
	switch {
	case c.err != nil:
		return k.Empty("The changes cannot be shown", kit.Sentence(c.err))
	case c.diff.Document() == nil:
		return kit.Align(layout.Center, k.Waiting("Reading the changes"))
	}
	return k.Empty("No changes", "Nothing here differs from "+baseName(c.review.Base)+". Press A for another agent's changes, or B to compare with something else.")
}

func (c *changesView) toolbar(gtx layout.Context) layout.Dimensions {
	w, k, r := c.w, c.w.kit, c.review
	menu := func(a *action, label kit.Label) layout.Widget {
		return k.Tip(&a.button, a.text, a.keyName, k.Item(&a.button, false, kit.Pad(6, 5, withTail(0, label.Layout, k.Icon(icons.NavigationArrowDropDown, k.Muted)))))
	}
	subject := []layout.FlexChild{kit.Fit(noWiderThan(280, menu(&c.chooseSubject, k.Label(w.checkoutName(cmp.Or(r.Checkout, c.subject.dir))).Bold())))}
	if document := c.diff.Document(); document != nil {
		subject = append(subject,
			kit.Fit(k.Label("against").Muted().Layout), kit.Fit(noWiderThan(200, menu(&c.chooseBase, k.Label(baseName(r.Base))))),
			kit.Fit(kit.Pad(4, 0, k.Label(counted(len(r.Files), "file")).Small().Muted().Layout)), kit.Fit(diffview.Counts(k, document.Added, document.Removed)))
	}
	if c.reading != nil && c.review.Checkout != "" && gtx.Now.Sub(c.readingSince) >= unnoticedWait {
		subject = append(subject, kit.Fit(k.Spinner(k.Accent)))
	} else if c.reading != nil {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(unnoticedWait)})
	}
	mergeTint := plainButton
	if r.CanMerge() == nil {
		mergeTint = k.Accent
	}
	buttons := kit.Flow(8, w.actionButton(&c.commit, plainButton), w.actionButton(&c.push, plainButton), w.actionButton(&c.pullRequest, plainButton), w.actionButton(&c.merge, mergeTint))
	dims := kit.Column(0, kit.Wide(kit.Pad(8, 7, besideOrAbove(kit.Row(4, subject...), buttons))), kit.Rule(k.Border))(gtx)
	c.view.toolbarHeight = dims.Size.Y
	return dims
}

// remarks is a band for what bears on the whole diff: a failed reading, what was left out, or an order's state.
func (c *changesView) remarks(gtx layout.Context) layout.Dimensions {
	k := c.w.kit
	look := orderLook{mark: kit.MarkTriangle, color: k.Warning, summary: c.review.Omitted}
	if o, found := c.order(); c.err != nil && len(c.review.Files) > 0 {
		look.summary = "This may be out of date. " + kit.Sentence(c.err)
	} else if found && look.summary == "" {
		look = c.w.orderLook(o)
		if look.summary = o.ID + " " + look.summary + "."; o.State == orders.Passed && (o.Commit != c.review.Head || c.review.Uncommitted > 0) {
			look = orderLook{mark: kit.MarkTriangle, color: k.Warning, summary: o.ID + " has changed since it passed its checks."}
		} else if o.Verdict != nil && o.State != orders.Checking && !o.State.Closed() {
			look.summary += " " + o.Verdict.Summary
		}
	}
	if look.summary == "" {
		return layout.Dimensions{}
	}
	return kit.Column(0, kit.Pad(12, 6, kit.Row(6, kit.Fit(k.Mark(look.mark, look.color)), kit.Grow(k.Label(look.summary).Small().Muted().Lines(2).Layout))), kit.Rule(k.Border))(gtx)
}

func (c *changesView) fileList(gtx layout.Context) layout.Dimensions {
	k, files := c.w.kit, c.review.Files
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

func (c *changesView) foot(gtx layout.Context) layout.Dimensions {
	w, k := c.w, c.w.kit
	c.send.text, c.toggleSplit.text = "Send "+counted(len(c.diff.Comments()), "comment")+"…", "Side by side"
	if c.diff.Split() {
		c.toggleSplit.text = "Unified"
	}
	hints := kit.Flow(2, w.keyHint("N P", "Hunk"), w.keyHint("← →", "File"), w.keyHint("C", "Comment"), w.actionHint(&c.toggleSplit), w.actionHint(&c.reread))
	if len(c.review.Files) == 0 {
		hints = kit.Flow(2, w.actionHint(&c.reread))
	}
	return w.strip(k.Surface, k.Border, besideOrAbove(hints, kit.Height(kit.ControlHeight, kit.Flow(0, w.actionButton(&c.send, k.Accent)))))(gtx)
}
