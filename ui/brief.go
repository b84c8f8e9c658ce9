package ui

import (
	"errors"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels"
	"quay/ui/kit"
)

const briefRows = 7

// openBrief opens the New Terminal dialog with an editable brief on top: one that an agent proposed, or a
// Next item's. It is filled in from base, whose Kind may be empty. start is called off the frame loop.
func (w *Window) openBrief(title string, base panels.Spec, start func(panels.Spec) error) *newTerminalDialog {
	// The agents that are installed and the one that was asked for; with neither, all of them.
	offered := slices.DeleteFunc(w.workspace.Catalog(), func(cli agents.CLI) bool { return !cli.IsAgent() })
	usable := slices.DeleteFunc(slices.Clone(offered), func(cli agents.CLI) bool {
		return cli.Kind != base.Kind && !slices.ContainsFunc(startable(w.snapshot.CLIs), func(found panels.FoundCLI) bool { return found.Kind == cli.Kind })
	})
	if len(usable) > 0 {
		offered = usable
	}
	d := w.openTerminalDialog(w.project.ID, offered)
	d.base, d.brief = base, &kit.Field{Rows: briefRows}
	d.brief.SetText(base.Prompt)
	d.modal.Title, d.modal.Focus = title, d.brief.Tag()
	d.cli.Index = max(0, slices.IndexFunc(offered, func(cli agents.CLI) bool { return cli.Kind == base.Kind }))
	d.offerModels()
	for _, option := range d.options {
		if worktree, ok := option.(*worktreeOption); ok {
			worktree.check.Checked = base.Worktree
		}
	}
	d.start = func(spec panels.Spec) error {
		if strings.TrimSpace(spec.Prompt) == "" {
			return errors.New("The brief is empty. Say what the agent should do.")
		}
		spec.Focus = true
		return start(spec)
	}
	return d
}

// briefControl is nil in a dialog that has no brief.
func (d *newTerminalDialog) briefControl(gtx layout.Context) layout.Widget {
	if d.brief == nil {
		return nil
	}
	// Take this frame's keys first, so that what is derived from the text is never behind it.
	d.brief.Changed(gtx)
	return d.w.kit.Labelled(lengthCaption("Brief", d.brief.Text(), briefRows), d.w.kit.Field(d.brief, "What the agent starts from"))
}

// lengthCaption gives the size of a text that may not all be in view, so that none of it is confirmed unread.
func lengthCaption(caption, text string, rows int) string {
	const roughColumns = 70
	if lines := strings.Count(text, "\n") + 1; lines+len(text)/roughColumns > rows {
		return caption + " · " + counted(lines, "line") + ", " + counted(len(strings.Fields(text)), "word")
	}
	return caption
}
