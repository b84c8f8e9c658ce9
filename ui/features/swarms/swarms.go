// Package swarms starts and edits teams of agents.
package swarms

import (
	"errors"
	"fmt"

	"gioui.org/layout"

	"quay/agents/swarm"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

func Feature(w shell.Host) shell.Feature {
	return shell.Feature{Commands: []shell.Command{
		{ID: "swarm", Title: "Start a swarm…", Key: "Ctrl+Shift+S", When: w.HasProject, Run: shell.Act(func() { (&swarmDialog{w: w, project: w.Project().ID}).open("review") })},
		{ID: "new_swarm", Title: "New swarm…", When: w.HasProject, Run: shell.Act(func() { (&swarmDialog{w: w, project: w.Project().ID}).edit(newSwarm(w.User().CLIs.Catalog())) })},
	}}
}

// swarmDialog starts a swarm on a goal. It is also the way to the editor, and keeps the goal meanwhile.
type swarmDialog struct {
	w       shell.Host
	modal   kit.Modal
	swarms  []api.SavedSwarm
	project string

	choice         kit.Choice
	goal           kit.Field
	change, create kit.Button
}

// read finds none only on a host, since some come with Quay.
func (d *swarmDialog) read() ([]api.SavedSwarm, error) {
	if swarms := d.w.User().Swarms.List(); len(swarms) > 0 {
		return swarms, nil
	}
	return nil, errors.New("The swarms could not be read. The project's host may be offline.")
}

// open reads the swarms again, and shows the dialog with the named one chosen.
func (d *swarmDialog) open(name string) {
	w, k := d.w, d.w.Kit()
	go w.User().CLIs.Search()
	shell.FetchThen(w, "Reading the swarms", d.read, func(swarms []api.SavedSwarm) {
		d.swarms, d.choice, d.goal.Rows = swarms, kit.Choice{}, 4
		for i, s := range swarms {
			if d.choice.Options = append(d.choice.Options, kit.Option{Text: s.Name, Dim: s.Problem != ""}); s.Name == name {
				d.choice.Index = i
			}
		}
		d.modal = kit.Modal{Title: "Start a swarm", Confirm: "Start", Width: 660, Focus: d.goal.Tag()}
		d.modal.Footer = kit.Flow(8, k.Button(&d.change, "Edit…"), k.Button(&d.create, "New…"))
		w.OpenDialog(d)
	})
}

func (d *swarmDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if d.choice.Changed(gtx) {
		d.modal.Err = nil
	}
	chosen := d.swarms[d.choice.Index]
	if d.change.Clicked(gtx) && chosen.Problem == "" {
		d.edit(chosen)
	}
	if d.create.Clicked(gtx) {
		d.edit(newSwarm(w.User().CLIs.Catalog()))
	}
	about := []layout.Widget{k.Choice(&d.choice), kit.If(chosen.Problem != "", k.Problem(errors.New(chosen.Problem))), kit.If(chosen.Description != "", k.Label(chosen.Description).Muted().Wrap().Layout)}
	for _, agent := range chosen.Agents {
		about = append(about, d.member(agent))
	}
	body := kit.Column(14, k.Labelled("Goal", k.Field(&d.goal, "What the team should achieve")), k.Labelled("Team", kit.Column(8, about...)))
	if w.Form(gtx, d, &d.modal, body) {
		launch := api.SwarmLaunch{Name: chosen.Name, Goal: d.goal.Text(), Dir: d.project, Focus: true}
		w.CloseView()
		w.Submit(d, &d.modal, func() error {
			_, err := w.User().Swarms.Start(launch)
			return err
		})
	}
}

func (d *swarmDialog) member(agent swarm.Agent) layout.Widget {
	k := d.w.Kit()
	cli, err := d.w.User().CLIs.Catalog().Lookup(agent.CLI)
	facts := cli.Title + " · in the checkout"
	if agent.Placement == swarm.Worktree {
		facts = cli.Title + " · in its own worktree"
	}
	if agent.Flags != "" {
		facts += " · " + agent.Flags
	}
	mark, detail := k.Mark(kit.MarkRing, k.Muted), k.Label(agent.Role).Small().In(k.Faint).Lines(1)
	if err == nil && launcher.Missing(d.w, cli) {
		err = fmt.Errorf("%s was not found. %s Or choose Edit, and give %s another CLI.", cli.Title, cli.Install, agent.Name)
	}
	if err != nil {
		mark, detail = k.Mark(kit.MarkTriangle, k.Warning), k.Label(kit.Sentence(err)).Small().In(k.Warning).Wrap()
	}
	return kit.Wide(k.Boxed(kit.Box{Fill: k.Surface, Edge: k.Border, Radius: 6}, kit.Pad(8, 6, kit.Column(1,
		kit.Row(6, kit.Fit(mark), kit.Fit(k.Label(agent.Name).Bold().Layout), kit.Grow(k.Label(facts).Small().Muted().Layout)),
		kit.Inset(layout.Inset{Left: kit.IconSize + 6}, detail.Layout)))))
}
