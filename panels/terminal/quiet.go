package terminal

import (
	"hash/fnv"
	"time"
	"unicode"

	"quay/agents/status"
)

// A working agent's screen is looked at once in each quietStep, and it is quiet after quietAfter with nothing new.
const (
	quietStep  = 10 * time.Second
	quietAfter = 2 * time.Minute
)

// quietWatch tells when a working agent last showed something new. Output alone says nothing, because
// a CLI turns its spinner and counts its seconds even while it hangs. So only letters and scrolling count.
type quietWatch struct {
	timer   *time.Timer
	seen    screenDigest
	changed time.Time
}

type screenDigest struct {
	letters     uint64
	historyRows int
}

// look takes the screen as it is now, and returns since when the agent has been quiet, if it is.
func (q *quietWatch) look(now time.Time, screen []string, historyRows int) (since time.Time) {
	hash := fnv.New64a()
	for _, row := range screen {
		for _, r := range row {
			if unicode.IsLetter(r) {
				hash.Write([]byte(string(r)))
			}
		}
	}
	if digest := (screenDigest{hash.Sum64(), historyRows}); digest != q.seen {
		q.seen, q.changed = digest, now
	}
	if now.Sub(q.changed) < quietAfter {
		return time.Time{}
	}
	return q.changed
}

// followQuiet starts the watch afresh, as any change of state is a sign of life. It needs the lock.
func (p *panel) followQuiet() {
	q := &p.quiet
	if q.changed, p.activity.QuietSince = time.Now(), (time.Time{}); p.state.Status == status.Working && q.timer == nil {
		q.timer = time.AfterFunc(quietStep, p.lookForQuiet)
	}
}

func (p *panel) lookForQuiet() {
	p.mu.Lock()
	defer p.mu.Unlock()
	q, terminal := &p.quiet, p.run.terminal
	if p.state.Status != status.Working {
		q.timer = nil
		return
	}
	if since := q.look(time.Now(), terminal.Screen(), terminal.HistoryRows()); !since.Equal(p.activity.QuietSince) {
		p.activity.QuietSince = since
		p.changed()
	}
	q.timer.Reset(quietStep)
}
