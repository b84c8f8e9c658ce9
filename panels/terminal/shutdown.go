package terminal

import (
	"regexp"
	"sync"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/term/exactjson"
	"quay/term/keeper"
	"quay/term/pty"
)

const (
	// shutdownSpread is how long before Quay a program may be told of the same shutdown.
	// systemd gives each of several stages 90 s.
	shutdownSpread = 5 * time.Minute
	// quitTime is how long a program may take to exit once the user has told it to.
	quitTime = 15 * time.Second
)

// quitKeys follows the user's keys to tell a quit from a signal. Many programs exit with
// status 0 on either, and nothing else of a signal to another process can be seen.
type quitKeys struct {
	mu   sync.Mutex
	line string
	// unknown is set if keys other than text have gone into the line, or opened a menu.
	unknown bool
	// at is when a key was last pressed that may have been a quit.
	at time.Time
}

// quitLine matches a command to the CLI itself, an answer to its question, and the words for leaving.
var quitLine = regexp.MustCompile(`(?i)^\s*([/:].*|.?|yes|bye)\s*$|(^|[;&|])\s*(exit|quit|logout)\b`)

func (q *quitKeys) press(now time.Time, keys ...bus.Keystroke) {
	const longest = 256
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, key := range keys {
		quits := false
		switch key.Effect {
		case bus.Insert:
			// One letter may end a chord, as in Ctrl+X Q, or leave a full-screen program.
			quits = q.line == "" && len(key.Text) == 1
			q.line += key.Text
			q.line = q.line[max(0, len(q.line)-longest):]
		case bus.Backspace:
			q.line = q.line[:max(0, len(q.line)-1)]
		case bus.Submit:
			quits = q.unknown || quitLine.MatchString(q.line)
			q.line, q.unknown = "", false
		case bus.Cancel, bus.EraseLine:
			quits, q.line, q.unknown = key.Effect == bus.Cancel, "", false
		case bus.Escape:
		case bus.Edit: // Ctrl+D is one.
			quits, q.line, q.unknown = true, "", true
		default:
			q.unknown = true
		}
		if q.at = (time.Time{}); quits {
			q.at = now
		}
	}
}

func (q *quitKeys) asked(now time.Time) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return now.Sub(q.at) < quitTime
}

// noteExit decides whether a program that has just exited is to come back with the next Quay.
// A shutdown signals everything, may reach the program long before Quay, and may kill Quay unwarned.
func (p *panel) noteExit(code int) {
	const hangUp, kill, terminate = 128 + 1, 128 + 9, 128 + 15
	now := time.Now()
	asked := p.run.quitKeys.asked(now)
	if p.endedAt = now; asked {
		p.endedAt = time.Time{}
	}
	// An agent in a conversation has no reason of its own to leave in good order.
	leftUnasked := !asked && p.cli.IsAgent() && p.state.SessionID != "" && (code == 0 || code == pty.UnknownExit)
	p.cutOff = p.terminals.signalled.Load() && !asked || leftUnasked || code == hangUp || code == kill || code == terminate
}

// Signalled comes before a Quit that a signal asked for. The system may be shutting down, so an agent or a
// shell that has lately exited without the user's asking is taken to have been signalled too. It returns their ids.
func (t *Terminals) Signalled() (ended []string) {
	t.signalled.Store(true)
	for _, p := range t.all() {
		p.update(func() {
			lately := time.Since(p.endedAt) < shutdownSpread
			if p.cutOff = p.cutOff || lately && p.cli.Kind != agents.CustomCommand; p.cutOff && lately {
				ended = append(ended, p.id)
			}
		})
	}
	return ended
}

// Quit stops every program, with all that it started. None starts afterwards.
func (t *Terminals) Quit() {
	t.quitting.Store(true)
	t.parts.Keeper.Dismiss()
	var ids []string
	for _, p := range t.all() {
		p.Stop("was stopped")
		ids = append(ids, p.id)
	}
	t.workspace.Background.Go(func() { t.parts.Keeper.EndTagged(ids...) })
}

// EndAbandoned ends the programs that a keeper holds while no Quay runs, with all that they
// started, and the keeper. It reports whether there were any. Their panels come back as after a quit.
func EndAbandoned(programs *keeper.Client) bool {
	var ids []string
	for _, program := range programs.Inherited() {
		if n := (note{}); exactjson.Unmarshal(program.Note(), &n) == nil {
			ids = append(ids, n.Panel.ID)
		}
	}
	programs.Dismiss()
	programs.Close()
	programs.EndTagged(ids...)
	return len(programs.Inherited()) > 0
}
