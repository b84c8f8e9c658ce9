package changes

import (
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/shell"
)

// controls are the keys, buttons and file list of a View.
type controls struct {
	chooseSubject, chooseScope, chooseBase, chooseFile, toggleSplit, reread, find, copy, leave kit.Action
	view, widen, edit, open, discardHunk, discardFile, takeBack                                kit.Action
	send, undo, commit, push, pullRequest, merge, finish                                       kit.Action
	files                                                                                      kit.List
}

// command is an action that is in the palette too.
type command struct {
	id, title string
	action    *kit.Action
}

func (c *View) commands() []command {
	return []command{
		{"changes_of", "another agent's or order's…", &c.chooseSubject},
		{"changes_scope", "one turn, or since you last looked…", &c.chooseScope},
		{"changes_base", "compare with…", &c.chooseBase},
		{"changes_file", "go to a file…", &c.chooseFile},
		{"changes_find", "find", &c.find},
		{"changes_split", "unified or side by side", &c.toggleSplit},
		{"changes_refresh", "read again", &c.reread},
		{"changes_viewed", "mark this file as viewed, or not", &c.view},
		{"changes_context", "show more of this file", &c.widen},
		{"changes_edit", "open this line in your editor", &c.edit},
		{"changes_read", "open this file in the reader", &c.open},
		{"discard_hunk", "discard this hunk", &c.discardHunk},
		{"discard_file", "discard this file's changes", &c.discardFile},
		{"undo_discard", "undo the last discard", &c.takeBack},
		{"send_comments", "send the comments…", &c.send},
		{"commit", "commit…", &c.commit},
		{"push", "push…", &c.push},
		{"pull_request", "open a pull request…", &c.pullRequest},
		{"merge", "merge…", &c.merge},
	}
}

func (c *View) actions() []*kit.Action {
	all := []*kit.Action{&c.copy, &c.leave, &c.undo, &c.finish}
	for _, named := range c.commands() {
		all = append(all, named.action)
	}
	return all
}

func (c *View) makeControls() {
	hasFiles := func() bool { return len(c.review.Files) > 0 }
	published := func() bool { return c.review.Branch != "" && c.review.Head != "" }
	letter := func(name key.Name, text string, when func() bool, run func()) kit.Action {
		return kit.Action{Text: text, KeyName: string(name), Keys: kit.AnyOf(0, name), When: when, Run: shell.Act(run)}
	}
	shifted := func(name key.Name, text string, when func() bool, run func()) kit.Action {
		return kit.Action{Text: text, KeyName: "Shift+" + string(name), Keys: kit.AnyOf(key.ModShift, name), When: when, Run: shell.Act(run)}
	}
	atCursor := func(act func(file, hunk, line int)) func() { return func() { act(c.diff.Cursor()) } }
	c.controls = controls{
		chooseSubject: letter("A", "Whose changes", nil, c.openSubjectMenu),
		chooseScope:   letter("T", "Which changes", nil, c.openScopeMenu),
		chooseBase:    letter("B", "What to compare with", nil, c.openBaseMenu),
		chooseFile:    letter("F", "File", hasFiles, c.openFileMenu),
		toggleSplit:   letter("S", "", hasFiles, func() { c.diff.SetSplit(!c.diff.Split()) }),
		reread:        letter("R", "Refresh", nil, c.refresh),
		find:          kit.Action{Text: "Find", KeyName: "/", Keys: diffview.FindKeys(), When: hasFiles, Run: c.diff.Find},
		copy:          kit.Action{Keys: kit.AnyOf(key.ModShortcut, "C"), Run: c.Copy},
		leave:         kit.Action{Keys: kit.AnyOf(0, key.NameEscape), When: func() bool { return !c.diff.Finding() }, Run: shell.Act(c.close)},

		view:  letter("V", "", hasFiles, atCursor(func(file, _, _ int) { c.toggleViewed(file) })),
		widen: letter("X", "", hasFiles, atCursor(func(file, _, _ int) { c.addContext(file) })),
		edit:  letter("E", "", hasFiles, atCursor(func(file, _, line int) { c.openEditor(file, line) })),
		open:  letter("O", "", hasFiles, atCursor(func(file, _, line int) { c.openReader(file, line) })),
		discardHunk: kit.Action{KeyName: "Shift+Delete", Keys: kit.AnyOf(key.ModShift, key.NameDeleteForward), Run: shell.Act(atCursor(func(file, hunk, _ int) { c.discard(file, hunk) })),
			When: func() bool { _, hunk, _ := c.diff.Cursor(); return hunk >= 0 }},
		discardFile: kit.Action{KeyName: kit.ShortcutWith("Delete"), Keys: kit.AnyOf(key.ModShortcut, key.NameDeleteForward), When: hasFiles,
			Run: shell.Act(atCursor(func(file, _, _ int) { c.discard(file, -1) }))},
		takeBack: kit.Action{Text: "Bring it back", KeyName: kit.ShortcutWith("Z"), Keys: kit.AnyOf(key.ModShortcut, "Z"), Run: shell.Act(c.undoDiscard),
			When: func() bool { return len(c.discards) > 0 }},

		send: kit.Action{KeyName: kit.ConfirmKey(), Keys: kit.AnyOf(key.ModShortcut, key.NameReturn, key.NameEnter), Run: shell.Act(c.openSend),
			When: func() bool { return len(diff.Unsent(c.diff.Comments())) > 0 }},
		undo: letter("U", "", func() bool { return c.agent != "" && (c.scope.Turn == 0 || len(c.turn.Files) > 0) }, func() {
			openUndo(c.w, api.UndoRequest{Panel: c.agent, Turn: c.scope.Turn, Redo: c.scope.Turn > 0 && c.turn.Undone}, c.feature.refreshAll)
		}),
		commit:      shifted("C", "Commit…", func() bool { return len(c.review.Pending) > 0 }, c.openCommit),
		push:        shifted("P", "Push…", published, c.openPush),
		pullRequest: shifted("R", "Pull request…", func() bool { return published() && c.review.HasGH }, c.openPullRequest),
		merge: shifted("M", "Merge…", func() bool {
			return published() && len(c.review.Commits)+len(c.review.Files) > 0 && c.review.Base != git.LastCommit
		}, c.openMerge),
		finish: kit.Action{Text: "Finish…", KeyName: "Shift+F", Keys: kit.AnyOf(key.ModShift, "F"), When: c.canFinish, Run: c.runFinish},
	}
}

