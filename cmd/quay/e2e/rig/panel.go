package rig

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Info is a panel as `quay list --json` gives it.
type Info struct {
	ID, Kind, Name, Project, Status, Level, URL, Driver string
	PID                                                 int
}

func (q *Quay) tryPanels() (panels []Info, err error) {
	out, err := q.Try("list", "--json")
	if err != nil {
		return nil, err
	}
	return panels, json.Unmarshal([]byte(out), &panels)
}

// Panels lists the panels.
func (q *Quay) Panels() []Info {
	q.t.Helper()
	panels, err := q.tryPanels()
	q.check(err)
	return panels
}

// A Panel drives one panel through the command line.
type Panel struct {
	ID string

	q    *Quay
	kind string
}

// Open runs `quay new KIND --name NAME FLAG...`.
func (q *Quay) Open(kind, name string, flags ...string) *Panel {
	q.t.Helper()
	return &Panel{ID: q.Run(slices.Concat([]string{"new", kind, "--name", name}, flags)...), q: q, kind: kind}
}

// Find waits until there is a panel with this name or id.
func (q *Quay) Find(name string) (found *Panel) {
	q.t.Helper()
	q.Wait("a panel called "+name, func() bool {
		for _, info := range q.Panels() {
			if info.Name == name || info.ID == name {
				found = &Panel{ID: info.ID, q: q, kind: info.Kind}
			}
		}
		return found != nil
	})
	return found
}

// Info is the panel's present entry in the list.
func (p *Panel) Info() Info {
	p.q.t.Helper()
	panels := p.q.Panels()
	i := slices.IndexFunc(panels, func(info Info) bool { return info.ID == p.ID })
	if i < 0 {
		p.q.t.Fatalf("the panel %s is gone", p.ID)
	}
	return panels[i]
}

// WaitStatus waits until the panel has this status.
func (p *Panel) WaitStatus(status string) *Panel {
	p.q.t.Helper()
	p.q.Wait(fmt.Sprintf("%s %s to be %s", p.kind, p.ID, status), func() bool { return p.Info().Status == status })
	return p
}

// Screen is the text on the panel's screen.
func (p *Panel) Screen() string {
	p.q.t.Helper()
	return p.q.Run("read", p.ID)
}

// Shows reports whether text is on the screen, however it is wrapped or spaced.
func (p *Panel) Shows(text string) bool {
	p.q.t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	return strings.Contains(squeeze(p.Screen()), squeeze(text))
}

// WaitText waits until the panel shows text.
func (p *Panel) WaitText(text string) *Panel {
	p.q.t.Helper()
	p.q.Wait(fmt.Sprintf("%s %s to show %q", p.kind, p.ID, text), func() bool { return p.Shows(text) })
	return p
}

// Type sends bytes as if the user had typed them. Quay refuses that while the panel is waiting;
// a dialog is answered in the Window.
func (p *Panel) Type(text string) {
	p.q.t.Helper()
	p.q.Run("type", p.ID, text)
}

// Submit types a short line as a user would, sees it arrive, and presses Enter.
func (p *Panel) Submit(line string) {
	p.q.t.Helper()
	// Codex takes fast typing for a paste, and an Enter soon after for a newline. A real paste ends that.
	if p.Info().Level != "" {
		p.Type("\x1b[200~" + line + "\x1b[201~")
	} else {
		p.Type(line)
	}
	p.WaitText(line)
	p.Type("\r")
}
