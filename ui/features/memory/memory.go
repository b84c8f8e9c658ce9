// Package memory searches and edits the cards that agents have saved.
package memory

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/memory"
	"quay/panels/api"
	"quay/ui/fonts"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

// The list has this many of the latest cards, or of a search's hits.
const memoryLatest, memoryHits = 200, 30

// memoryView is a search field and its list on the left, and the selected card on the right.
type memoryView struct {
	w    shell.Host
	view shell.View

	query kit.Field
	// queries are what was typed in each project.
	queries map[string]string
	list    kit.List
	// repo names the repository that the user chose while in project, or is "" for the project's own.
	repo, project string
	repoButton    kit.Button
	listing       shell.Fetched[listingKey, listing]
	// shown is what the list was last laid out for, and selected its chosen thread.
	shown    listingKey
	selected string
	// asked is an action on the card that waits for the list to catch up with what was typed before it.
	asked func(layout.Context)

	// keys work while the search field has the keyboard.
	keys []*kit.Action

	// everywhere has a question search all projects.
	everywhere kit.Checkbox
	// file, if set, narrows the list to the sessions that touched it, until a question is typed.
	file  string
	offer historyOffer
	card  cardPane
	count shell.Fetched[listingKey, memory.Repo]
}

type listingKey struct {
	project, repo, query, file string
	everywhere                 bool
	revision                   int64
}

type listing struct {
	repo memory.Repo
	rows []hitRow
}

type hitRow struct {
	memory.Hit
	titleMask, excerptMask string
}

func newMemoryView(w shell.Host) *memoryView {
	v := &memoryView{w: w, card: cardPane{w: w, talk: talkPane{w: w}}, offer: historyOffer{w: w}, project: w.Project().ID, queries: map[string]string{}}
	v.view = shell.View{Title: "Memory", Icon: icons.AVLibraryBooks, Command: "memory", Badge: v.badge, Focus: v.query.Focus, Content: v.layout}
	v.view.Left = func() { v.offer.asking++ }
	ask := func(run func(layout.Context)) func(layout.Context) { return shell.Act(func() { v.asked = run }) }
	v.keys = []*kit.Action{
		{Keys: kit.AnyOf(0, key.NameF2), Run: ask(shell.Act(v.card.edit))},
		{Keys: kit.AnyOf(key.ModShortcut|key.ModShift, "C"), Run: ask(v.card.copy)},
		{Keys: kit.AnyOf(key.ModShortcut, "D"), Run: ask(shell.Act(v.card.delete))},
		{Keys: kit.AnyOf(key.ModShortcut, "O"), Run: ask(shell.Act(v.card.talk.resume))},
		{Keys: kit.AnyOf(key.ModShortcut, "T"), Run: shell.Act(v.card.talk.toggle)},
		{Keys: kit.AnyOf(key.ModShortcut, "G"), Run: shell.Act(v.toggleEverywhere)},
		{Keys: kit.AnyOf(key.ModShortcut, "I"), Run: shell.Act(v.offer.addOrStop)},
		{Keys: kit.AnyOf(key.ModShortcut, "R"), Run: shell.Act(v.chooseRepo)},
		{Keys: kit.AnyOf(key.ModShortcut, "["), Run: shell.Act(func() { v.card.step(1) })},
		{Keys: kit.AnyOf(key.ModShortcut, "]"), Run: shell.Act(func() { v.card.step(-1) })},
	}
	return v
}

