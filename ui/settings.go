package ui

import (
	"errors"

	"gioui.org/layout"

	"quay/agents"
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
		{id: "edit_settings", title: "Edit the settings file", when: w.hasProject, run: act(w.editSettingsFile)},
		{id: "add_cli", title: "Add an agent CLI of your own…", run: act(func() { w.openCLIEditor(agents.Custom{}) })},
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
	problem := &problemBanner{w: w}
	return feature{banner: problem.layout, commands: append(commands,
		command{id: "hide_settings_problem", title: "Hide the settings' mistake", when: problem.shows, run: act(problem.hide)})}
}

// changer is a command that changes the settings and saves them.
func (w *Window) changer(change func(*settings.Settings)) func(layout.Context) {
	return act(func() { w.do("Saving the settings", func() error { return w.workspace.Settings().Update(change) }) })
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

// saveSettings is submit for a dialog that changes the settings.
func (w *Window) saveSettings(d dialog, modal *kit.Modal, change func(*settings.Settings)) {
	w.submit(d, modal, func() error { return w.workspace.Settings().Update(change) })
}

func (w *Window) editSettingsFile() {
	w.closeView()
	w.doThenType("Starting your editor", w.settingsEditor(), w.report)
}

// settingsEditor is the work that opens the file that has a mistake at its line, and otherwise settings.toml.
func (w *Window) settingsEditor() func() error {
	dir, store := w.project.ID, w.workspace.Settings()
	return func() error {
		if mistake, ok := errors.AsType[*settings.Mistake](store.Problem()); ok {
			return w.editFile(mistake.Path, mistake.Line, 1, dir)
		}
		path, err := store.File()
		if err != nil {
			return err
		}
		return w.editFile(path, 1, 1, dir)
	}
}
