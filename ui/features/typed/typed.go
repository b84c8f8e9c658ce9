// Package typed shows the command that an agent typed into a shell.
package typed

import (
	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Feature says which agent opened a shell, and what became of its command.
func Feature(w shell.Host) shell.Feature {
	overdue := func() bool { return w.FocusedPanel() != nil && w.FocusedPanel().Typed.Stage == api.TypedOverdue }
	bars := map[string]*commandBar{} // by panel, for the panes on screen
	return shell.Feature{
		PaneBar: func(p *api.Panel) layout.Widget {
			if p.Typed.Stage == api.TypedSettled {
				return nil
			}
			if bars[p.ID] == nil {
				bars[p.ID] = new(commandBar)
			}
			return typedWidget(w, bars[p.ID], p.Typed)
		},
		PaneHidden: func(panel string) { delete(bars, panel) },
		Describe: func(p *api.Panel, look *shell.PanelLook) {
			switch {
			case p.Typed.By == "":
			case p.Typed.Command == "":
				look.Facts = append(look.Facts, shell.Fact{Text: "opened by " + p.Typed.By})
			default:
				look.Facts = append(look.Facts, shell.Fact{Text: "typed by " + p.Typed.By})
			}
			if p.Typed.Stage != api.TypedSettled {
				look.Color, look.Subject, look.Now, look.NowColor = w.Kit().Accent, "Not run", "Not run", w.Kit().Accent
			}
		},
		Commands: []shell.Command{
			{ID: "type_command", Title: "Type the agent's command now", When: overdue, OfPanel: true, Run: shell.Act(func() { w.User().Terminals.TypeCommandNow(w.FocusedPanel().ID) })},
			{ID: "drop_command", Title: "Drop the agent's command", When: overdue, OfPanel: true, Run: shell.Act(func() { w.User().Terminals.DropTypedCommand(w.FocusedPanel().ID) })},
		},
	}
}

// commandBar is the state of the strip under a shell that holds an agent's command.
type commandBar struct{ typeNow, drop kit.Button }

func typedWidget(w shell.Host, bar *commandBar, typed api.Typed) layout.Widget {
	k := w.Kit()
	line := func(text string) layout.Widget {
		return kit.Row(6, kit.Fit(k.Mark(kit.MarkPrompt, k.Accent)), kit.Grow(k.Label(text).Lines(2).Layout))
	}
	// Until it is overdue the strip keeps one text, and so one height: a shell that is resized redraws its line.
	if typed.Stage != api.TypedOverdue {
		return k.Strip(k.Surface, k.Border, line(typed.By+" typed this command. It runs only if you press Return here."))
	}
	return k.Strip(k.Surface, k.Border, kit.Column(8,
		line(typed.By+" has a command to type once this shell shows its prompt:"),
		k.Label(typed.Command).Mono().Muted().Lines(3).Layout,
		kit.BesideOrAbove(kit.Nothing, kit.Flow(8, shell.TextButton(w, &bar.drop, "Drop", "drop_command", kit.PlainButton), shell.TextButton(w, &bar.typeNow, "Type it now", "type_command", kit.PlainButton))),
	))
}