func Feature(w shell.Host) shell.Feature {
	v := newMemoryView(w)
	showing := func() bool { return w.View() == &v.view }
	hasCard := func() bool { return showing() && v.card.ready }
	hasTalk := func() bool { return hasCard() && v.card.talk.exists() }
	return shell.Feature{View: &v.view, Commands: []shell.Command{
		{ID: "memory", Title: "Memory", Key: "Ctrl+Shift+M", When: w.HasProject, Run: func(layout.Context) {
			v.asked, v.file = nil, ""
			v.query.SetSelected(v.query.Text())
			shell.ToggleView(w, &v.view)
		}},
		{ID: "memory_continue", Title: "Continue this card", When: hasCard, Run: v.continueCard},
		{ID: "memory_resume", Title: "Resume this conversation", When: hasTalk, Run: shell.Act(v.card.talk.resume)},
		{ID: "memory_conversation", Title: "Switch between this card and its conversation", When: hasTalk, Run: shell.Act(v.card.talk.toggle)},
		{ID: "memory_everywhere", Title: "Search all projects, or this one", When: showing, Run: shell.Act(v.toggleEverywhere)},
		{ID: "memory_add_history", Title: "Add conversations held outside Quay, or stop adding", When: func() bool { return showing() && v.offer.stands() }, Run: shell.Act(v.offer.addOrStop)},
		{ID: "memory_of_file", Title: "Sessions that touched this file", Key: "Ctrl+Alt+Shift+M", When: func() bool { return shell.FocusedFile(w) != "" }, Run: shell.Act(func() {
			v.showFile(shell.FocusedFile(w))
		})},
		{ID: "memory_edit", Title: "Edit this card", When: hasCard, Run: shell.Act(v.card.edit)},
		{ID: "memory_copy", Title: "Copy this card", When: hasCard, Run: v.card.copy},
		{ID: "memory_delete", Title: "Delete this card", When: hasCard, Run: shell.Act(v.card.delete)},
		{ID: "memory_repo", Title: "Show another repo's memory", When: showing, Run: shell.Act(v.chooseRepo)},
	}}
}

func (v *memoryView) toggleEverywhere() { v.everywhere.Checked = !v.everywhere.Checked }

func (v *memoryView) showFile(path string) {
	v.followProject()
	v.asked, v.repo, v.file = nil, "", path
	v.query.SetText("")
	v.w.ShowView(&v.view)
}

func (v *memoryView) followProject() {
	if v.project != v.w.Project().ID {
		v.queries[v.project] = v.query.Text()
		v.project, v.repo, v.file, v.asked = v.w.Project().ID, "", "", nil
		v.query.SetSelected(v.queries[v.project])
	}
}

func (v *memoryView) badge() string {
	if v.w.Project().ID == "" {
		return ""
	}
	cards := v.w.User().Memory
	v.count.Fresh(v.w, listingKey{project: v.w.Project().ID, revision: cards.Revision()},
		func(key listingKey) (memory.Repo, error) { return cards.RepoOf(key.project) })
	if v.count.Value.Cards == 0 {
		return ""
	}
	return strconv.Itoa(v.count.Value.Cards)
}

// read runs off the frame loop.
func (v *memoryView) read(key listingKey) (listing, error) {
	var found api.Found
	var err error
	if cards := v.w.User().Memory; key.file != "" {
		found, err = cards.Touching(key.project, key.file)
	} else {
		found, err = cards.Browse(key.project, memory.Query{Repo: key.repo, Text: key.query, Limit: memoryHits, Typing: true, Everywhere: key.everywhere}, memoryLatest)
	}
	result := listing{repo: found.Repo}
	for _, hit := range found.Hits {
		result.rows = append(result.rows, hitRow{hit, maskOf(hit.Title, hit.TitleMarks), maskOf(hit.Excerpt, hit.ExcerptMarks)})
	}
	return result, err
}

func maskOf(text string, marks []memory.Span) string {
	if len(marks) == 0 {
		return ""
	}
	return fonts.Mask(text, func(at int) bool {
		return slices.ContainsFunc(marks, func(mark memory.Span) bool { return mark.Start <= at && at < mark.End })
	})
}

