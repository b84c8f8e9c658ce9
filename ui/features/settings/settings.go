// Package settings edits the user's settings and keys.
package settings

import (
	"errors"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/settings"
	"quay/ui/shell"
)

func Feature(w shell.Host) shell.Feature {
	resize := func(size func(now float64) float64) func(layout.Context) {
		return settingsCommand(w, func(s *settings.Settings) {
			s.FontSize = min(max(size(s.FontSize), settings.MinFontSize), settings.MaxFontSize)
		})
	}
	useTheme := func(name, title string) shell.Command {
		return shell.Command{
			ID: "theme_" + name, Title: title,
			When: func() bool { return themeNamesOf(w.Settings()).theme != name },
			Run:  settingsCommand(w, func(s *settings.Settings) { s.Theme = name }),
		}
	}
	commands := []shell.Command{
		{ID: "settings", Title: "Settings…", Key: "Ctrl+Shift+,", Run: shell.Act(func() { openSettings(w) })},
		{ID: "keys", Title: "Keyboard shortcuts…", Run: shell.Act(func() { openKeys(w) })},
		{ID: "edit_settings", Title: "Edit the settings file", When: w.HasProject, Run: shell.Act(func() { editSettingsFile(w) })},
		{ID: "add_cli", Title: "Add an agent CLI of your own…", Run: shell.Act(func() { openCLIEditor(w, agents.Custom{}) })},
		{ID: "font_larger", Title: "Larger text, or zoom a page in", Key: "Ctrl+Plus", Run: zoomOr(w, 1, resize(func(now float64) float64 { return now + 1 }))},
		{ID: "font_smaller", Title: "Smaller text, or zoom a page out", Key: "Ctrl+Minus", Run: zoomOr(w, -1, resize(func(now float64) float64 { return now - 1 }))},
		{ID: "font_reset", Title: "Text or page at its usual size", Key: "Ctrl+0", Run: zoomOr(w, 0, resize(func(float64) float64 { return settings.Default().FontSize }))},
		useTheme("dark", "Use the dark theme"),
		useTheme("light", "Use the light theme"),
		useTheme(settings.SystemTheme, "Follow the system's light or dark theme"),
		{ID: "choose_theme", Title: "Choose a theme…", Run: shell.Act(func() {
			chooseTheme(w, mainSlot, themeNamesOf(w.Settings()), func(name string) error {
				return w.User().Settings.Update(func(s *settings.Settings) { s.Theme = name })
			})
		})},
		{ID: "choose_font", Title: "Choose the terminal's font…", Run: shell.Act(func() {
			chooseFont(w, w.Settings().FontFamily, w.Settings().FontSize, func(family string) error {
				return w.User().Settings.Update(func(s *settings.Settings) { s.FontFamily = family })
			})
		})},
	}
	problem := &problemBanner{w: w}
	return shell.Feature{Banner: problem.layout, Problem: problem.inBrief, Commands: append(commands,
		shell.Command{ID: "hide_settings_problem", Title: "Hide the settings' mistake", When: problem.shows, Run: shell.Act(problem.hide)})}
}

// settingsCommand is a command that changes the settings and saves them.
func settingsCommand(w shell.Host, change func(*settings.Settings)) func(layout.Context) {
	return shell.Act(func() { w.Do("Saving the settings", func() error { return w.User().Settings.Update(change) }) })
}

func editSettingsFile(w shell.Host) {
	w.CloseView()
	w.DoThenType("Starting your editor", settingsEditor(w), w.Report)
}

// settingsEditor is the work that opens the file that has a mistake at its line, and otherwise settings.toml.
func settingsEditor(w shell.Host) func() error {
	dir, store := w.Project().ID, w.User().Settings
	return func() error {
		if mistake, ok := errors.AsType[*settings.Mistake](store.Problem()); ok {
			return w.User().Files.Edit(api.Position{Path: mistake.Path, Line: mistake.Line}, dir)
		}
		path, err := store.File()
		if err != nil {
			return err
		}
		return w.User().Files.Edit(api.Position{Path: path}, dir)
	}
}

// zoomOr makes the keys for text size zoom the focused pane by steps, if it has a zoom of its own.
func zoomOr(w shell.Host, steps int, resizeText func(layout.Context)) func(layout.Context) {
	return func(gtx layout.Context) {
		if body, ok := w.FocusedBody().(shell.PaneZoomer); ok {
			body.Zoom(steps)
		} else {
			resizeText(gtx)
		}
	}
}
