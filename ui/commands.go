package ui

import (
	"runtime"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/keys"
	"quay/ui/kit"
)

// commandTable is every command of the window, with the key that runs it.
type commandTable struct {
	all  []*command
	byID map[string]*command

	keys    keys.Table
	chords  []keys.Chord
	labels  map[string]string // each command's chord, written out
	problem error             // with the user's bindings
	filters []event.Filter    // reused by each frame
}

func (t *commandTable) gather(features []feature) {
	t.byID = map[string]*command{}
	for _, f := range features {
		for _, c := range f.commands {
			t.all, t.byID[c.id] = append(t.all, &c), &c
		}
	}
}

func (t *commandTable) keysFor(user map[string]string) (keys.Table, error) {
	defaults := map[string]string{}
	for _, c := range t.all {
		defaults[c.id] = c.key
	}
	return keys.NewTable(defaults, user, runtime.GOOS)
}

// usualChord is a command's key on this system for a user who has changed none.
func (t *commandTable) usualChord(id string) keys.Chord {
	table, _ := t.keysFor(nil) // A test parses the defaults.
	return table.Chord(id)
}

func (t *commandTable) bind(user map[string]string) {
	t.keys, t.problem = t.keysFor(user)
	t.chords, t.labels = t.keys.Chords(), map[string]string{}
	for _, c := range t.all {
		t.labels[c.id] = t.keys.Chord(c.id).String()
	}
}

func (c *command) available() bool { return c.when == nil || c.when() }

// act adapts an action that has no use for the frame.
func act(action func()) func(layout.Context) { return func(layout.Context) { action() } }

// shortcut is the key of the command with that id as the user would say it, or "".
func (w *Window) shortcut(id string) string { return w.commands.labels[id] }

// run runs the command with that id, if it makes sense now. Commands act on the focused panel, so a
// button in a pane first makes sure that this is its own.
func (w *Window) run(gtx layout.Context, id string) {
	if panel := w.panes.current; panel != "" && panel != w.project.Focused {
		w.workspace.Focus(panel)
		if w.readWorkspace(); panel != w.project.Focused {
			return
		}
	}
	if c := w.commands.byID[id]; c.available() {
		c.run(gtx)
		kit.Refresh(gtx)
	}
}

// commandButton is an icon that runs a command, and names it and its key in its tooltip.
func (w *Window) commandButton(b *kit.Button, icon kit.Icon, id string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if b.Clicked(gtx) {
			w.run(gtx, id)
		}
		return w.kit.IconButton(b, icon, w.commands.byID[id].title, w.shortcut(id))(gtx)
	}
}

// runPressedCommands takes the commands' keys before any widget can, and reports whether there were any.
// A dialog has the keyboard to itself.
func (w *Window) runPressedCommands(gtx layout.Context) bool {
	if w.dialog != nil {
		return false
	}
	// The key of a command that has nothing to do is a text field's to use, but must not reach a program:
	// Ctrl+Shift+X, pressed just after the approval went, would arrive as Ctrl+X.
	inTerminal := w.terminalView() != nil && w.terminalView().Focused(gtx)
	t := &w.commands
	t.filters = t.filters[:0]
	for _, chord := range t.chords {
		if c := t.byID[t.keys.Command(chord)]; inTerminal && !c.sharesKey || c.available() {
			t.filters = append(t.filters, key.Filter{Name: chord.Name, Required: chord.Modifiers})
		}
	}
	pressed := kit.LastPress(gtx, t.filters...)
	if pressed.Name == "" {
		return false
	}
	w.run(gtx, t.keys.Command(keys.Chord{Name: pressed.Name, Modifiers: pressed.Modifiers}))
	return true
}
