package terminal

import (
	"cmp"
	"slices"

	"gioui.org/layout"

	"quay/agents"
	"quay/term"
	"quay/ui/kit"
	"quay/ui/shell"
)

// openMenu is the right click, on a link or on none. It is short enough to need no scrolling, and ends in the way to the rest.
func (b *terminalBody) openMenu(link *term.Link, dir string) {
	w := b.w
	w.Reread() // The click may just have given this pane the keyboard.
	p := w.FocusedPanel()
	if p == nil || p.ID != b.panel {
		return
	}
	var choices []shell.Choice
	if link != nil {
		// The target is shown because a program can give any text any target.
		target, what := cmp.Or(link.URL, link.Path), "link"
		if link.URL == "" {
			what = "path"
		}
		choices = []shell.Choice{
			{Entry: kit.Entry{Title: "Open " + what, Detail: target}, Run: shell.Act(func() { b.openLink(*link, dir) })},
			{Entry: kit.Entry{Title: "Copy " + what}, Run: func(gtx layout.Context) { kit.CopyText(gtx, target) }},
		}
	}
	hidden := map[string]bool{"copy": !b.view.Terminal.HasSelection(), "select_last_command": p.Kind != agents.Shell}
	for _, id := range []string{"copy", "paste", "select_all", "select_last_command", "find", "split_right", "split_down", "zoom", "clear_history", "panel_menu"} {
		choices = slices.Concat(choices, shell.CommandChoices(w, func(c *shell.Command) bool { return c.ID == id && !hidden[id] }))
	}
	w.OpenMenu(p.Name, choices)
}
