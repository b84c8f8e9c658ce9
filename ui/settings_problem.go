package ui

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/kit"
)

// A settingsProblem is what is wrong with the settings, for as long as it is. Its zero value is none.
type settingsProblem struct {
	// place is short enough for the status bar. line is the faulty one, if it may be shown.
	place, sentence, line string
	// command is the id of the one that leads to it.
	command string
}

func (w *Window) settingsProblem() settingsProblem {
	inFile := cmp.Or(w.workspace.Settings().Problem(), w.commands.problem)
	if m, ok := errors.AsType[*settings.Mistake](inFile); ok {
		return settingsProblem{fmt.Sprintf("%s, line %d", filepath.Base(m.Path), m.Line), kit.Sentence(errors.New(m.Problem)), excerpt(m.Text), "edit_settings"}
	}
	if inFile != nil {
		return settingsProblem{place: "Settings", sentence: kit.Sentence(inFile), command: "edit_settings"}
	}
	if err := w.kit.Fonts.Err(); err != nil {
		return settingsProblem{place: "Font", sentence: kit.Sentence(err), command: "settings"}
	}
	return settingsProblem{}
}

// problemBanner shows a settingsProblem in full, until it is mended or the user hides it.
type problemBanner struct {
	w             *Window
	hidden        settingsProblem
	mend, dismiss kit.Button
}

func (b *problemBanner) shows() bool {
	problem := b.w.settingsProblem()
	return problem.place != "" && problem != b.hidden
}

func (b *problemBanner) hide() { b.hidden = b.w.settingsProblem() }

func (b *problemBanner) layout(gtx layout.Context) layout.Dimensions {
	if !b.shows() {
		return layout.Dimensions{}
	}
	w, k, problem := b.w, b.w.kit, b.w.settingsProblem()
	text := kit.Column(3,
		kit.Row(10, kit.Fit(k.Label(problem.place).Bold().Layout), kit.Grow(k.Label(problem.line).Mono().In(k.Danger).Layout)),
		k.Label(problem.sentence).Small().Muted().Lines(3).Layout)
	return w.bannerBox(k.Danger, kit.Fit(k.Mark(kit.MarkCross, k.Danger)), kit.Grow(text),
		kit.Fit(w.textButton(&b.dismiss, "Hide", "hide_settings_problem", plainButton)),
		kit.Fit(w.textButton(&b.mend, "Edit", problem.command, k.Accent)))(gtx)
}