// finishCommand is another feature's, which the window may lack.
const finishCommand = "finish"

func (c *View) canFinish() bool {
	agent := c.w.Snapshot().Panel(c.agent)
	return agent != nil && agent.Worktree != "" && c.review.Checkout != "" && c.w.Commands().ByID[finishCommand] != nil
}

// runFinish gives the command the agent's panel to act on. Host.Run would give it this one.
func (c *View) runFinish(gtx layout.Context) {
	c.w.User().View.Focus(c.agent)
	c.w.Reread()
	if command := c.w.Commands().Get(finishCommand); command.Available() {
		command.Run(gtx)
	}
}

func (c *View) headingControls(file, hunk int) []diffview.Control {
	control := func(text, does string, a *kit.Action, run func()) diffview.Control {
		return diffview.Control{Text: text, Does: does, Key: a.KeyName, Run: shell.Act(run)}
	}
	shown := c.review.Files[file]
	if hunk >= 0 {
		return []diffview.Control{
			control("More", "Show more of this file", &c.widen, func() { c.addContext(file) }),
			control("Discard", "Discard this hunk", &c.discardHunk, func() { c.discard(file, hunk) }),
		}
	}
	list := []diffview.Control{control("Discard", "Discard this file's changes", &c.discardFile, func() { c.discard(file, -1) })}
	line := 0
	if len(shown.Hunks) > 0 {
		line, _ = shown.Hunks[0].NewLines()
	}
	if shown.Change != diff.Deleted && (api.IsMarkdown(shown.Path) || api.IsImage(shown.Path)) {
		list = append(list, control("Read", "Open in the reader", &c.open, func() { c.openReader(file, line) }))
	}
	if shown.Change != diff.Deleted && !shown.Binary {
		list = append(list, control("Open", "Open in your editor", &c.edit, func() { c.openEditor(file, line) }))
	}
	viewed := control("Viewed", "Fold this file until it changes", &c.view, func() { c.toggleViewed(file) })
	if viewed.On = c.isViewed(shown); !viewed.On {
		viewed.Text = "☐ Viewed"
	}
	return append(list, viewed)
}
