package swarms

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/agents/swarm"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

// newSwarm has one agent, of the catalog's first CLI.
func newSwarm(catalog agents.Catalog) api.SavedSwarm {
	return api.SavedSwarm{Swarm: swarm.Swarm{Agents: []swarm.Agent{{Name: "agent-1", CLI: catalog[0].Kind}}}}
}

// swarmEditor edits one swarm, one agent at a time.
type swarmEditor struct {
	parent *swarmDialog
	modal  kit.Modal
	saved  api.SavedSwarm
	clis   agents.Catalog

	name, description   kit.Field
	arrangement, member kit.Choice
	members             []*memberEditor
	add, remove, delete kit.Button
}

type memberEditor struct {
	name, flags, role kit.Field
	cli               kit.Choice
	apart             kit.Checkbox
}

func (d *swarmDialog) edit(saved api.SavedSwarm) {
	e := &swarmEditor{parent: d, saved: saved}
	e.clis = slices.DeleteFunc(slices.Clone(d.w.User().CLIs.Catalog()), func(cli agents.CLI) bool { return !cli.IsAgent() })
	e.modal = kit.Modal{Title: "Edit a swarm", Confirm: "Save", Width: 720, Focus: e.name.Tag()}
	if saved.Name == "" {
		e.modal.Title = "New swarm"
	} else if saved.File != "" {
		e.modal.Footer = d.w.Kit().Button(&e.delete, "Delete…")
	}
	e.name.SetText(saved.Name)
	e.description.SetText(saved.Description)
	e.arrangement = kit.Choice{Options: kit.Options("Columns", "Rows", "Grid", "Lead on the left"), Index: max(0, slices.Index(swarm.Layouts, saved.Layout))}
	for _, agent := range saved.Agents {
		if !slices.ContainsFunc(e.clis, func(cli agents.CLI) bool { return cli.Kind == agent.CLI }) {
			e.clis = append(e.clis, agents.CLI{Kind: agent.CLI, Title: string(agent.CLI)})
		}
	}
	for _, agent := range saved.Agents {
		e.addMember(agent)
	}
	d.w.OpenDialog(e)
}

func (e *swarmEditor) addMember(agent swarm.Agent) {
	m := &memberEditor{}
	m.role.Rows, m.flags.Mono, m.apart.Checked = 6, true, agent.Placement == swarm.Worktree
	m.name.SetText(agent.Name)
	m.flags.SetText(agent.Flags)
	m.role.SetText(agent.Role)
	for i, cli := range e.clis {
		if m.cli.Options = append(m.cli.Options, kit.Option{Text: cli.Title, Dim: launcher.Missing(e.parent.w, cli)}); cli.Kind == agent.CLI {
			m.cli.Index = i
		}
	}
	e.members = append(e.members, m)
}

func (e *swarmEditor) value() swarm.Swarm {
	s := swarm.Swarm{Name: strings.TrimSpace(e.name.Text()), Description: e.description.Text(), Layout: swarm.Layouts[e.arrangement.Index]}
	for _, m := range e.members {
		agent := swarm.Agent{Name: strings.TrimSpace(m.name.Text()), CLI: e.clis[m.cli.Index].Kind, Flags: strings.TrimSpace(m.flags.Text()), Role: m.role.Text()}
		if m.apart.Checked {
			agent.Placement = swarm.Worktree
		}
		s.Agents = append(s.Agents, agent)
	}
	return s
}

func (e *swarmEditor) takeInput(gtx layout.Context) {
	w, name := e.parent.w, e.saved.Name
	if e.add.Clicked(gtx) {
		e.addMember(swarm.Agent{Name: fmt.Sprint("agent-", len(e.members)+1), CLI: e.clis[e.members[e.member.Index].cli.Index].Kind})
		e.member.Index = len(e.members) - 1
		added := &e.members[e.member.Index].name
		added.SetSelected(added.Text())
		added.Focus(gtx)
	}
	if e.remove.Clicked(gtx) && len(e.members) > 1 {
		e.members = slices.Delete(e.members, e.member.Index, e.member.Index+1)
		e.member.Index = min(e.member.Index, len(e.members)-1)
	}
	if e.delete.Clicked(gtx) {
		shell.Confirm(w, "Delete the swarm "+name+"?", e.saved.File+" is deleted for good.", "Delete", func() {
			e.finish(name, func() error { return w.User().Swarms.Delete(name) })
		})
	}
	e.member.Options = e.member.Options[:0]
	for _, m := range e.members {
		e.member.Options = append(e.member.Options, kit.Option{Text: cmp.Or(m.name.Text(), "unnamed")})
	}
	e.member.Changed(gtx)
}

func (e *swarmEditor) Layout(gtx layout.Context) {
	w, k := e.parent.w, e.parent.w.Kit()
	e.takeInput(gtx)
	m := e.members[e.member.Index]
	buttons := kit.Flow(8, kit.If(len(e.members) < swarm.MaxAgents, k.Button(&e.add, "Add")), kit.If(len(e.members) > 1, k.Button(&e.remove, "Remove")))
	body := kit.Column(12,
		kit.SideBySide(k.Labelled("Name", k.Field(&e.name, "As quay swarm takes it")), k.Labelled("Description", k.Field(&e.description, "Optional"))),
		k.Labelled("Layout", k.Choice(&e.arrangement)),
		k.Labelled("Agents", kit.Column(8, k.Choice(&e.member), buttons)),
		k.Boxed(kit.Box{Fill: k.Surface, Edge: k.Border, Radius: 6}, kit.Pad(12, 12, kit.Column(10,
			kit.SideBySide(k.Labelled("Name", k.Field(&m.name, "What its teammates call it")), k.Labelled("Custom CLI Arguments", k.Field(&m.flags, "Optional"))),
			k.Labelled(kit.LengthCaption("Role", m.role.Text(), 6), k.Field(&m.role, "What it does, whom it tells, and when it stops")),
			k.Labelled("CLI", k.Choice(&m.cli)),
			k.Checkbox(&m.apart, "Give it a worktree of its own")))),
	)
	if w.Form(gtx, e, &e.modal, body) {
		edited := e.value()
		e.finish(edited.Name, func() error { return w.User().Swarms.Save(edited, e.saved.Name) })
	}
}

// finish does the editor's work, and goes on to the list of swarms with the named one chosen.
func (e *swarmEditor) finish(name string, work func() error) {
	w := e.parent.w
	w.Submit(e, &e.modal, func() error {
		err := work()
		if err == nil {
			w.Post(func() { e.parent.open(name) })
		}
		return err
	})
}
