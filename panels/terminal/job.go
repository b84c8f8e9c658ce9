package terminal

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"quay/panels/api"
	"quay/term"
)

// A shell's foreground job is looked up jobDelay after output, which lets brief commands pass
// unseen, and then each jobStep while there is one, since the next of a list may print nothing.
const (
	jobDelay = 250 * time.Millisecond
	jobStep  = 2 * time.Second
)

// expectJob is called at each output of a shell.
func (p *panel) expectJob(r *run) {
	if r.jobLookDue.CompareAndSwap(false, true) {
		time.AfterFunc(jobDelay, func() {
			r.jobLookDue.Store(false)
			p.lookAtJob(r)
		})
	}
}

func (p *panel) lookAtJob(r *run) {
	if !r.isAlive() {
		return
	}
	var running string
	argv := r.process.Job()
	if p.followTypedAgent(r, argv); len(argv) > 0 {
		argv[0] = filepath.Base(argv[0])
		running = p.terminals.workspace.Headline(strings.Join(argv, " "))
	}
	p.signal(r, func() {
		if r.jobTimer != nil {
			r.jobTimer.Stop()
		}
		if running != "" {
			r.lastJob, r.jobTimer = running, time.AfterFunc(jobStep, func() { p.lookAtJob(r) })
			p.activity.Failure = api.CommandFailure{}
		}
		if running != p.activity.Running {
			p.activity.Running, p.activity.since = running, time.Now()
			p.changed()
		}
	})
}

// shellFolder is where a shell is: by the system where it can say, or else by OSC 7.
func (r *run) shellFolder() string { return cmp.Or(r.process.Folder(), r.terminal.Directory()) }

// takeMark hears how a shell's command ended. It needs the lock.
func (p *panel) takeMark(r *run, mark term.PromptEvent) {
	// A shell repeats the last status at each empty line, and a user's own prompt may repeat the mark with none.
	if mark.Mark != term.CommandEnd || mark.ExitCode < 0 || !p.isShell() || r.lastJob == "" && mark.ExitCode == r.lastStatus {
		return
	}
	var failure api.CommandFailure
	if isFailure(mark.ExitCode) {
		failure = api.CommandFailure{Command: r.lastJob, Code: mark.ExitCode}
		p.terminals.workspace.View.SetUnread(p.id, true)
	}
	r.lastJob, r.lastStatus = "", mark.ExitCode
	if failure != p.activity.Failure {
		p.activity.Failure, p.activity.Running, p.activity.since = failure, "", time.Now()
		p.changed()
	}
}

// isFailure leaves out the statuses of a program that was interrupted, ended or suspended on purpose.
func isFailure(code int) bool {
	const hangUp, interrupt, terminate, stopOnMac, stop = 128 + 1, 128 + 2, 128 + 15, 128 + 18, 128 + 20
	return code > 0 && code != hangUp && code != interrupt && code != terminate && code != stopOnMac && code != stop
}
