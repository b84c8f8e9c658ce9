package turns

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/turns/records"
)

// history is one agent's turns, as a job sees them.
type history struct {
	*records.Checkout
	place git.Place
	panel *api.Panel
	// own are the agent's turns, and others those of the agents that share its checkout.
	own, others []records.Turn
}

// inHistory runs work in the queue of an agent's checkout. A turn that runs has been recorded up to now.
func (t *Turns) inHistory(ctx context.Context, reference string, work func(*history) error) error {
	p, err := t.workspace.Snapshot().Find(reference)
	if err != nil {
		return err
	} else if !p.IsAgent() {
		return fmt.Errorf("%s is not an agent, so it has no turns.", p.Name)
	}
	// What the agent started in stands, whatever it has done to the repository since.
	place, known := t.placeOfAgent(p.ID)
	if !known {
		if place, err = placeOf(ctx, p.Checkout); err != nil {
			return err
		}
	}
	return t.do(place, func(c *records.Checkout) error {
		last, err := lastTurn(c, p.ID)
		if err == nil && isOpen(last) && t.seesTurnOf(p.ID) {
			_, err = t.recordNow(ctx, place, c)
		} else if err == nil && isOpen(last) {
			last.EndUnseen = true
			err = t.closeTurn(place, c, last, time.Now())
		}
		all, readErr := c.Turns()
		if err != nil || readErr != nil {
			return fmt.Errorf("The turns of %s cannot be read: %w.", p.Name, cmp.Or(err, readErr))
		}
		h := &history{Checkout: c, place: place, panel: p}
		for _, turn := range all {
			if turn.Panel == p.ID {
				h.own = append(h.own, turn)
			} else if !isOpen(turn) || t.seesTurnOf(turn.Panel) {
				h.others = append(h.others, turn)
			}
		}
		return work(h)
	})
}

func (h *history) turn(number int) (records.Turn, error) {
	at := slices.IndexFunc(h.own, func(turn records.Turn) bool { return turn.Number == number })
	switch {
	case at < 0:
		return records.Turn{}, fmt.Errorf("Quay has no record of a turn %d of %s. `quay turns` lists those that it has.", number, h.panel.Name)
	case h.own[at].Problem != "":
		return records.Turn{}, fmt.Errorf("Turn %d of %s was not recorded: %s.", number, h.panel.Name, h.own[at].Problem)
	}
	return h.own[at], nil
}

// work is what changed in a turn.
type work struct {
	// changes include those of folders, and those that were left out.
	changes []records.Change
	// doubts say, by path, why a change may not be the agent's. undone has the paths that have been taken back.
	doubts map[string]string
	undone map[string]bool
}

func (h *history) workOf(turn records.Turn) (w work, err error) {
	w.doubts, w.undone = map[string]string{}, map[string]bool{}
	if turn.Problem != "" {
		return w, nil
	}
	to := turn.To
	if isOpen(turn) {
		to = math.MaxInt32
	}
	span, err := h.Records(turn.From, to)
	if err != nil {
		return w, err
	}
	for _, r := range span {
		company := h.companyIn(r)
		for _, c := range r.Changes {
			names := company
			for _, visitor := range r.Visitors {
				if strings.HasPrefix(c.Path, visitor.Prefix) {
					names = append(slices.Clip(names), visitor.Name)
				}
			}
			switch {
			case r.ByQuay:
				w.doubts[c.Path] = "was also changed by you, during the turn"
			case len(names) > 0:
				w.doubts[c.Path] = "may be the work of " + strings.Join(names, " or ") + ", who worked there at the same time"
			case turn.EndUnseen:
				w.doubts[c.Path] = "may have been changed after the turn, which ended while Quay was not running"
			case c.Late && r.At.Equal(turn.Ended):
				w.doubts[c.Path] = "may have been changed just after the turn"
			}
		}
	}
	w.changes = records.Sum(slices.DeleteFunc(span, func(r records.Record) bool { return r.ByQuay }))
	for _, number := range turn.Undos {
		undo, err := h.Records(number-1, number)
		if err != nil {
			return w, err
		}
		for _, c := range records.Sum(undo) {
			w.undone[c.Path] = true
		}
	}
	return w, nil
}

// companyIn names the other agents that were working while a record's changes were made.
func (h *history) companyIn(r records.Record) (names []string) {
	for _, other := range h.others {
		if other.Covers(r.Number) && !slices.Contains(names, other.Name) {
			names = append(names, other.Name)
		}
	}
	return names
}

// hasFilesToUndo reports whether a file of the turn has not been taken back.
func (w work) hasFilesToUndo() bool {
	return slices.ContainsFunc(w.changes, func(c records.Change) bool { return isOfFile(c) && !w.undone[c.Path] })
}

func isOfFile(c records.Change) bool { return !c.IsOfFolder() && c.WhyLeftOut() == "" }

func leftOutOf(changes []records.Change) []api.LeftOut {
	list := []api.LeftOut{}
	for _, c := range changes {
		if why := c.WhyLeftOut(); why != "" {
			list = append(list, api.LeftOut{Path: c.Path, Why: why})
		}
	}
	return list
}

func isThere(v records.Version) bool { return v.Kind == records.File || v.Kind == records.Link }

// List implements api.Turns.
func (t *Turns) List(ctx context.Context, reference string) (list []api.Turn, err error) {
	list = []api.Turn{}
	err = t.inHistory(ctx, reference, func(h *history) error {
		for _, turn := range h.own {
			w, err := h.workOf(turn)
			if err != nil {
				return err
			}
			listed := api.Turn{
				Number: turn.Number, Task: turn.Task, Began: turn.Began, Ended: turn.Ended, Problem: turn.Problem,
				Files: []api.TurnFile{}, LeftOut: leftOutOf(w.changes), Undone: len(turn.Undos) > 0 && !w.hasFilesToUndo(),
			}
			if isOpen(turn) {
				listed.Task = h.panel.Task
			}
			for _, c := range w.changes {
				file := api.TurnFile{Path: c.Path, Change: "modified", Undone: w.undone[c.Path]}
				if !isThere(c.Before) {
					file.Change = "added"
				} else if !isThere(c.After) {
					file.Change = "deleted"
				}
				if isOfFile(c) {
					listed.Files = append(listed.Files, file)
				}
			}
			list = append(list, listed)
		}
		return nil
	})
	return list, err
}
