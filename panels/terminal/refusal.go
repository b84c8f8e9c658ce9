package terminal

import (
	"log/slog"
	"slices"
	"strings"
	"time"
)

// retryRefused starts the program again in another form, if r exited because it would not take its
// command line. The panel stays starting, and keeps its messages. It reports whether a new program runs.
func (p *panel) retryRefused(r *run, finishCheckpoints func()) bool {
	if p.cli.Refused == nil || r.draft != nil {
		return false
	}
	p.mu.Lock()
	state, saved := r.tracker.State(), r.tracker.Save()
	p.mu.Unlock()
	if !r.isAlive() || state.Turns > 0 || time.Since(r.started) > 2*startLimit {
		return false
	}
	lastWords := strings.Join(strings.Fields(strings.Join(r.terminal.Screen(), "")), "")
	retry, ok := p.cli.Refused(lastWords, r.options.Form)
	tried := append(slices.Clip(r.triedForms), r.options.Form)
	if !ok || slices.Contains(tried, retry.Form) {
		return false
	}
	t, options := p.terminals, r.options
	if options.Form = retry.Form; retry.Lasting {
		t.parts.Launcher.RememberForm(p.cli.Kind, retry.Form)
	}
	finishCheckpoints()
	r.terminal.Restore([]byte("\x1b[H\x1b[J")) // The refusal is no news to the user.
	err := p.start(options, r.terminal, "", func(next *run) {
		next.triedForms, next.forgot = tried, r.forgot
		if options.Resume != "" {
			next.tracker.Resumed(saved.State.SessionID, saved.State.Task)
		}
		r.stop()
	})
	if err != nil {
		slog.Warn("a program that refused its command line was not started again", "panel", p.id, "error", err)
		return false
	}
	t.workspace.Background.Go(func() {
		t.withdrawNote(r)
		r.process.Close()
	})
	return true
}
