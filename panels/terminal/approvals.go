package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"quay/agents/status"
	"quay/panels/api"
)

// approvals are the requests that one agent has open, oldest first.
type approvals struct {
	changed func()
	// last numbers those of all agents.
	last *atomic.Int64

	mu   sync.Mutex
	open []*approval
}

type approval struct {
	api.Approval
	// key is how the CLI refers to the request when it is settled elsewhere.
	key string
	// decided has room for the one decision, which is sent as the approval
	// leaves its list. Undecided leaves the matter to the CLI's own dialog.
	decided chan status.Verdict
}

func (a *approvals) list() (listed []api.Approval) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, open := range a.open {
		listed = append(listed, open.Approval)
	}
	return listed
}

// ask shows the user a request. What it returns blocks until there is a decision. Silence never allows.
func (a *approvals) ask(key string, request status.Request) (await func(context.Context) status.Verdict) {
	asked := &approval{api.Approval{ID: int(a.last.Add(1)), Request: request}, key, make(chan status.Verdict, 1)}
	a.mu.Lock()
	a.open = append(a.open, asked)
	a.mu.Unlock()
	a.changed()
	return func(ctx context.Context) status.Verdict {
		select {
		case decision := <-asked.decided:
			return decision
		case <-ctx.Done():
			a.settle(status.Verdict{}, func(other *approval) bool { return other == asked })
			return status.Verdict{}
		}
	}
}

func (a *approvals) withdraw(key string) {
	a.settle(status.Verdict{}, func(open *approval) bool { return open.key == key })
}

func (a *approvals) withdrawAll() { a.settle(status.Verdict{}, func(*approval) bool { return true }) }

// settle gives a decision to the approvals that match, and reports whether there were any.
func (a *approvals) settle(decision status.Verdict, matches func(*approval) bool) (settled bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.open = slices.DeleteFunc(a.open, func(open *approval) bool {
		if !matches(open) {
			return false
		}
		open.decided <- decision
		settled = true
		a.changed()
		return true
	})
	return settled
}

// Decide implements api.Approvals.
func (t *Terminals) Decide(id int, decision status.Decision) error {
	return t.decide(id, status.Verdict{Decision: decision})
}

// maxReasonBytes bounds the reason for a denial.
const maxReasonBytes = 16 << 10

// DenyBecause implements api.Approvals.
func (t *Terminals) DenyBecause(id int, reason string) error {
	if len(reason) > maxReasonBytes {
		return fmt.Errorf("A reason may be %d KiB long. Deny the request, and send the rest as a message.", maxReasonBytes>>10)
	}
	return t.decide(id, status.Verdict{Decision: status.Deny, Reason: strings.TrimSpace(reason)})
}

// showHiddenDialog leaves a request that keeps the CLI's own dialog from showing to that dialog. It reports whether there was one.
func (p *panel) showHiddenDialog() bool {
	open := p.approvals.list()
	return len(open) > 0 && open[0].HidesDialog && p.terminals.Decide(open[0].ID, status.Undecided) == nil
}

func (t *Terminals) decide(id int, verdict status.Verdict) error {
	for _, p := range t.all() {
		open := p.approvals.list()
		i := slices.IndexFunc(open, func(a api.Approval) bool { return a.ID == id })
		if i < 0 {
			continue
		}
		if verdict.Decision == status.AllowAlways && open[i].Always == "" {
			return errors.New("This request can only be allowed once.")
		}
		decided, r := false, p.currentRun()
		p.signal(r, func() {
			if decided = p.approvals.settle(verdict, func(a *approval) bool { return a.ID == id }); decided && len(p.approvals.list()) == 0 {
				r.tracker.ApprovalSettled()
			}
		})
		if decided {
			return nil
		}
	}
	return errors.New("That request has already been answered.")
}
