package remote

import (
	"context"
	"errors"
	"sync"

	"quay/agents/bus"
	"quay/panels/api"
)

// waits lets one wait name panels of several machines, and outlast a link. Waiting changes nothing, so
// unlike any other call it is asked for again on the next connection.
type waits struct {
	api.Waits
	all *Hosts
}

func (w waits) Reply(ctx context.Context, number int, held func(string)) (message bus.Message, err error) {
	w.all.mu.Lock()
	h := w.all.named(w.all.runs[int64(number)>>runShift])
	w.all.mu.Unlock()
	err = h.throughCuts(ctx, held, func() (err error) { message, err = w.Waits.Reply(ctx, number, held); return err })
	return message, err
}

func (w waits) For(ctx context.Context, asked api.Wait, held func(string)) ([]api.Outcome, error) {
	var telling sync.Mutex
	tell := func(why string) { telling.Lock(); defer telling.Unlock(); held(why) }
	machines, known := w.byMachine(asked.Panels), map[string]api.Outcome{}
	for again := len(machines) > 1 && !asked.Any; ; {
		now, err := w.onEach(ctx, machines, asked, tell)
		if err != nil {
			return nil, err
		}
		// A question is no final outcome: the user may have answered it while another machine's panels worked.
		var asking []string
		changed := false
		for _, o := range now {
			if changed, known[o.ID] = changed || known[o.ID].Result != o.Result, o; o.Result == api.ResultNeedsYou {
				asking = append(asking, o.ID)
			}
		}
		if !again || !changed || len(asking) == 0 {
			break
		}
		machines = w.byMachine(asking)
	}
	var outcomes []api.Outcome
	for _, id := range asked.Panels {
		if outcome, found := known[id]; found {
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes, nil
}

// byMachine has this machine's panels under nil.
func (w waits) byMachine(panels []string) map[*host][]string {
	machines := map[*host][]string{}
	for _, id := range panels {
		h := w.all.of(id)
		machines[h] = append(machines[h], id)
	}
	return machines
}

// onEach waits on the machines side by side, for all of them or with Any for the first.
func (w waits) onEach(ctx context.Context, machines map[*host][]string, asked api.Wait, held func(string)) (outcomes []api.Outcome, err error) {
	type part struct {
		outcomes []api.Outcome
		err      error
	}
	var waiting sync.WaitGroup
	defer waiting.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	parts := make(chan part, len(machines))
	for h, panels := range machines {
		own := asked
		own.Panels = panels
		waiting.Go(func() {
			var p part
			p.err = h.throughCuts(ctx, held, func() (err error) { p.outcomes, err = w.Waits.For(ctx, own, held); return err })
			parts <- p
		})
	}
	for left := len(machines); left > 0; left-- {
		p := <-parts
		if outcomes = append(outcomes, p.outcomes...); p.err != nil || asked.Any {
			return outcomes, p.err
		}
		for _, o := range p.outcomes {
			if o.Result == api.ResultNeedsYou && left > 1 {
				held(o.Name + " needs you: " + o.Text)
			}
		}
	}
	return outcomes, nil
}

// throughCuts calls wait again on each new connection, for as long as the link keeps trying. A nil host is this machine.
func (h *host) throughCuts(ctx context.Context, held func(string), wait func() error) error {
	if h == nil {
		return wait()
	}
	for {
		tried := h.online()
		err := wait()
		if !errors.As(err, new(linkDown)) {
			return err
		}
		held("The host " + h.name + " is offline. The wait goes on when it is back.")
		var stopped error
		if err := h.all.await(ctx, func() bool {
			if h.gone || h.state.Stopped {
				stopped = errors.New("The host " + h.name + " is offline, and Quay has stopped trying. " + h.why())
			}
			return stopped != nil || h.conn != nil && h.conn != tried
		}); err != nil || stopped != nil {
			return errors.Join(err, stopped)
		}
	}
}
