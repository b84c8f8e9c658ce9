package ui

import (
	"gioui.org/layout"

	"quay/panels"
	"quay/ui/kit"
)

// typedFeature says which agent opened a shell, and what became of its command.
func typedFeature(w *Window) feature {
	overdue := func() bool { return w.focusedPanel() != nil && w.focusedPanel().Typed.Stage == panels.TypedOverdue }
	return feature{
		describe: func(p *panels.Panel, look *panelLook) {
			switch {
			case p.Typed.By == "":
			case p.Typed.Command == "":
				look.facts = append(look.facts, "opened by "+p.Typed.By)
			default:
				look.facts = append(look.facts, "typed by "+p.Typed.By)
			}
			if p.Typed.Stage != panels.TypedSettled {
				look.color, look.subject = w.kit.Accent, "Not run"
			}
		},
		commands: []command{
			{id: "type_command", title: "Type the agent's command now", when: overdue, ofPanel: true, run: act(func() { w.workspace.TypeCommandNow(w.focusedPanel().ID) })},
			{id: "drop_command", title: "Drop the agent's command", when: overdue, ofPanel: true, run: act(func() { w.workspace.DropTypedCommand(w.focusedPanel().ID) })},
		},
	}
}

// typedBar is the state of the strip under a shell that holds an agent's command.
type typedBar struct{ typeNow, drop kit.Button }

func (w *Window) typedWidget(bar *typedBar, typed panels.Typed) layout.Widget {
	k := w.kit
	line := func(text string) layout.Widget {
		return kit.Row(6, kit.Fit(k.Mark(kit.MarkPrompt, k.Accent)), kit.Grow(k.Label(text).Lines(2).Layout))
	}
	// Until it is overdue the strip keeps one text, and so one height: a shell that is resized redraws its line.
	if typed.Stage != panels.TypedOverdue {
		return w.strip(k.Surface, k.Border, line(typed.By+" typed this command. It runs only if you press Return here."))
	}
	return w.strip(k.Surface, k.Border, kit.Column(8,
		line(typed.By+" has a command to type once this shell shows its prompt:"),
		k.Label(typed.Command).Mono().Muted().Lines(3).Layout,
		besideOrAbove(kit.Nothing, kit.Flow(8, w.textButton(&bar.drop, "Drop", "drop_command", plainButton), w.textButton(&bar.typeNow, "Type it now", "type_command", plainButton))),
	))
}
