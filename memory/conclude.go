package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Limits, in characters, on what Quay copies from a session into a card.
const (
	titleLimit  = 80
	taskLimit   = 4000
	answerLimit = 4000
	touchedMax  = 200
)

// Session is what Quay saw of an agent session. Track stores it.
type Session struct {
	// ID names its thread, and Key this one session of the thread's.
	ID  string `json:"id"`
	Key string `json:"key"`
	// Conversation is the CLI's own name for it, if that is known.
	Conversation string   `json:"conversation,omitempty"`
	Repo         string   `json:"repo"`
	Agent        string   `json:"agent,omitempty"`
	Worktree     string   `json:"worktree,omitempty"`
	Task         string   `json:"task,omitempty"`
	LastAnswer   string   `json:"last_answer,omitempty"`
	Touched      []string `json:"touched,omitempty"`
	// Kind names the CLI, and Dir is where it ran. File is its record of the conversation, if the turns are to be kept.
	Kind string `json:"kind,omitempty"`
	Dir  string `json:"dir,omitempty"`
	File string `json:"file,omitempty"`
	// Project is the main folder of its repository.
	Project string `json:"project,omitempty"`
	// Prompted says that File has a prompt of this session, even if Task does not.
	Prompted bool `json:"prompted,omitempty"`
}

// Empty reports that nothing was seen that a card could say.
func (seen Session) Empty() bool {
	return seen.Task == "" && seen.LastAnswer == "" && len(seen.Touched) == 0 && !seen.Prompted
}

// trimmed is what may be stored of the session.
func (seen Session) trimmed(mask func(string) string) Session {
	// Masking comes before shortening, which could cut a secret to something no rule knows.
	seen.Task = shorten(strings.TrimSpace(mask(printable(seen.Task))), taskLimit)
	seen.LastAnswer = shorten(strings.TrimSpace(mask(printable(seen.LastAnswer))), answerLimit)
	seen.Touched = seen.Touched[:min(len(seen.Touched), touchedMax)]
	return seen
}

// Conclude saves the card of a session that has ended, unless there is nothing to say or the user has deleted its
// thread. It only adds to what the agent or the user wrote, and it never writes Next: a new session is handed that
// word for word.
func (s *Store) Conclude(seen Session) error { return s.conclude(seen.trimmed(s.Mask)) }

func (s *Store) conclude(seen Session) error {
	transcript := Transcript{Session: seen}
	if seen.File != "" && s.ReadTranscript != nil {
		transcript = s.ReadTranscript(seen)
	}
	return s.record(transcript, false)
}

// KeepTurns stores the turns of a session that goes on. If its thread has no card, it gets a draft, by which the
// turns can be found. Turns may leave out the earlier ones.
func (s *Store) KeepTurns(t Transcript) error { return s.record(t, true) }

func (s *Store) record(t Transcript, goesOn bool) error {
	t = t.cleaned(s.Mask)
	var refused error
	var current Card
	err := s.update(func(tx *bolt.Tx) error {
		t.ID = t.thread(tx)
		history, err := threadCards(tx, t.ID)
		if err != nil {
			return err
		}
		if len(history) > 0 {
			current = history[len(history)-1]
		}
		if !wasDeleted(tx, t.ID) {
			if card := current; current.Draft || !t.Empty() && (!goesOn || len(history) == 0) {
				if !t.Empty() {
					card = t.card(history)
				}
				// A card that cannot be kept is reported once, and not at every start.
				card.Draft = goesOn
				if refused = card.clean(s.Mask); refused == nil {
					if current, err = s.revise(tx, card, time.Now()); err != nil {
						return err
					}
				}
			}
			if _, err := t.keep(tx); err != nil {
				return err
			}
		}
		if goesOn {
			return nil
		}
		return t.settle(tx)
	})
	if err == nil && current.Repo != "" {
		s.indexSoon(current.Repo)
	}
	return cmp.Or(err, refused)
}

// card is the thread's current card with what was seen added.
func (seen Session) card(history []Card) Card {
	card, task := Card{SessionID: seen.ID, Repo: seen.Repo, Agent: seen.Agent, Worktree: seen.Worktree, Author: ByQuay}, seen.Task
	if answer := withoutQuotedMemory(seen.LastAnswer); answer != "" || task != "" {
		seen.LastAnswer = answer
	}
	if len(history) > 0 {
		card.Notes = history[len(history)-1].Notes
	}
	if title, continued := strings.CutPrefix(task, handoverOpening); continued {
		// The rest of that prompt is the earlier card, whose next step is no longer true.
		title, _, _ = strings.Cut(title, "\n")
		card.Title, task = cmp.Or(card.Title, title), handoverOpening+title
	}
	card.Objective = cmp.Or(card.Objective, task)
	card.Title = cmp.Or(card.Title, headline(cmp.Or(task, seen.LastAnswer, "Changed "+strings.Join(seen.Touched, ", "))))
	card.Touched = addLines(card.Touched, seen.Touched)
	if seen.LastAnswer != "" {
		card.Status = withAnswer(writtenStatus(history), seen.LastAnswer)
	}
	return card
}

func headline(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return shorten(line, titleLimit)
}

// writtenStatus is the last status that Quay did not write, so that a session that ends twice keeps one answer.
func writtenStatus(history []Card) string {
	for _, card := range slices.Backward(history) {
		if card.Author != ByQuay {
			return card.Status
		}
	}
	return ""
}

func withAnswer(status, answer string) string {
	switch {
	case status == "":
		return answer
	case strings.Contains(status, answer):
		return status
	}
	return status + "\n\nLast answer: " + answer
}

func addLines(text string, more []string) string {
	lines := strings.Split(text, "\n")
	for _, line := range more {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
