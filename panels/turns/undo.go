package turns

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/turns/records"
)

const (
	movedIn = "may have been moved in from outside, and be the only copy; redo brings it back"
	// clockTick is how far a file's time may lag the moment at which it was written.
	clockTick = 2 * time.Second
)

// undoing is an undo or a redo that has been worked out.
type undoing struct {
	api.UndoPlan
	turn records.Turn
	// changes are those to take back.
	changes []records.Change
	plan    *records.Plan
}

// Plan implements api.Turns.
func (t *Turns) Plan(ctx context.Context, request api.UndoRequest) (plan api.UndoPlan, err error) {
	err = t.inHistory(ctx, request.Panel, func(h *history) error {
		u, err := h.plan(ctx, request)
		if plan = u.UndoPlan; err == nil && request.WithDiff {
			var changes []records.Change
			for _, step := range u.plan.Steps {
				if step.Conflict == "" {
					changes = append(changes, step.Change)
				}
			}
			compared, _ := compare(ctx, changes, u.plan.Content) // The list of files stands without it.
			plan.Diff = compared.Files
		}
		return err
	})
	return plan, err
}

func (h *history) plan(ctx context.Context, request api.UndoRequest) (u undoing, err error) {
	var w work
	if request.Redo {
		u.turn, w, err = h.toRedo(request.Turn)
	} else {
		u.turn, w, err = h.toUndo(request.Turn)
	}
	if err != nil {
		return u, err
	}
	request.Panel, request.Turn = h.panel.ID, u.turn.Number
	u.UndoPlan = api.UndoPlan{UndoRequest: request, Name: h.panel.Name, Task: u.turn.Task, LeftOut: leftOutOf(w.changes)}
	if u.plan, err = h.PlanRevert(ctx, w.changes); err != nil {
		return u, err
	}
	// A file that was undone and then edited is the user's. One that still has the turn's edits, as after a failed write, is offered again.
	edited := map[string]bool{}
	for _, step := range u.plan.Steps {
		edited[step.Path] = w.undone[step.Path] && (step.Merged || step.Conflict != "")
	}
	u.plan.Steps = slices.DeleteFunc(u.plan.Steps, func(step records.Step) bool { return edited[step.Path] })
	u.changes = w.changes
	comingBack := map[records.Hash]bool{}
	for _, step := range u.plan.Steps {
		comingBack[step.After.Hash] = true
	}
	for _, step := range u.plan.Steps {
		file := api.UndoFile{Path: step.Path, Action: actionOf(step), Conflict: step.Conflict, Doubt: w.doubts[step.Path], Seen: seenOf(step)}
		// A move keeps a file's time. One that moved within the checkout comes back under its old name.
		if !request.Redo && step.Before.Kind == records.File && step.Written.Before(u.turn.Began.Add(-clockTick)) && !comingBack[step.Before.Hash] {
			file.Caution = movedIn
		}
		if !step.IsOfFolder() || step.Conflict != "" {
			u.Files = append(u.Files, file)
		}
	}
	if len(u.Files) == 0 {
		return u, fmt.Errorf("There is nothing to %s: the files of turn %d of %s are that way already.%s", verbOf(request), u.turn.Number, h.panel.Name, leftOutSentence(u.LeftOut))
	}
	return u, nil
}

func seenOf(step records.Step) string {
	return fmt.Sprintf("%x", []records.Version{step.Before, step.After})
}

func verbOf(request api.UndoRequest) string {
	if request.Redo {
		return "redo"
	}
	return "undo"
}

func actionOf(step records.Step) string {
	switch {
	case step.Merged:
		return "merge"
	case !isThere(step.After):
		return "delete"
	case !isThere(step.Before):
		return "bring back"
	}
	return "restore"
}

// toUndo finds a turn by its number, or else the last one that has anything to take back.
func (h *history) toUndo(number int) (turn records.Turn, w work, err error) {
	for _, candidate := range slices.Backward(h.own) {
		if number != 0 {
			break
		}
		if w, err = h.workOf(candidate); err != nil {
			return turn, w, err
		}
		// Passing over a turn that changed something unrecorded would undo another than the user means.
		if w.hasFilesToUndo() || candidate.Problem != "" || len(candidate.Undos) == 0 && len(leftOutOf(w.changes)) > 0 {
			number = candidate.Number
		}
	}
	if number == 0 {
		return turn, w, fmt.Errorf("There is nothing to undo: no recorded turn of %s has changed a file that is not undone already.", h.panel.Name)
	}
	if turn, err = h.turn(number); err != nil {
		return turn, w, err
	} else if isOpen(turn) {
		return turn, w, fmt.Errorf("%s is still in turn %d. Interrupt it, or wait for it to end, and then undo.", h.panel.Name, number)
	}
	w, err = h.workOf(turn)
	return turn, w, err
}

