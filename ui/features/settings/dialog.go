package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/assets"
	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/shell"
)

// settingsDialog edits settings.toml. The keys and each CLI have a dialog of their own, which opens over it.
type settingsDialog struct {
	w                            shell.Host
	modal                        kit.Modal
	theme, onClose               kit.Choice
	font, size, history          kit.Field
	browser, browserFlags        kit.Field
	notify, sounds, codex        kit.Checkbox
	onNeedsYou, onDone, onFailed kit.Field
	// shownOn is what their fields held at first. A field has one line, so only an edited one is saved.
	shownOn settings.On

	clis                        kit.Buttons
	addCLI, keys, project, file kit.Button
}

var closeChoices = []settings.OnClose{settings.AskOnClose, settings.KeepOnClose, settings.StopOnClose}

func openSettings(w shell.Host) {
	d, now := &settingsDialog{w: w}, w.Settings()
	d.modal = kit.Modal{Title: "Settings", Confirm: "Save", Width: 600, Focus: &d.theme}
	d.theme.Options, d.theme.Index = kit.Options(assets.ThemeNames()...), slices.Index(assets.ThemeNames(), w.Kit().Theme.Name)
	d.font.SetSelected(now.FontFamily)
	d.size.SetSelected(strconv.FormatFloat(now.FontSize, 'f', -1, 64))
	d.history.SetSelected(strconv.Itoa(now.HistoryLines))
	d.onClose.Options, d.onClose.Index = kit.Options("Ask", "Keep them running", "Stop them"), slices.Index(closeChoices, now.OnClose)
	d.notify.Checked, d.sounds.Checked = now.Notifications, now.Sounds
	d.browser.Mono, d.browserFlags.Mono, d.browserFlags.Rows = true, true, 2
	d.browser.SetSelected(now.BrowserProgram)
	d.browserFlags.SetText(strings.Join(now.BrowserFlags, "\n"))
	d.codex.Checked = now.CodexApprovals
	d.onNeedsYou.Mono, d.onDone.Mono, d.onFailed.Mono = true, true, true
	d.onNeedsYou.SetText(now.On.NeedsYou)
	d.onDone.SetText(now.On.Done)
	d.onFailed.SetText(now.On.Failed)
	d.shownOn = d.on()
	w.OpenDialog(d)
}

func (d *settingsDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if d.file.Clicked(gtx) {
		d.goOnInFile()
	}
	_, mono := k.Fonts.Families()
	d.modal.Footer = kit.Flow(8,
		shell.TextButton(w, &d.keys, "Keys…", "keys", kit.PlainButton),
		kit.If(w.HasProject(), shell.TextButton(w, &d.project, "Workspace…", "workspace_settings", kit.PlainButton)),
		kit.If(w.HasProject(), k.Button(&d.file, "Edit the file")))
	body := kit.Column(12,
		k.Labelled("Theme", k.Choice(&d.theme)),
		kit.Row(12, kit.Grow(k.Labelled("Terminal font", k.Field(&d.font, mono))),
			kit.Fit(kit.Width(70, k.Labelled("Size", k.Field(&d.size, "")))),
			kit.Fit(kit.Width(110, k.Labelled("Lines of history", k.Field(&d.history, ""))))),
		k.Labelled("When the window closes while agents run", k.Choice(&d.onClose)),
		kit.Flow(16, k.Checkbox(&d.notify, "Notify me when Quay is not in front"), k.Checkbox(&d.sounds, "Play sounds")),
		kit.SideBySide(
			k.Labelled("Chrome, Chromium or Edge to run", k.Field(&d.browser, "The first that is installed")),
			k.Labelled(fmt.Sprintf("Its flags, one a line (%d)", len(kit.NonBlankLines(d.browserFlags.Text()))), k.Field(&d.browserFlags, "None"))),
		kit.Row(12, kit.Grow(k.Labelled("Run when an agent needs you", k.Field(&d.onNeedsYou, "No command"))),
			kit.Grow(k.Labelled("When it is done", k.Field(&d.onDone, "No command"))),
			kit.Grow(k.Labelled("When it fails", k.Field(&d.onFailed, "No command")))),
		k.Checkbox(&d.codex, "Answer Codex's approvals in Quay, once you trust its hook in Codex"),
		k.Labelled("Agent CLIs of your own", d.ownCLIs),
	)
	if w.Form(gtx, d, &d.modal, body) {
		var change func(*settings.Settings)
		if change, d.modal.Err = d.change(); d.modal.Err == nil {
			shell.SaveSettings(w, d, &d.modal, change)
		}
	}
}

// goOnInFile saves the form first, so that the file has its edits. An unedited form writes nothing,
// which leaves the way open to a file with a mistake.
func (d *settingsDialog) goOnInFile() {
	var change func(*settings.Settings)
	if change, d.modal.Err = d.change(); d.modal.Err != nil {
		return
	}
	w, edit := d.w, settingsEditor(d.w)
	w.CloseView()
	w.Submit(d, &d.modal, func() error {
		if err := w.User().Settings.Update(change); err != nil {
			return err
		}
		return edit()
	})
}

func (d *settingsDialog) ownCLIs(gtx layout.Context) layout.Dimensions {
	defer d.clis.Sweep()
	var row []layout.Widget
	offer := func(b *kit.Button, text string, cli agents.Custom) {
		if b.Clicked(gtx) {
			openCLIEditor(d.w, cli)
		}
		row = append(row, d.w.Kit().Button(b, text))
	}
	for _, cli := range d.w.Settings().CLIs {
		offer(d.clis.Get(string(cli.Kind)), cmp.Or(cli.Title, string(cli.Kind))+"…", cli)
	}
	offer(&d.addCLI, "Add one…", agents.Custom{})
	return kit.Flow(8, row...)(gtx)
}

func (d *settingsDialog) on() settings.On {
	return settings.On{NeedsYou: d.onNeedsYou.Text(), Done: d.onDone.Text(), Failed: d.onFailed.Text()}
}

// change reads the form. The store checks the limits of the numbers.
func (d *settingsDialog) change() (func(*settings.Settings), error) {
	size, err := strconv.ParseFloat(kit.Trimmed(&d.size), 64)
	if err != nil {
		return nil, fmt.Errorf("The size must be a number from %d to %d.", settings.MinFontSize, settings.MaxFontSize)
	}
	history, err := strconv.Atoi(kit.Trimmed(&d.history))
	if err != nil {
		return nil, errors.New("The lines of history must be a whole number, such as 10000.")
	}
	theme, font, notify := assets.ThemeNames()[d.theme.Index], kit.Trimmed(&d.font), d.notify.Checked
	onClose, browser, flags := closeChoices[d.onClose.Index], kit.Trimmed(&d.browser), d.browserFlags.Text()
	sounds, codex, on, shown := d.sounds.Checked, d.codex.Checked, d.on(), d.shownOn
	return func(s *settings.Settings) {
		s.Sounds, s.CodexApprovals = sounds, codex
		edit := func(command *string, now, before string) {
			if now != before {
				*command = now
			}
		}
		edit(&s.On.NeedsYou, on.NeedsYou, shown.NeedsYou)
		edit(&s.On.Done, on.Done, shown.Done)
		edit(&s.On.Failed, on.Failed, shown.Failed)
		if assets.ThemeNamed(s.Theme).Name != theme {
			s.Theme = theme
		}
		s.FontFamily, s.FontSize, s.HistoryLines, s.Notifications, s.OnClose = font, size, history, notify, onClose
		s.BrowserProgram, s.BrowserFlags = browser, kit.EditedLines(s.BrowserFlags, flags)
	}, nil
}
