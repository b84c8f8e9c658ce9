package launcher

import (
	"errors"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

const briefRows = 7

// OpenBrief opens the New Terminal dialog with an editable brief on top: one that an agent proposed, or a
// Next item's. It is filled in from base, whose Kind may be empty. start is called off the frame loop.
func OpenBrief(w shell.Host, title string, base api.Spec, start func(api.Spec) error) *Dialog {
	// The agents that are installed and the one that was asked for; with neither, all of them.
	offered := slices.DeleteFunc(w.User().CLIs.Catalog(), func(cli agents.CLI) bool { return !cli.IsAgent() })
	usable := slices.DeleteFunc(slices.Clone(offered), func(cli agents.CLI) bool {
		return cli.Kind != base.Kind && !slices.ContainsFunc(Startable(w.Snapshot().CLIs), func(found api.FoundCLI) bool { return found.Kind == cli.Kind })
	})
	if len(usable) > 0 {
		offered = usable
	}
	d := Open(w, w.Project().ID, offered)
	d.Base, d.brief = base, &kit.Field{Rows: briefRows}
	d.brief.SetText(base.Prompt)
	d.Modal.Title, d.Modal.Focus = title, d.brief.Tag()
	d.cli.Index = max(0, slices.IndexFunc(offered, func(cli agents.CLI) bool { return cli.Kind == base.Kind }))
	d.offerModels()
	d.worktree.check.Checked = base.Worktree
	d.start = func(spec api.Spec) error {
		if strings.TrimSpace(spec.Prompt) == "" {
			return errors.New("The brief is empty. Say what the agent should do.")
		}
		spec.Focus = true
		return start(spec)
	}
	return d
}

// briefControl is nil in a dialog that has no brief.
func (d *Dialog) briefControl(gtx layout.Context) layout.Widget {
	if d.brief == nil {
		return nil
	}
	// Take this frame's keys first, so that what is derived from the text is never behind it.
	d.brief.Changed(gtx)
	return d.w.Kit().Labelled(kit.LengthCaption("Brief", d.brief.Text(), briefRows), d.w.Kit().Field(d.brief, "What the agent starts from"))
}
