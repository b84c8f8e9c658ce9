package ui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"

	"quay/assets"
	"quay/panels/settings"
	"quay/ui/fonts"
	"quay/ui/kit"
)

func settingsFeature(w *Window) feature {
	resize := func(size func(now float64) float64) func(layout.Context) {
		return w.changer(func(s *settings.Settings) {
			s.FontSize = min(max(size(s.FontSize), settings.MinFontSize), settings.MaxFontSize)
		})
	}
	commands := []command{
		{id: "settings", title: "Settings…", key: "Ctrl+Shift+,", run: act(w.openSettings)},
		{id: "keys", title: "Keyboard shortcuts…", run: act(w.openKeys)},
		{id: "edit_settings", title: "Edit settings.toml", when: w.hasProject, run: act(w.editSettingsFile)},
		{id: "font_larger", title: "Larger text, or zoom a page in", key: "Ctrl+Plus", run: w.zoomOr(1, resize(func(now float64) float64 { return now + 1 }))},
		{id: "font_smaller", title: "Smaller text, or zoom a page out", key: "Ctrl+Minus", run: w.zoomOr(-1, resize(func(now float64) float64 { return now - 1 }))},
		{id: "font_reset", title: "Text or page at its usual size", key: "Ctrl+0", run: w.zoomOr(0, resize(func(float64) float64 { return settings.Default().FontSize }))},
	}
	for _, name := range assets.ThemeNames() {
		commands = append(commands, command{
			id: "theme_" + name, title: "Use the " + name + " theme",
			when: func() bool { return w.kit.Theme.Name != name },
			run:  w.changer(func(s *settings.Settings) { s.Theme = name }),
		})
	}
	return feature{commands: commands}
}

// changer is a command that changes the settings and saves them.
func (w *Window) changer(change func(*settings.Settings)) func(layout.Context) {
	return act(func() { w.do(func() error { return w.workspace.Settings().Update(change) }) })
}

// applySettings brings the theme, the fonts and the keys up to date.
func (w *Window) applySettings() {
	before, now := w.settings, w.workspace.Settings().Current()
	if now == before {
		return
	}
	w.settings = now
	theme := assets.ThemeNamed(now.Theme)
	if before == nil {
		w.kit = kit.New(theme, nil)
	}
	w.kit.SetTheme(theme)
	if before == nil || before.FontFamily != now.FontFamily {
		w.kit.Fonts = fonts.Load(fonts.Options{Mono: now.FontFamily, CacheDir: w.cacheDir, Invalidate: w.invalidate})
	}
	w.commands.bind(now.Keys)
}

func (w *Window) editSettingsFile() {
	dir := w.project.ID
	w.closeView()
	w.doThenType(func() error {
		path, err := w.workspace.Settings().File()
		if err != nil {
			return err
		}
		return w.editFile(path, 1, dir)
	}, func(err error) { w.kit.Report(err) })
}

type settingsDialog struct {
	w                   *Window
	modal               kit.Modal
	theme, onClose      kit.Choice
	font, size, history kit.Field
	notify              kit.Checkbox
}

var closeChoices = []settings.OnClose{settings.AskOnClose, settings.KeepOnClose, settings.StopOnClose}

func (w *Window) openSettings() {
	d := &settingsDialog{w: w}
	d.modal = kit.Modal{Title: "Settings", Confirm: "Save", Width: 520, Focus: &d.theme}
	d.theme.Options, d.theme.Index = kit.Options(assets.ThemeNames()...), slices.Index(assets.ThemeNames(), w.kit.Theme.Name)
	d.font.SetSelected(w.settings.FontFamily)
	d.size.SetSelected(strconv.FormatFloat(w.settings.FontSize, 'f', -1, 64))
	d.history.SetSelected(strconv.Itoa(w.settings.HistoryLines))
	d.onClose.Options, d.onClose.Index = kit.Options("Ask", "Keep them running", "Stop them"), slices.Index(closeChoices, w.settings.OnClose)
	d.notify.Checked = w.settings.Notifications
	w.openDialog(d)
}

func (d *settingsDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	_, mono := k.Fonts.Families()
	body := kit.Column(12,
		k.Labelled("Theme", k.Choice(&d.theme)),
		kit.Row(10, kit.Grow(k.Labelled("Terminal font", k.Field(&d.font, mono))), kit.Fit(kit.Width(70, k.Labelled("Size", k.Field(&d.size, ""))))),
		k.Labelled("Lines of history in each terminal", kit.Align(layout.W, kit.Width(120, k.Field(&d.history, "")))),
		k.Labelled("When the window closes while agents run", k.Choice(&d.onClose)),
		k.Checkbox(&d.notify, "Notify me when an agent needs me and Quay is not in front"),
		k.Label("The palette also has Keyboard shortcuts, Workspace Settings and Edit settings.toml.").Small().Muted().Wrap().Layout,
	)
	if w.form(gtx, d, &d.modal, body) {
		var change func(*settings.Settings)
		if change, d.modal.Err = d.change(); d.modal.Err == nil {
			w.submit(d, &d.modal, func() error { return w.workspace.Settings().Update(change) })
		}
	}
}

// change reads the form. The store checks the limits of the numbers.
func (d *settingsDialog) change() (func(*settings.Settings), error) {
	size, err := strconv.ParseFloat(strings.TrimSpace(d.size.Text()), 64)
	if err != nil {
		return nil, fmt.Errorf("The size must be a number from %d to %d.", settings.MinFontSize, settings.MaxFontSize)
	}
	history, err := strconv.Atoi(strings.TrimSpace(d.history.Text()))
	if err != nil {
		return nil, errors.New("The lines of history must be a whole number, such as 10000.")
	}
	theme, font, notify := assets.ThemeNames()[d.theme.Index], strings.TrimSpace(d.font.Text()), d.notify.Checked
	onClose := closeChoices[d.onClose.Index]
	return func(s *settings.Settings) {
		if assets.ThemeNamed(s.Theme).Name != theme {
			s.Theme = theme
		}
		s.FontFamily, s.FontSize, s.HistoryLines, s.Notifications, s.OnClose = font, size, history, notify, onClose
	}, nil
}
