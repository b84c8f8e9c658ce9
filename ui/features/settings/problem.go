package settings

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/shell"
)

// A currentProblem is what is wrong with the settings, for as long as it is. Its zero value is none.
type settingsProblem struct {
	// place is short enough for the status bar. line is the faulty one, if it may be shown.
	place, sentence, line string
	// command is the id of the one that leads to it.
	command string
}

func currentProblem(w shell.Host) settingsProblem {
	inFile := cmp.Or(w.User().Settings.Problem(), w.Commands().Problem)
	if m, ok := errors.AsType[*settings.Mistake](inFile); ok {
		return settingsProblem{fmt.Sprintf("%s, line %d", filepath.Base(m.Path), m.Line), kit.Sentence(errors.New(m.Problem)), kit.Excerpt(m.Text), "edit_settings"}
	}
	if inFile != nil {
		return settingsProblem{place: "Settings", sentence: kit.Sentence(inFile), command: "edit_settings"}
	}
	if err := w.Kit().Fonts.Err(); err != nil {
		return settingsProblem{place: "Font", sentence: kit.Sentence(err), command: "settings"}
	}
	return settingsProblem{}
}

// problemBanner shows a currentProblem in full, until it is mended or the user hides it.
type problemBanner struct {
	w             shell.Host
	hidden        settingsProblem
	mend, dismiss kit.Button
}

func (b *problemBanner) shows() bool {
	problem := currentProblem(b.w)
	return problem.place != "" && problem != b.hidden
}

func (b *problemBanner) hide() { b.hidden = currentProblem(b.w) }

func (b *problemBanner) layout(gtx layout.Context) layout.Dimensions {
	if !b.shows() {
		return layout.Dimensions{}
	}
	w, k, problem := b.w, b.w.Kit(), currentProblem(b.w)
	text := kit.Column(3,
		kit.Row(10, kit.Fit(k.Label(problem.place).Bold().Layout), kit.Grow(k.Label(problem.line).Mono().In(k.Danger).Layout)),
		k.Label(problem.sentence).Small().Muted().Lines(3).Layout)
	return shell.BannerBox(w, k.Danger, kit.Fit(k.Mark(kit.MarkCross, k.Danger)), kit.Grow(text),
		kit.Fit(shell.TextButton(w, &b.dismiss, "Hide", "hide_settings_problem", kit.PlainButton)),
		kit.Fit(shell.TextButton(w, &b.mend, "Edit", problem.command, k.Accent)))(gtx)
}

func (b *problemBanner) inBrief() shell.StatusItem {
	problem := currentProblem(b.w)
	return shell.StatusItem{Command: problem.command, Text: problem.place, Color: b.w.Kit().Danger}
}
