// Package changes shows a checkout's diff in a pane beside its agent, lands the work, and undoes a turn.
package changes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Changes is the feature.
type Changes struct {
	w shell.Host
	// views are by checkout. One outlives its panel, so that the user comes back to their place.
	views map[string]*View
}

// New returns one that has shown nothing yet.
func New(w shell.Host) *Changes { return &Changes{w: w, views: map[string]*View{}} }

// Feature is what it adds to the window.
func (c *Changes) Feature() shell.Feature {
	w := c.w
	hasAgent := func() bool { return c.focusedAgent() != nil }
	commands := []shell.Command{
		{ID: "changes", Title: "Changes", Key: "Ctrl+Shift+G", When: w.HasProject, OfPanel: true, Foremost: true, Run: shell.Act(c.toggle)},
		{ID: "undo_turn", Title: "Undo this agent's last turn…", Key: "Ctrl+Alt+Shift+Z", When: hasAgent, OfPanel: true, Foremost: true, Run: shell.Act(func() { c.undo(false) })},
		{ID: "redo_turn", Title: "Redo the turn that was undone…", When: hasAgent, OfPanel: true, Run: shell.Act(func() { c.undo(true) })},
	}
	for i, named := range new(View).commands() {
		action := func() *kit.Action { return c.focused().commands()[i].action }
		commands = append(commands, shell.Command{
			ID: named.id, Title: "Changes: " + named.title, OfPanel: true,
			When: func() bool { return c.focused() != nil && action().Available() }, Run: func(gtx layout.Context) { action().Run(gtx) },
		})
	}
	kind := shell.PanelKind{Kind: api.ChangesKind, NewBody: c.newBody, Describe: func(p *api.Panel, look *shell.PanelLook) {
		look.Mark, look.Now, look.NowColor, look.Facts = kit.MarkChanges, "", w.Kit().Muted, []shell.Fact{{Text: "Changes of " + subjectName(w, p.Project, p.Checkout, p.Opener)}}
	}}
	return shell.Feature{Commands: commands, Kinds: []shell.PanelKind{kind}}
}

func (c *Changes) focused() *View {
	view, _ := c.w.FocusedBody().(*View)
	return view
}

// focusedAgent is the focused panel, or the agent that it sits beside.
func (c *Changes) focusedAgent() *api.Panel {
	p := shell.FocusedTask(c.w)
	if p == nil || !p.IsAgent() {
		return nil
	}
	return p
}

func (c *Changes) undo(redo bool) {
	request, done := api.UndoRequest{Panel: c.focusedAgent().ID, Redo: redo}, c.refreshAll
	if view := c.focused(); view != nil && !redo {
		request.Turn = view.scope.Turn
	}
	openUndo(c.w, request, done)
}

func (c *Changes) refreshAll() {
	for _, view := range c.views {
		view.refresh()
	}
}

func (c *Changes) newBody(panel string) shell.PaneBody {
	p := c.w.Snapshot().Panel(panel)
	view := c.views[p.Checkout]
	if view == nil || view.panel != panel && c.w.Snapshot().Panel(view.panel) != nil {
		view = newView(c, p)
		c.views[p.Checkout] = view
	}
	view.enter(p)
	return view
}

func (c *Changes) toggle() {
	p := c.w.FocusedPanel()
	if p == nil {
		p = c.w.Snapshot().Focused()
	} else if view := c.focused(); view != nil && c.w.View() == nil {
		view.close()
		return
	}
	if p == nil {
		c.Open(c.w.Project().ID)
		return
	}
	agent := p
	if !p.IsAgent() {
		agent = c.agentIn(cmp.Or(p.Checkout, p.Dir), p.Opener)
	}
	shell.ShowPanel(c.w, p.ID)
	c.open(cmp.Or(p.Checkout, p.Dir), agent)
}

// Open shows the changes of a checkout, beside an agent that works there if there is one.
func (c *Changes) Open(dir string) {
	agent := c.agentIn(dir, "")
	if c.w.CloseView(); agent != nil {
		c.w.User().View.Focus(agent.ID)
	}
	c.open(dir, agent)
}

func (c *Changes) open(dir string, agent *api.Panel) {
	w, id := c.w, ""
	if agent != nil {
		id = agent.ID
	}
	w.DoThenType("Opening the changes", func() error {
		_, err := w.User().Reviews.Show(dir, id)
		return err
	}, w.Report)
}

// agentIn is the preferred one of a checkout's agents, or else the first, or nil.
func (c *Changes) agentIn(checkout, preferred string) *api.Panel {
	here := agentsIn(c.w.Project(), checkout)
	if len(here) == 0 {
		return nil
	}
	return here[max(0, slices.IndexFunc(here, func(p *api.Panel) bool { return p.ID == preferred }))]
}

func agentsIn(project *api.Project, checkout string) []*api.Panel {
	return api.Filter(project.Panels, func(p *api.Panel) bool { return p.IsAgent() && p.Checkout == checkout })
}

// subjectName is what the user knows a checkout by: its order, its agents or its folder.
func subjectName(w shell.Host, projectID, checkout, agent string) string {
	project := w.ProjectByID(projectID)
	if o, found := project.Orders.At(checkout); found {
		return o.ID + " " + o.Title
	}
	here := agentsIn(project, checkout)
	if len(here) == 0 {
		return filepath.Base(checkout)
	}
	name := here[max(0, slices.IndexFunc(here, func(p *api.Panel) bool { return p.ID == agent }))].Name
	if len(here) > 1 {
		return fmt.Sprintf("%s and %d more", name, len(here)-1)
	}
	return name
}
