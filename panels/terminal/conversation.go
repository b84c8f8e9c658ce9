package terminal

import (
	"slices"
	"strings"
	"sync"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/agents/transcript"
)

const (
	// maxUnplaced bounds the prompts that are sought at once. Most are found at the first
	// look; a slash command or a stray Enter never is.
	maxUnplaced = 8
	// unplacedFor is how long one is sought. A launch prompt may wait behind a dialog.
	unplacedFor = time.Hour
	// lookPause is the least time between looks, and gives a CLI time to write.
	lookPause = 400 * time.Millisecond
	// lookShare keeps the looks at a large store to one part in so many of the time.
	lookShare = 50
)

// conversation is what is known of the one that a run's agent is in, beside its tracker's SessionID.
type conversation struct {
	// Store is where the CLI keeps it. Chosen is the id that Quay gave the CLI instead.
	Store  transcript.Store
	Chosen string
	// Unplaced are the prompts that are yet to be found in Store, oldest first.
	Unplaced []transcript.Prompt
	// Contested is set once the oldest of them has had a rival, and so is sought until a later one is found.
	Contested bool
}

// conversationFinder finds out which conversation each agent is in.
type conversationFinder struct {
	panels func() []*panel
	// looking is taken before any panel's lock.
	looking sync.Mutex
	due     chan struct{}
}

func (f *conversationFinder) nudge() {
	select {
	case f.due <- struct{}{}:
	default:
	}
}

// run looks after a prompt, and after output while one is unplaced. Idle agents cost nothing.
func (f *conversationFinder) run(done <-chan struct{}) {
	for pause := lookPause; ; {
		select {
		case <-f.due:
		case <-done:
			return
		}
		// The second look is for a file that is written after the last output.
		for range 2 {
			time.Sleep(pause)
			began := time.Now()
			f.look()
			pause = max(lookPause, lookShare*time.Since(began))
		}
	}
}

// look reads the disk.
func (f *conversationFinder) look() {
	f.looking.Lock()
	defer f.looking.Unlock()
	type search struct {
		agents []transcript.Agent
		panels []*panel
		runs   []*run
		// archive is set if the store is a database. Only an agent in a shell is sought in one.
		archive transcript.Archive
	}
	searches := map[transcript.Store]search{}
	var occupied []string
	for _, p := range f.panels() {
		p.mu.Lock()
		if p.takeSubmissions(); p.run != nil && p.run.stillSeeks() {
			c := p.run.conversation
			s := searches[c.Store]
			searches[c.Store] = search{append(s.agents, transcript.Agent{Prompts: c.Unplaced, Dir: p.entry.Spec().Dir}), append(s.panels, p), append(s.runs, p.run), p.typedCLI().Archive}
		} else if p.run.isAlive() {
			occupied = append(occupied, p.state.SessionID)
		}
		p.mu.Unlock()
	}
	for store, s := range searches {
		for i, r := range s.runs {
			s.agents[i].Screen = strings.Join(r.terminal.Screen(), "")
		}
		var matches []transcript.Match
		if store.Database == "" {
			matches = store.Identify(s.agents, occupied)
		} else if s.archive != nil {
			matches = store.IdentifyIn(s.archive, s.agents, occupied)
		}
		for i, match := range matches {
			if match.ID != "" {
				s.panels[i].place(s.runs[i], s.agents[i].Prompts[match.Prompt], match)
			}
		}
	}
}

// FindConversations looks once more, before the workspace is saved for the last time. It blocks.
func (t *Terminals) FindConversations() { t.finder.look() }

// submitted takes note of a prompt that the agent has been given.
func (p *panel) submitted(prompt transcript.Prompt) {
	r, c := p.run, &p.run.conversation
	command, _, _ := strings.Cut(strings.TrimSpace(prompt.Text), " ")
	if command == "/clear" || command == "/new" {
		// A CLI that announces its prompts says so itself, and a busy one may refuse.
		if !p.announcesPrompts() && p.state.Status != status.Working {
			r.tracker.LeftSession()
			p.talked, *c = false, conversation{Store: c.Store}
		}
	} else {
		// A slash command may stand for a prompt. A full peer then names its conversation.
		p.talked, r.prompted = p.talked || !strings.HasPrefix(command, "/") || p.cli.Level < agents.FullPeer, true
		if c.Chosen != "" {
			r.tracker.Recognised(c.Chosen, prompt.Text)
		} else if (c.Store.Root != "" || c.Store.Database != "" && p.isShell()) && !p.announcesPrompts() {
			prompt.In = r.tracker.State().SessionID
			// A copy, as the list is read without the lock. The oldest stays: strays follow a prompt.
			if c.Unplaced = append(slices.Clone(c.Unplaced), prompt); len(c.Unplaced) > maxUnplaced {
				c.Unplaced = slices.Delete(c.Unplaced, 1, 2)
			}
		}
	}
	r.seeking.Store(len(c.Unplaced) > 0)
	p.terminals.finder.nudge()
	p.observe()
	p.changed()
}

// takeSubmissions collects what has been submitted since it was last called.
func (p *panel) takeSubmissions() {
	if p.run != nil && p.run.mailbox != nil {
		for _, prompt := range p.run.mailbox.TakeSubmissions() {
			p.submitted(prompt)
		}
	}
}

// stillSeeks gives up the prompts that are too old, and reports whether any is left.
func (r *run) stillSeeks() bool {
	c := &r.conversation
	for len(c.Unplaced) > 0 && time.Since(c.Unplaced[0].At) > unplacedFor {
		c.Unplaced, c.Contested = c.Unplaced[1:], false
	}
	r.seeking.Store(len(c.Unplaced) > 0)
	return len(c.Unplaced) > 0
}

// place puts the agent in the conversation where one of r's prompts was found.
func (p *panel) place(r *run, prompt transcript.Prompt, match transcript.Match) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &r.conversation
	at := slices.Index(c.Unplaced, prompt)
	if at < 0 || p.run != r {
		return // The agent has moved on meanwhile.
	}
	if c.Contested = match.Contested || c.Contested && at == 0; !c.Contested && match.Confirmed {
		at++
	}
	c.Unplaced, p.transcript = c.Unplaced[at:], transcriptFile{match.ID, match.File}
	r.seeking.Store(len(c.Unplaced) > 0)
	task := prompt.Text
	if prompt.Screen != "" {
		task = "" // The user's keys may have made something else of it.
	}
	r.tracker.Recognised(match.ID, task)
	p.observe()
	p.changed()
}

// transcriptFile is where the conversation with that id was seen.
type transcriptFile struct{ id, path string }

// of is the file of the conversation that state is in, if that is known.
func (f transcriptFile) of(state status.State) string {
	if f.id == state.SessionID {
		return f.path
	}
	return ""
}
