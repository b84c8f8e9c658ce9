package panels

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/status"
)

const (
	// wakePause staggers the starts of restored panels.
	wakePause = 150 * time.Millisecond
	// wakePatience is how long keys wait for an agent that they woke.
	wakePatience = 30 * time.Second
)

var errNoConversation = errors.New("Its conversation cannot be resumed:")

// Relaunch starts an exited panel's program again in the same place, afresh or
// resuming its conversation. The launch prompt is not given again. It blocks.
func (w *Workspace) Relaunch(reference string, resume bool) error {
	var p *panel
	if err := w.withPanel(reference, func(found *panel) error { p = found; return nil }); err != nil {
		return err
	}
	return w.startAgain(p, func(view *Panel) (bool, error) {
		switch {
		case view.Terminal == nil || view.Status != status.Exited:
			return false, fmt.Errorf("%s is still running.", view.Name)
		case resume && !view.CanResume:
			return false, fmt.Errorf("%s has no conversation that Quay can resume. Relaunch it instead.", view.Name)
		}
		return resume, nil
	})
}

// startAgain gives p a new program, unless decide, which sees p as it then is, objects.
func (w *Workspace) startAgain(p *panel, decide func(*Panel) (resume bool, err error)) error {
	p.starting.Lock()
	defer p.starting.Unlock()
	w.mu.Lock()
	view, previous, folder, transcript, amnesia := p.view(), p.run, p.folder, p.transcriptPath(), ""
	if p.dormant {
		amnesia = amnesiaOf(p)
	}
	options, leftBehind := w.launchOptions(p.spec, p.project.dir), p.spec.LeftBehind
	w.mu.Unlock()
	resume, err := decide(view)
	if err != nil {
		return err
	}
	if options.Prompt = ""; resume {
		// Some CLIs would begin a new conversation without a word.
		if transcript != "" && isGone(transcript) {
			return fmt.Errorf("%w %s is gone. Relaunch it to begin a new one.", errNoConversation, transcript)
		}
		if err := p.cli.GuardConversation(transcript); err != nil {
			slog.Warn("a conversation is resumed unguarded", "panel", p.id, "error", err)
		}
		if options.Resume = view.SessionID; options.Resume == leftBehind {
			options.LeftBehind = transcript
		}
	}
	if _, err := w.Catalog().Lookup(p.cli.Kind); err != nil {
		return err
	}
	if _, err := ExistingFolder(cmp.Or(folder, options.Dir)); err == nil {
		options.Dir = cmp.Or(folder, options.Dir)
	} else if _, err := ExistingFolder(options.Dir); err != nil {
		return err
	}
	previous.over.Wait()
	r, err := w.start(p, options, previous.terminal, amnesia)
	if err != nil {
		return err
	}
	return w.adopt(p, r, func() {
		r.forgot = p.talked && !resume
		p.unwoken = false
		if p.dormant, p.cutOff, p.talked, p.amnesia = false, false, resume, amnesia; resume {
			r.tracker.Resumed(view.SessionID, view.Task)
		}
	})
}

// wake starts a dormant panel: an agent in its own conversation, a shell in its
// folder. It blocks. If that fails, the panel has exited and the user is told why.
func (w *Workspace) wake(p *panel) {
	errAwake := fmt.Errorf("%s is awake", p.id)
	err := w.startAgain(p, func(view *Panel) (bool, error) {
		if !view.Dormant {
			return false, errAwake
		}
		return view.SessionID != "" && p.cli.CanResume(), nil
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil && p.dormant && !p.closed && !w.quitting {
		p.dormant, p.cutOff, p.state.Status, p.state.Reason = false, true, status.Exited, "could not be started again ("+strings.TrimSuffix(status.Headline(err.Error()), ".")+")"
		if p.unwoken = true; errors.Is(err, errNoConversation) {
			p.state.Reason = "could not resume its conversation, whose file is gone"
		}
		w.notice(p.name + " could not be started again. " + err.Error())
	}
}

// wakeShown wakes one dormant panel that has a pane in the window.
func (w *Workspace) wakeShown() {
	var shown *panel
	w.mu.Lock()
	if project := w.active; project != nil && w.windowOpen && !w.quitting {
		for _, p := range project.panels {
			if p.dormant && (p.id == project.focused || shown == nil && !project.zoomed && project.layout.Shows(p.id)) {
				shown = p
			}
		}
	}
	w.mu.Unlock()
	if shown != nil {
		w.wake(shown)
	}
}

// rouse wakes the panel with that id or name if it is dormant, and reports whether it was.
func (w *Workspace) rouse(reference string) bool {
	w.mu.Lock()
	p, err := w.find(reference)
	dormant := err == nil && p.dormant
	w.mu.Unlock()
	if dormant {
		w.wake(p)
	}
	return dormant
}

// awaitReady waits for an agent that was just woken, which would lose keys until then.
func (w *Workspace) awaitReady(reference string) {
	changes, cancel := w.Subscribe()
	defer cancel()
	for patience := time.After(wakePatience); ; {
		starting := false
		_ = w.withPanel(reference, func(p *panel) error { // One that is gone is not starting.
			starting = p.state.Status == status.Starting && p.cli.Level != agents.OffBus
			return nil
		})
		if !starting {
			return
		}
		select {
		case <-changes:
		case <-patience:
			return
		}
	}
}