// toRedo returns, as work, the changes of the last undo.
func (h *history) toRedo(number int) (turn records.Turn, w work, err error) {
	latest := 0
	for _, candidate := range h.own {
		if count := len(candidate.Undos); count > 0 && candidate.Undos[count-1] > latest && (number == 0 || number == candidate.Number) {
			turn, latest = candidate, candidate.Undos[count-1]
		}
	}
	if latest == 0 {
		return turn, w, fmt.Errorf("There is nothing to redo: no turn of %s is undone.", h.panel.Name)
	}
	undo, err := h.Records(latest-1, latest)
	return turn, work{changes: records.Sum(undo)}, err
}

// Undo implements api.Turns.
func (t *Turns) Undo(seen api.UndoPlan, paths []string) (news string, err error) {
	ctx := context.Background()
	var done []string
	err = t.inHistory(ctx, seen.Panel, func(h *history) error {
		if _, err := t.recordNow(ctx, h.place, h.Checkout); err != nil {
			return err
		}
		u, err := h.plan(ctx, seen.UndoRequest)
		if err != nil {
			return err
		}
		chosen, err := u.choose(seen, paths)
		if err != nil {
			return err
		}
		whole := len(chosen) == len(u.Files)
		if !whole {
			// A file may have counted on one that is not chosen to make way for it.
			if u.plan, err = h.PlanRevert(ctx, withFolders(u.changes, chosen)); err != nil {
				return err
			}
		}
		record, err := u.plan.Apply()
		if record == 0 {
			return err
		}
		if done = chosen; !seen.Redo {
			u.turn.Undos = append(u.turn.Undos, record)
		} else if whole && err == nil {
			u.turn.Undos = u.turn.Undos[:len(u.turn.Undos)-1]
		}
		if err != nil {
			err = fmt.Errorf("Some files were not changed: %w", err)
		}
		return errors.Join(err, h.KeepTurn(u.turn))
	})
	if t.parts.Changed(); err != nil {
		return "", err
	}
	return t.announce(seen, done), nil
}

// choose returns the paths to do, if each is as the user was shown it.
func (u undoing) choose(seen api.UndoPlan, paths []string) (chosen []string, err error) {
	shown, named := map[string]string{}, map[string]bool{}
	for _, file := range seen.Files {
		shown[file.Path] = file.Seen
	}
	for _, name := range paths {
		if named[name] = true; shown[name] == "" {
			return nil, fmt.Errorf("Nothing was changed: turn %d has nothing to %s in %s.", u.Turn, verbOf(u.UndoRequest), diff.Visible(name))
		}
	}
	var obstacles []string
	for _, file := range u.Files {
		switch {
		case len(paths) > 0 && !named[file.Path]:
		case file.Seen != shown[file.Path]:
			return nil, fmt.Errorf("Nothing was changed: %s changed after you were shown it. Look again.", diff.Visible(file.Path))
		case file.Conflict != "" || file.Doubt != "" && len(paths) == 0:
			obstacles = append(obstacles, file.Obstacle())
		default:
			chosen = append(chosen, file.Path)
		}
	}
	if len(obstacles) > 0 {
		return nil, fmt.Errorf("Nothing was changed.\n%s", strings.Join(obstacles, "\n"))
	}
	return chosen, nil
}

// withFolders keeps the changes of the chosen paths, and of the folders above them.
func withFolders(changes []records.Change, chosen []string) []records.Change {
	named, above := map[string]bool{}, map[string]bool{}
	for _, name := range chosen {
		named[name] = true
		for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
			above[parent] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c records.Change) bool { return !named[c.Path] && (!above[c.Path] || !c.IsOfFolder()) })
}

// announce tells the agent, and returns the sentences for the user.
func (t *Turns) announce(plan api.UndoPlan, paths []string) string {
	const listed = 40
	var names []string
	for _, name := range paths[:min(len(paths), listed)] {
		names = append(names, diff.Visible(name))
	}
	if len(paths) > listed {
		names = append(names, fmt.Sprintf("and %d more", len(paths)-listed))
	}
	did, state := "Undid", "undid your turn %d, so these files no longer have its edits"
	if plan.Redo {
		did, state = "Redid", "took back the undo of your turn %d, so these files have its edits again"
	}
	message := status.Notice + "The user " + fmt.Sprintf(state, plan.Turn) + ": " + strings.Join(names, ", ") +
		". Commits and ignored files were not touched. Read a file again before you next edit it. Change nothing now, and wait for the next request."
	news := fmt.Sprintf("%s turn %d of %s in %s.%s", did, plan.Turn, plan.Name, git.SomeOf(paths), leftOutSentence(plan.LeftOut))
	if err := t.parts.Tell(plan.Panel, message); err != nil {
		return news + " It could not be told. " + err.Error()
	}
	return news
}

func leftOutSentence(files []api.LeftOut) string {
	if len(files) == 0 {
		return ""
	}
	var names []string
	for _, file := range files {
		names = append(names, file.String())
	}
	return " Left out: " + git.SomeOf(names) + "."
}
