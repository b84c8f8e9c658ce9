package shell

import (
	"cmp"
	"image/color"
	"runtime"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/keys"
	"quay/ui/kit"
)

// CommandTable is every command of the window, with the key that runs it.
type CommandTable struct {
	All  []*Command
	ByID map[string]*Command

	Keys    keys.Table
	chords  []keys.Chord
	labels  map[string]string // each command's chord, written out
	Problem error             // with the user's bindings
	filters []event.Filter    // reused by each frame
}

func (t *CommandTable) gather(features []Feature) {
	t.ByID = map[string]*Command{}
	for _, f := range features {
		for _, c := range f.Commands {
			t.All, t.ByID[c.ID] = append(t.All, &c), &c
		}
	}
}

// absent stands for a command of a feature that the window was made without.
var absent = Command{When: func() bool { return false }}

// Get returns the command with that id, or one that is never available.
func (t *CommandTable) Get(id string) *Command { return cmp.Or(t.ByID[id], &absent) }

func (t *CommandTable) keysFor(user map[string]string) (keys.Table, error) {
	defaults := map[string]string{}
	for _, c := range t.All {
		defaults[c.ID] = c.Key
	}
	return keys.NewTable(defaults, user, runtime.GOOS)
}

// UsualChord is a command's key on this system for a user who has changed none.
func (t *CommandTable) UsualChord(id string) keys.Chord {
	table, _ := t.keysFor(nil) // A test parses the defaults.
	return table.Chord(id)
}

func (t *CommandTable) bind(user map[string]string) {
	t.Keys, t.Problem = t.keysFor(user)
	t.chords, t.labels = t.Keys.Chords(), map[string]string{}
	for _, c := range t.All {
		t.labels[c.ID] = t.Keys.Chord(c.ID).String()
	}
}

func (c *Command) Available() bool { return c.When == nil || c.When() }

// Act adapts an action that has no use for the frame.
func Act(action func()) func(layout.Context) { return func(layout.Context) { action() } }

// Shortcut is the key of the command with that id as the user would say it, or "".
func (w *Window) Shortcut(id string) string { return w.commands.labels[id] }

// Run runs the command with that id, if it makes sense now. Commands act on the focused panel, so a
// button in a pane first makes sure that this is its own.
func (w *Window) Run(gtx layout.Context, id string) {
	if panel := w.panes.current; panel != "" && panel != w.project.Focused {
		w.user.View.Focus(panel)
		if w.Reread(); panel != w.project.Focused {
			return
		}
	}
	if c := w.commands.Get(id); c.Available() {
		c.Run(gtx)
		kit.Refresh(gtx)
	}
}

// CommandButton is an icon that runs a command, and names it and its key in its tooltip.
func CommandButton(w Host, b *kit.Button, icon kit.Icon, id string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if b.Clicked(gtx) {
			w.Run(gtx, id)
		}
		return w.Kit().IconButton(b, icon, w.Commands().Get(id).Title, w.Shortcut(id))(gtx)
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
	taker, ok := w.FocusedBody().(PaneKeyTaker)
	toProgram := ok && taker.TakesKeys(gtx)
	t := &w.commands
	t.filters = t.filters[:0]
	for _, chord := range t.chords {
		if c := t.ByID[t.Keys.Command(chord)]; toProgram && !c.SharesKey || c.Available() {
			t.filters = append(t.filters, key.Filter{Name: chord.Name, Required: chord.Modifiers})
		}
	}
	pressed := kit.LastPress(gtx, t.filters...)
	if pressed.Name == "" {
		return false
	}
	w.Run(gtx, t.Keys.Command(keys.Chord{Name: pressed.Name, Modifiers: pressed.Modifiers}))
	return true
}

// TextButton is a button that runs a command, and gives its key in its tooltip. A tint makes it the main one.
func TextButton(w Host, b *kit.Button, text, id string, tint color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if b.Clicked(gtx) {
			w.Run(gtx, id)
		}
		button := w.Kit().Button(b, text)
		if tint != kit.PlainButton {
			button = w.Kit().Primary(b, text, tint)
		}
		return w.Kit().Tip(b, w.Commands().Get(id).Title, w.Shortcut(id), button)(gtx)
	}
}
