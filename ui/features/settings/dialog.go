package settings

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/shell"
)

// settingsDialog edits settings.toml. The keys and each CLI have a dialog of their own, which opens over it.
type settingsDialog struct {
	w                            shell.Host
	modal                        kit.Modal
	look                         lookForm
	onClose                      kit.Choice
	history                      kit.Field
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
	d.modal = kit.Modal{Title: "Settings", Confirm: "Save", Width: 680, Focus: &d.look.themeButtons[mainSlot]}
	d.look.fill(w, &d.modal)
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
	d.look.update(gtx)
	d.modal.Footer = kit.Flow(8,
		shell.TextButton(w, &d.keys, "Keys…", "keys", kit.PlainButton),
		kit.If(w.HasProject(), shell.TextButton(w, &d.project, "Workspace…", "workspace_settings", kit.PlainButton)),
		kit.If(w.HasProject(), k.Button(&d.file, "Edit the file")))
	command := func(caption string, field *kit.Field) layout.Widget {
		return kit.Row(12, kit.Fit(kit.Width(175, k.Label(caption).Small().Muted().Layout)), kit.Grow(k.Field(field, "No shell command")))
	}
	body := kit.Column(10,
		d.look.themeRow(),
		kit.Row(12, kit.Grow(d.look.fontRow()),
			kit.Fit(kit.Width(110, k.Labelled("Lines of history", k.Field(&d.history, ""))))),
		kit.SideBySide(k.Labelled("When the window closes while agents run", k.Choice(&d.onClose)),
			kit.Column(4, k.Checkbox(&d.notify, "Notify me when Quay is not in front"), k.Checkbox(&d.sounds, "Play sounds"))),
		kit.SideBySide(
			k.Labelled("Chrome, Chromium or Edge to run", k.Field(&d.browser, "The first that is installed")),
			k.Labelled(kit.LengthCaption("Its flags, one a line", d.browserFlags.Text(), d.browserFlags.Rows), k.Field(&d.browserFlags, "None"))),
		kit.Column(5, command("Run when an agent needs you", &d.onNeedsYou), command("Run when it is done", &d.onDone), command("Run when it fails", &d.onFailed)),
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
	changeLook, err := d.look.change()
	if err != nil {
		return nil, err
	}
	history, err := strconv.Atoi(kit.Trimmed(&d.history))
	if err != nil {
		return nil, errors.New("The lines of history must be a whole number, such as 10000.")
	}
	notify := d.notify.Checked
	onClose, browser, flags := closeChoices[d.onClose.Index], kit.Trimmed(&d.browser), d.browserFlags.Text()
	sounds, codex, on, shown := d.sounds.Checked, d.codex.Checked, d.on(), d.shownOn
	return func(s *settings.Settings) {
		s.Sounds, s.CodexApprovals = sounds, codex
		edit(&s.On.NeedsYou, on.NeedsYou, shown.NeedsYou)
		edit(&s.On.Done, on.Done, shown.Done)
		edit(&s.On.Failed, on.Failed, shown.Failed)
		changeLook(s)
		s.HistoryLines, s.Notifications, s.OnClose = history, notify, onClose
		s.BrowserProgram, s.BrowserFlags = browser, kit.EditedLines(s.BrowserFlags, flags)
	}, nil
}

// edit leaves a setting as the file has it, unless the user has changed what the form showed for it.
func edit(setting *string, now, shown string) {
	if now != shown {
		*setting = now
	}
}