func (v *memoryView) update(gtx layout.Context) {
	w, field := v.w, v.query.Tag()
	v.followProject()
	v.everywhere.Changed(gtx)
	v.offer.update(gtx)
	rows := v.listing.Value.rows
	if v.shown != v.listing.Key {
		// A card that an agent saves must not move the selection from under the user.
		sameQuestion := v.shown
		sameQuestion.revision, v.shown = v.listing.Key.revision, v.listing.Key
		if sameQuestion != v.shown {
			v.list.Select(0)
		} else if at := slices.IndexFunc(rows, func(row hitRow) bool { return row.SessionID == v.selected }); at >= 0 && at != v.list.Selected {
			v.list.Select(at)
		}
	}
	v.list.Navigate(gtx, field, len(rows))
	v.list.Clicked(gtx)
	scroll, _ := v.card.body()
	scroll.Page(gtx)
	kit.TakeActions(gtx, field, v.keys...)
	if submitted, clicked := v.query.Submitted(gtx), v.card.continueButton.Clicked(gtx); submitted || clicked {
		v.asked = v.continueCard
	}
	if v.repoButton.Clicked(gtx) {
		v.chooseRepo()
	}

	query := strings.TrimLeft(v.query.Text(), " ")
	if query != "" || v.repo != "" {
		v.file = ""
	}
	fresh := v.listing.Fresh(w, listingKey{v.project, v.repo, query, v.file, v.everywhere.Checked && query != "", w.User().Memory.Revision()}, v.read)
	var hit memory.Hit
	if len(rows) > 0 {
		hit = rows[min(v.list.Selected, len(rows)-1)].Hit
	}
	v.selected = hit.SessionID
	v.card.update(gtx, hit)
	if v.asked != nil && fresh && (v.card.ready || v.selected == "" || v.card.history.Err != nil) {
		if v.card.ready {
			v.asked(gtx)
		}
		v.asked = nil
	}
}

// continueCard offers to start an agent with the shown version, in the worktree of the card's session if that
// is still there, and else in the card's repository if that has a folder.
func (v *memoryView) continueCard(gtx layout.Context) {
	card, root := v.card.shown, cmp.Or(v.listing.Value.repo.Path, v.project)
	everywhere := v.listing.Key.everywhere
	prompt, title := card.Handover(gtx.Now), "Continue this card"
	shell.FetchThen(v.w, "Finding the card's folder", func() (string, error) {
		cards := v.w.User().Memory
		if everywhere {
			found, err := cards.Browse(root, memory.Query{Repo: card.Repo}, 0)
			if err != nil {
				return "", err
			}
			root = cmp.Or(found.Repo.Path, root)
		}
		return cards.ContinueIn(root, card), nil
	}, func(dir string) {
		if dir == card.Worktree {
			title += " in the worktree " + filepath.Base(dir)
		} else if card.Worktree != "" {
			title += " in the main checkout: its worktree is gone"
		}
		launcher.OpenWithPrompt(v.w, title, root, dir, card.Agent, prompt)
	})
}

func (v *memoryView) chooseRepo() {
	shell.FetchThen(v.w, "Listing the repositories", v.w.User().Memory.Repos, func(repos []memory.Repo) {
		choices := []shell.Choice{{Entry: kit.Entry{Title: "This project"}, Run: func(layout.Context) { v.repo = "" }}}
		for _, repo := range repos {
			entry := kit.Entry{Title: repo.Name, Detail: repo.Path, Hint: kit.Counted(repo.Cards, "card")}
			choices = append(choices, shell.Choice{Entry: entry, Run: func(layout.Context) { v.repo = repo.Name }})
		}
		v.w.OpenMenu("Show the memory of…", choices)
	})
}

