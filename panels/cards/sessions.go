package cards

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/agents/transcript"
	"quay/memory"
	"quay/panels/feature"
)

// trackPause gathers the changes of a busy session into one write.
const trackPause = 100 * time.Millisecond

// Thread is what memory knows of the session that an agent is in. The agent's
// panel keeps it under its own lock, and hands it to a later Quay.
type Thread struct {
	// ID is set at the first capture, so that it holds even if the CLI names its session only later.
	ID string
	// Key names this one session, and stands in for the CLI's name where there is none.
	Key string
	// NothingAt is the turn in which the agent said that it has nothing to hand over, plus one.
	NothingAt int
	// FollowsAnother is set for a session after the program's first, and Prompted at a session's first prompt.
	FollowsAnother, Prompted bool
}

// Session is an agent's session as its panel shows it, for as long as the panel's lock is held.
type Session struct {
	status.Session
	Thread *Thread
	Turns  int
	// Panel is the panel's name, and Worktree is empty outside a linked one.
	Panel, Project, Dir, Worktree string
	Kind                          agents.Kind
	KindTitle                     string
	// StoredFiles, if set, reads from the CLI's own record which files a conversation changed.
	StoredFiles func(conversation string) []string
	// Archive, if set, reads the turns of the conversations in Store.
	Archive transcript.Archive
	Store   transcript.Store
	// Prompted is set once the program has been given a prompt, and InTurn while it is known to work on one.
	Prompted, InTurn bool
}

// Agents gives the sessions that go on. Each call of use is under that panel's lock.
type Agents interface {
	EachSession(use func(Session))
	// WithSession reports whether the agent runs. named is the session's id, if the caller has been told it.
	WithSession(panel, named string, use func(Session)) bool
}

// Sessions keeps what has been seen of the agents' sessions on disk, so that a crash loses no automatic card.
type Sessions struct {
	workspace feature.Workspace
	cards     *Cards

	// mu is held from looking at a session until that is written, so that a session's end is written last.
	// It is taken before any panel's lock.
	mu sync.Mutex
	// tracked is what the store has of each session that goes on, by its key.
	tracked map[string]memory.Session
}

// NewSessions tracks none until Follow.
func NewSessions(workspace feature.Workspace, cards *Cards) *Sessions {
	return &Sessions{workspace: workspace, cards: cards, tracked: map[string]memory.Session{}}
}

// draft is a card as it would be if the session ended now, less what needs the disk.
type draft struct {
	memory.Session
	storedFiles func(conversation string) []string
	archive     transcript.Archive
	store       transcript.Store
	turns       int
	inTurn      bool
}

// threadID is short enough for a model to copy. It follows from the CLI's own id where there
// is one, so a resumed session goes on with its thread.
func threadID(kind agents.Kind, origin, conversation string) string {
	digest := sha256.Sum256([]byte(origin + "\x00" + conversation))
	return fmt.Sprintf("%s-%x", kind, digest[:6])
}

// draftOf says nothing but the session's names if the agent has nothing to hand over.
func (s *Sessions) draftOf(session Session) draft {
	thread := session.Thread
	if thread.Key == "" {
		thread.Key = rand.Text()
		s.workspace.Feed.Changed() // The keeper's note must have it.
	}
	d := draft{archive: session.Archive, store: session.Store, turns: session.Turns, inTurn: session.InTurn}
	d.Key, d.Conversation, d.Agent, d.Worktree = thread.Key, session.ID, session.KindTitle, session.Worktree
	d.ID = cmp.Or(thread.ID, threadID(session.Kind, s.cards.around.Origin(session.Project), cmp.Or(session.ID, thread.Key)))
	d.Kind, d.Dir, d.Project = string(session.Kind), session.Dir, session.Project
	if thread.NothingAt == session.Turns+1 && len(session.Files) == 0 {
		return d
	}
	d.Task, d.LastAnswer, d.Touched = session.Task, session.LastAnswer, session.Files
	if sender, body, cut := strings.Cut(d.Task, "] "); cut && strings.HasPrefix(sender, "[from ") {
		d.Task = body // The task came as a message, whose prefix would make a poor title.
	}
	d.Prompted = session.Prompted && session.Archive != nil && session.ID != ""
	if !d.Empty() {
		d.storedFiles = session.StoredFiles
	}
	return d
}

// Follow writes the cards of the sessions that ended unseen, and from then on tracks those that go on.
func (s *Sessions) Follow(running Agents) {
	ongoing := func() map[string]draft {
		drafts := map[string]draft{}
		running.EachSession(func(session Session) {
			d := s.draftOf(session)
			drafts[d.Key] = d
		})
		return drafts
	}
	s.workspace.Background.Finish(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		drafts := ongoing()
		recovered, err := s.cards.store.Recover(func(key string) bool { return drafts[key].Key != "" })
		if err != nil {
			slog.Warn("saving the cards of sessions that were cut off", "error", err)
		}
		if recovered {
			s.cards.wrote()
		}
	})
	go s.followTurns(ongoing)
	s.workspace.Feed.Follow(trackPause, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for key, d := range ongoing() {
			if was, tracked := s.tracked[key]; reflect.DeepEqual(was, d.Session) || !tracked && d.Empty() {
				continue
			}
			// A failure waits for the session's next change, and is reported if its end meets it too.
			s.tracked[key] = d.Session
			if err := s.write(d, s.cards.store.Track); err != nil {
				slog.Warn("tracking a session", "error", err)
			}
		}
	})
}

// Conclude saves the card of a session that has ended, in the background. A quit or a restart waits for it.
func (s *Sessions) Conclude(ended Session) {
	d, unused := s.draftOf(ended), ended.Thread.ID == "" && ended.Thread.NothingAt == 0
	if *ended.Thread = (Thread{FollowsAnother: true}); unused && d.Empty() {
		return
	}
	s.workspace.Background.Finish(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.cards.wrote()
		delete(s.tracked, d.Key)
		if err := s.write(d, s.cards.store.Conclude); err != nil {
			slog.Warn("saving a session's card", "error", err)
			s.workspace.Feed.Notice(fmt.Sprintf("No memory card was saved for %s. %v", ended.Panel, err))
		}
	})
}

// write completes a draft with what needs the disk, and gives it to save.
func (s *Sessions) write(d draft, save func(memory.Session) error) error {
	repo, err := s.cards.store.Claim(d.Project)
	if err != nil {
		return err
	}
	if d.storedFiles != nil {
		d.Touched = d.storedFiles(d.Conversation)
	}
	if d.File == "" {
		d.File = s.fileOf(d)
	}
	d.Repo, d.Touched = repo.Name, relativePaths(cmp.Or(d.Worktree, d.Project), d.Dir, d.Touched)
	return save(d.Session)
}

// fileOf is the CLI's file of the conversation, if its turns are to be kept.
func (s *Sessions) fileOf(d draft) string {
	if d.archive == nil || !s.cards.keepsTurns(d.Project) {
		return ""
	}
	return d.archive.File(d.store, d.Conversation)
}

// relativePaths writes files from the top of their checkout, so that they mean the same in every worktree and
// wherever in it an agent ran. dir is where that was.
func relativePaths(checkout, dir string, files []string) []string {
	files = slices.Clone(files)
	for i, file := range files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		if relative, err := filepath.Rel(checkout, file); err == nil && filepath.IsLocal(relative) {
			files[i] = filepath.ToSlash(relative)
		}
	}
	return files
}
