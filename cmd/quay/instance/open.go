package instance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/adrg/xdg"

	"quay/agents"
	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/settings"
)

// showVerb is how a second `quay` hands its arguments to the first.
const showVerb = control.Verb[opening, showing]("show")

// showing is the first Quay's answer.
type showing struct {
	// WasOpen is set if there was a window already, which was asked to come to the front.
	WasOpen bool
}

// opening is what `quay [DIR] [-e PROGRAM ARG...]` asks for.
type opening struct {
	Dir     string
	Program []string
	// Anywhere is set if Dir is only where a desktop launcher starts programs. It is no project, and an agent
	// should not be one key away from starting in / or in all of a home folder.
	Anywhere bool
	// Panel, if set, is shown instead.
	Panel string
	// OnHost, if set, is opened as well.
	OnHost *hostOpening
	// Display holds the caller's variables that say where windows go. A Quay
	// that was started with `serve` may have none.
	Display map[string]string
}

var displayVariables = []string{"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"}

// Open shows the window, in the Quay that is running or else a new one. named is set if the user gave dir.
func Open(version, dir string, named bool, program []string) error {
	asked := opening{Dir: dir, Program: program, Display: ownDisplay()}
	home, _ := folder.Existing(xdg.Home) // Without one, no folder is it.
	asked.Anywhere = !named && len(program) == 0 && (dir == home || dir == "/")
	if err := CheckDisplay(); err != nil {
		return err
	}
	return openWindow(version, asked)
}

// Show gives a panel the keyboard in the running Quay's window, which it opens if need be.
func Show(reference string) error {
	_, err := showVerb.Call(settings.Folders(), opening{Panel: reference, Display: ownDisplay()})
	return err
}

func ownDisplay() map[string]string {
	variables := map[string]string{}
	for _, name := range displayVariables {
		if value := os.Getenv(name); value != "" {
			variables[name] = value
		}
	}
	return variables
}

// useDisplay also forgets the last display, whose Wayland socket or X11 key would be preferred to the caller's.
func useDisplay(variables map[string]string) (err error) {
	for _, name := range displayVariables {
		if value := variables[name]; value != "" {
			err = errors.Join(err, os.Setenv(name, value))
		} else if name != "XDG_RUNTIME_DIR" { // More than the display is found by it.
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	return err
}

// show starts the window and the program side by side: each takes a good part of a start.
func (q *instance) show(asked opening) error {
	if errNoWindow != nil { // Another build can ask.
		return errNoWindow
	}
	// An open window stays where it is, and so must the clipboard's tools and the window of the next Quay.
	if !q.workspace.Snapshot().WindowOpen {
		if err := useDisplay(asked.Display); err != nil {
			return err
		}
	}
	ready, shown := make(chan struct{}), make(chan error, 1)
	go func() { shown <- q.window.show(ready) }()
	var err error
	if len(asked.Program) > 0 {
		// A focused panel opens its project and switches to it.
		_, err = q.user.Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: asked.Dir, Argv: asked.Program, Focus: true})
	} else if !asked.Anywhere {
		_, err = q.user.Projects.Open(asked.Dir)
	}
	close(ready)
	if err != nil {
		return err
	}
	return <-shown
}

func (q *instance) handleShow(ctx context.Context, asked opening) (showing, error) {
	answer := showing{WasOpen: q.window.opened()}
	if asked.Panel != "" {
		p, err := q.user.Snapshot().Find(asked.Panel)
		if err != nil {
			return answer, err
		}
		q.user.View.Reveal(p.ID)
		asked.Anywhere = true
	}
	if err := q.show(asked); err != nil || asked.OnHost == nil {
		return answer, err
	}
	return answer, q.openOnHost(ctx, asked.OnHost)
}

// showClicked brings up the window for a notification, at its panel if that is still open.
func (q *instance) showClicked(panel string) {
	q.user.View.Reveal(panel)
	if err := q.show(opening{Anywhere: true, Display: ownDisplay()}); err != nil {
		slog.Warn("a notification was clicked, and the window cannot open", "error", err)
	}
}

// unreachable explains a data folder that is locked by a Quay with no socket here.
func unreachable() error {
	return fmt.Errorf("Quay is already running on %s, and cannot be reached from here. It may be on another computer. Quit it there, or set QUAY_HOME for a separate Quay.", settings.Folders().Data)
}
