package taskform

import (
	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/kit"
)

// options are the choices behind More. They are about the first agent's CLI.
type options struct {
	shown       bool
	name, flags kit.Field
	model       kit.Choice
	skip        kit.Checkbox
}

func (o *options) apply(spec *api.Spec, cli agents.CLI) {
	spec.Name, spec.Flags, spec.SkipPermissions = kit.Trimmed(&o.name), kit.Trimmed(&o.flags), o.skip.Checked && cli.SkipFlag != ""
	if i := o.model.Index - 1; i >= 0 && i < len(cli.Models) {
		spec.Model = cli.Models[i].ID
	}
}

func (f *Form) toggleOptions(gtx layout.Context) {
	f.menu = nil
	if f.options.shown = !f.options.shown; f.options.shown {
		f.options.name.Focus(gtx)
	} else {
		f.box.field.Focus(gtx)
	}
}

// optionsTitle does not let a choice that is folded away go unseen.
func (f *Form) optionsTitle() string {
	switch spec := f.Task().Spec; {
	case f.options.shown:
		return "Less"
	case spec.SkipPermissions:
		return "More: skips permissions"
	case spec.Model != "" || spec.Flags != "":
		return "More: changed"
	}
	return "More"
}

func (f *Form) layoutOptions() layout.Widget {
	o, k, cli := &f.options, f.w.Kit(), f.cli(f.task.Spec.Kind)
	if !o.shown || f.menu != nil {
		return nil
	}
	o.model.Options = kit.Options("Default")
	for _, model := range cli.Models {
		o.model.Options = append(o.model.Options, kit.Option{Text: model.Title})
	}
	// Laid out after the controls have taken this frame's input, so it is never a key behind.
	preview := func(gtx layout.Context) layout.Dimensions {
		spec := f.Task().Spec
		spec.Prompt, spec.Dir = "", f.project
		return k.Labelled("Command line, before the task's text", k.Code(f.w.User().CLIs.Preview(spec, f.project)))(gtx)
	}
	return kit.Column(12,
		kit.SideBySide(k.Labelled("Name", k.Field(&o.name, "Made from the task")),
			k.Labelled("Custom CLI Arguments", k.Field(&o.flags, "Split at spaces"))),
		kit.If(len(cli.Models) > 0, k.Labelled("Model", k.Choice(&o.model))),
		kit.If(cli.SkipFlag != "", kit.Row(10, kit.Fit(k.Checkbox(&o.skip, "Skip Permissions")),
			kit.Grow(k.Label("Runs commands and edits files without asking you").Small().Muted().Layout))),
		preview)
}
