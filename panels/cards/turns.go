package cards

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"quay/agents"
	"quay/memory"
)

const (
	// turnsPause separates looks at the CLIs' files. After a session's last change there are turnsLooks more,
	// as a CLI may write a turn down after it has reported the turn's end.
	turnsPause = 500 * time.Millisecond
	turnsLooks = 6
)

func (c *Cards) keepsTurns(project string) bool {
	return !c.around.Settings().Projects[project].NoConversations
}

// read adds to what was seen of a session what its CLI's file says. skipped counts
// the entries that were damaged or unknown.
func (c *Cards) read(seen memory.Session) (t memory.Transcript, skipped int, err error) {
	t.Session = seen
	cli, err := c.around.Settings().Catalog().Lookup(agents.Kind(seen.Kind))
	if err != nil || cli.Archive == nil {
		return t, 0, err
	}
	stamp := cli.Archive.Stamp(seen.File, seen.Conversation)
	talk, err := cli.Archive.Read(seen.File, seen.Conversation)
	if err != nil {
		return t, talk.Skipped, err
	}
	for _, turn := range talk.Turns {
		t.Turns = append(t.Turns, memory.Turn{At: turn.At, Prompt: turn.Prompt, Answer: turn.Answer})
	}
	// A driver that names files knows which edits were refused, and a session that said `nothing` names none.
	if t.Stamp = stamp; len(seen.Touched) == 0 && (seen.Key == "" || seen.Prompted && !cli.AnnouncesPrompts) {
		t.Touched = relativePaths(cmp.Or(seen.Worktree, seen.Project), seen.Dir, talk.Files)
	}
	return t, talk.Skipped, nil
}

// readEnded asks again whether turns are kept, since a session that a crash ended was last seen before it.
func (c *Cards) readEnded(seen memory.Session) memory.Transcript {
	if !c.keepsTurns(seen.Project) {
		return memory.Transcript{Session: seen}
	}
	t, _, err := c.read(seen)
	if err != nil {
		slog.Warn("reading a conversation", "error", err)
	}
	return t
}

// followed is how far the turns of a session that goes on have been stored.
type followed struct {
	conversation, file, stamp string
	turns                     int
	inTurn                    bool
	// last is when the last stored turn began.
	last time.Time
	// looks counts those that are left even if the workspace does not change.
	looks int
}

// followTurns stores each turn of the sessions that go on as it ends, until the workspace closes.
// Sessions that rest cost nothing.
func (s *Sessions) followTurns(ongoing func() map[string]draft) {
	changes, cancel := s.workspace.Feed.Subscribe()
	defer cancel()
	var all map[string]followed
	for {
		select {
		case <-time.After(turnsPause):
		case <-s.workspace.Feed.Done():
			return
		}
		before, lookAgain := all, false
		all = map[string]followed{}
		s.mu.Lock()
		for key, d := range ongoing() {
			all[key] = s.keepTurns(d, before[key])
			lookAgain = lookAgain || all[key].looks > 0
		}
		s.mu.Unlock()
		if !lookAgain {
			select {
			case <-changes:
			case <-s.workspace.Feed.Done():
				return
			}
		}
	}
}

// keepTurns stores what is new of a session's turns. It leaves out one that is running, whose prompt would else
// be the first thing that the agent's own search finds.
func (s *Sessions) keepTurns(d draft, f followed) followed {
	if d.archive == nil || d.Conversation == "" || !s.cards.keepsTurns(d.Project) || d.Empty() && d.turns == 0 {
		return followed{}
	}
	if f.conversation != d.Conversation {
		f = followed{conversation: d.Conversation, looks: turnsLooks}
	}
	moved := f.turns != d.turns || f.inTurn != d.inTurn
	if f.turns, f.inTurn, f.looks = d.turns, d.inTurn, f.looks-1; moved {
		f.looks, f.stamp = turnsLooks, ""
	} else if d.inTurn && f.file != "" {
		return f
	}
	stamp := ""
	if f.file != "" {
		stamp = d.archive.Stamp(f.file, d.Conversation)
	}
	if stamp == "" && f.looks > 0 || stamp == "" && f.file != "" { // It is yet to be written, or it has moved.
		f.file = s.fileOf(d)
	}
	if f.file == "" || stamp != "" && stamp == f.stamp {
		return f
	}
	// A failure waits for the conversation's next change, and is reported if the session's end meets it too.
	d.File, f.stamp, f.looks = f.file, d.archive.Stamp(f.file, d.Conversation), turnsLooks
	err := s.write(d, func(seen memory.Session) error {
		// Tracking may have begun before the CLI had a file.
		if err := s.cards.store.Track(seen); err != nil {
			return err
		}
		t, _, err := s.cards.read(seen)
		if d.inTurn && len(t.Turns) > 0 {
			t.Turns, t.Stamp = t.Turns[:len(t.Turns)-1], ""
		}
		t.Turns = slices.DeleteFunc(t.Turns, func(turn memory.Turn) bool { return turn.At.Before(f.last) })
		if err != nil || len(t.Turns) == 0 {
			return err
		}
		defer s.cards.wrote()
		// A session that has nothing to hand over may have no card yet, and so keeps none of them.
		if err = s.cards.store.KeepTurns(t); err == nil && !t.Empty() {
			f.last = t.Turns[len(t.Turns)-1].At
		}
		return err
	})
	if err != nil {
		slog.Warn("storing a session's turns", "error", err)
	}
	return f
}
