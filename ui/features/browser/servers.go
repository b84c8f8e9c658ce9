package browser

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

func portAddress(port int) string { return fmt.Sprintf("http://localhost:%d/", port) }

// describePorts adds a terminal's ports to its row, after the kind.
func describePorts(w shell.Host, p *api.Panel, look *shell.PanelLook) {
	const most = 4 // The palette has them all.
	for i, port := range p.Ports[:min(len(p.Ports), most)] {
		look.Facts = slices.Insert(look.Facts, min(1+i, len(look.Facts)), shell.Fact{
			Text: fmt.Sprint(":", port), Color: w.Kit().Accent, Joined: i > 0, Tip: fmt.Sprint("Open localhost:", port),
			Run: shell.Act(func() {
				w.User().View.ShowProject(p.Project)
				w.Reread()
				w.OpenURL(portAddress(port))
			}),
		})
	}
}

// serverName says whose server a browser shows, or is empty.
func serverName(snapshot *api.Snapshot, page *api.Panel) string {
	server := snapshot.ServerOf(page)
	if server == nil {
		return ""
	}
	switch task := snapshot.TaskBehind(server); {
	case task != nil:
		return task.Name
	case server.Worktree != "":
		return filepath.Base(server.Worktree)
	}
	return server.Name
}

// serverChoices are the palette's rows for the project's ports.
func serverChoices(w shell.Host) (choices []shell.Choice) {
	for _, p := range w.Project().Panels {
		for _, port := range p.Ports {
			entry := kit.Entry{Title: fmt.Sprint("Open localhost:", port), Detail: "server of " + p.Name}
			choices = append(choices, shell.Choice{Entry: entry, Run: shell.Act(func() { w.OpenURL(portAddress(port)) })})
		}
	}
	return choices
}

// runProject starts the run command in the focused panel's checkout, after asking for it the first time.
func runProject(w shell.Host) {
	d := &runDialog{w: w, project: w.Project().ID, dir: w.Project().ID}
	if p := w.FocusedPanel(); p != nil {
		d.dir = cmp.Or(w.Snapshot().ServerOf(p), p).Dir
	}
	servers, command := w.User().DevServers, ""
	w.CloseView()
	w.DoThenOpen("Starting the run command", func() error {
		if command = servers.Command(d.project); command == "" {
			return nil
		}
		return servers.Run(d.dir)
	}, func() {
		if command == "" {
			d.command.Mono = true
			d.modal = kit.Modal{Title: "How is this project run?", Confirm: "Save and run", Focus: d.command.Tag()}
			w.OpenDialog(d)
		}
	})
}

type runDialog struct {
	w            shell.Host
	modal        kit.Modal
	project, dir string
	command      kit.Field
}

func (d *runDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	body := kit.Column(10,
		k.Field(&d.command, "npm run dev"),
		k.Label("It starts in the checkout of the panel that you are in. In a worktree, $QUAY_PORT is a port of its own. You can change the command in Workspace Settings.").Small().Muted().Wrap().Layout,
	)
	if w.Form(gtx, d, &d.modal, body) {
		servers, command := w.User().DevServers, kit.Trimmed(&d.command)
		w.Submit(d, &d.modal, func() error {
			if command == "" {
				return errors.New("Type the command that starts the project's server.")
			}
			if err := servers.SetCommand(d.project, command); err != nil {
				return err
			}
			return servers.Run(d.dir)
		})
	}
}