func (v *memoryView) layout(gtx layout.Context) layout.Dimensions {
	v.update(gtx)
	k, size := v.w.Kit(), gtx.Constraints.Max
	side := min(gtx.Dp(440), size.X*2/5)
	search := kit.Column(6, k.Field(&v.query, "Ask in plain words"), v.summary(),
		k.Checkbox(&v.everywhere, "Search all projects ("+kit.ShortcutWith("G")+")"), kit.If(v.offer.stands(), v.offer.widget()), k.Problem(v.listing.Err))
	rows := v.listing.Value.rows
	list := k.List(&v.list, len(rows), func(i int) layout.Widget { return v.row(gtx, rows[i]) })
	kit.Within(gtx, image.Rect(0, 0, side, size.Y), kit.Stack(0,
		kit.Fit(kit.Inset(layout.Inset{Top: 12, Left: 12, Right: 12, Bottom: 4}, search)), kit.Grow(kit.Pad(6, 0, list))))
	kit.Fill(gtx, image.Rect(side, 0, side+kit.Hairline(gtx), size.Y), k.Border)

	right := v.card.layout
	switch {
	case v.listing.Err != nil:
		right = kit.Nothing
	case !v.listing.Known:
		right = kit.Align(layout.Center, k.Waiting("Reading the cards"))
	case v.listing.Key.file != "" && len(rows) == 0:
		right = k.Empty("No session touched this file", "Memory knows the files that agents changed with their edit tools, and those that cards name.")
	case v.listing.Value.repo.Cards == 0 && !v.listing.Key.everywhere:
		right = k.Empty("No cards yet", "Start an agent and work as usual. It writes cards as it works things out, and Quay saves one when its session ends. The next agent starts out knowing them.")
	case len(rows) == 0:
		right = k.Empty("Nothing matched", "Search finds words, identifiers, paths and error text. Try other words.")
	}
	kit.Within(gtx, image.Rect(side+kit.Hairline(gtx), 0, size.X, size.Y), right)
	return layout.Dimensions{Size: size}
}

// summary says what the list holds, beside the choice of repository.
func (v *memoryView) summary() layout.Widget {
	k, shown := v.w.Kit(), v.listing.Value
	text, tint := "Best matches first", k.Muted
	switch progress, indexing := v.w.User().Memory.Indexing(); {
	case indexing:
		text, tint = progress.String(), k.Warning
	case v.listing.Key.file != "":
		text = kit.Counted(len(shown.rows), "session") + " touched " + filepath.Base(v.listing.Key.file)
	case len(shown.rows) == 0:
		text = ""
	case v.listing.Key.query == "" && len(shown.rows) < shown.repo.Cards:
		text = fmt.Sprintf("The latest %d of %s", len(shown.rows), kit.Counted(shown.repo.Cards, "card"))
	case v.listing.Key.query == "":
		text = kit.Counted(shown.repo.Cards, "card") + ", latest first"
	}
	repo := kit.Row(0, kit.Fit(kit.NoWiderThan(110, k.Label(cmp.Or(shown.repo.Name, "All projects")).Small().Muted().Layout)), kit.Fit(k.Icon(icons.NavigationArrowDropDown, k.Muted)))
	return kit.Row(8, kit.Grow(kit.Pad(2, 0, k.Label(text).Small().In(tint).Layout)),
		kit.Fit(k.Tip(&v.repoButton, "Show another repo's memory", kit.ShortcutWith("R"), v.repoButton.Area(kit.Pad(0, 3, repo)))))
}

func (v *memoryView) row(gtx layout.Context, row hitRow) layout.Widget {
	k := v.w.Kit()
	place := strings.Trim(row.Repo+" · "+row.Place(gtx.Now), " ·")
	return kit.Pad(8, 7, kit.Column(2,
		kit.Row(8, kit.Grow(k.Label(row.Title).Lit(row.titleMask).Layout), kit.Fit(k.Label(memory.Age(row.SavedAt, gtx.Now)).Small().In(k.Faint).Layout)),
		kit.If(row.Excerpt != row.Title, k.Label(row.Excerpt).Small().Muted().Lit(row.excerptMask).Lines(3).Layout),
		kit.If(place != "", k.Label(place).Small().In(k.Faint).Layout),
	))
}
