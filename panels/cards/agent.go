package cards

import (
	"errors"
	"time"

	"quay/memory"
	"quay/panels/api"
)

// briefCards is how many of the latest cards a new agent is told about.
const briefCards = 5

var errNotRunning = errors.New("Your panel is no longer running.")

// Brief says what the latest cards of a project are about. It is empty if there are none.
func (s *Sessions) Brief(project string) string {
	repo, err := s.cards.store.RepoAt(project)
	if err != nil {
		return "" // The agent's first use of a memory tool is told why.
	}
	latest, _ := s.cards.store.LatestHandovers(repo.Name, briefCards)
	return memory.Brief(latest, time.Now())
}

// agent implements api.AgentMemory.
type agent struct {
	sessions *Sessions
	running  Agents
	id       string
}

// Agent returns memory as the agent in that panel may use it.
func (s *Sessions) Agent(running Agents, id string) api.AgentMemory { return agent{s, running, id} }

func (a agent) project() (project string, running bool) {
	running = a.running.WithSession(a.id, "", func(session Session) { project = session.Project })
	return project, running
}

func (a agent) Brief() string {
	if project, running := a.project(); running {
		return a.sessions.Brief(project)
	}
	return ""
}

func (a agent) Search(query memory.Query) (api.Found, error) {
	project, running := a.project()
	if !running {
		return api.Found{}, errNotRunning
	}
	return a.sessions.cards.search(project, query)
}

func (a agent) Read(sessionID string) (memory.Card, error) { return a.sessions.cards.Read(sessionID) }

func (a agent) Conversation(sessionID string) (memory.Conversation, error) {
	return a.sessions.cards.Conversation(sessionID)
}

// changeThread also has the keeper's note, which holds the thread, brought up to date.
func (a agent) changeThread(named string, change func(Session)) error {
	if !a.running.WithSession(a.id, named, change) {
		return errNotRunning
	}
	a.sessions.workspace.Feed.Changed()
	return nil
}

func (a agent) Capture(named string, notes memory.Notes) (memory.Card, error) {
	var d draft
	if err := a.changeThread(named, func(session Session) {
		d = a.sessions.draftOf(session)
		session.Thread.ID, session.Thread.NothingAt = d.ID, 0
	}); err != nil {
		return memory.Card{}, err
	}
	cards := a.sessions.cards
	repo, err := cards.store.Claim(d.Project)
	if err != nil {
		return memory.Card{}, err
	}
	d.Repo = repo.Name
	card := memory.Card{Repo: d.Repo, Notes: notes, Agent: d.Agent, Worktree: d.Worktree, Author: memory.ByAgent}
	if card.SessionID, err = cards.store.ThreadOf(d.Session); err != nil {
		return card, err
	}
	defer cards.wrote()
	return cards.store.Save(card)
}

func (a agent) CaptureNothing(named string) error {
	return a.changeThread(named, func(session Session) { session.Thread.NothingAt = session.Turns + 1 })
}
