package memory

import (
	"cmp"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"quay/memory/secret"
)

// Limits, in characters, on what Quay copies from a session into a card.
const (
	titleLimit  = 80
	taskLimit   = 4000
	answerLimit = 4000
	touchedMax  = 200
)

// Session is what Quay saw of an agent session that has ended.
type Session struct {
	ID, Repo, Agent  string
	Worktree         string
	Task, LastAnswer string
	Touched          []string
}

// Conclude saves the card of a session that has ended, unless there is nothing to say. It only adds to what the
// agent or the user wrote, and it never writes Next: a new session is handed that word for word.
func (s *Store) Conclude(seen Session) error {
	// Masking comes before shortening, which could cut a secret to something no rule knows.
	task := shorten(strings.TrimSpace(secret.Mask(printable(seen.Task))), taskLimit)
	answer := shorten(strings.TrimSpace(secret.Mask(printable(seen.LastAnswer))), answerLimit)
	if answer == "" && len(seen.Touched) == 0 && task == "" {
		return nil
	}
	_, err := s.revise(seen.ID, func(tx *bolt.Tx) (Card, error) {
		history, err := threadCards(tx, seen.ID)
		card := Card{SessionID: seen.ID, Repo: seen.Repo, Agent: seen.Agent, Worktree: seen.Worktree, Author: ByQuay}
		if len(history) > 0 {
			card.Notes = history[len(history)-1].Notes
		}
		if title, continued := strings.CutPrefix(task, handoverOpening); continued {
			// The rest of that prompt is the earlier card, whose next step is no longer true.
			title, _, _ = strings.Cut(title, "\n")
			card.Title, task = cmp.Or(card.Title, title), handoverOpening+title
		}
		card.Objective = cmp.Or(card.Objective, task)
		card.Title = cmp.Or(card.Title, headline(cmp.Or(task, answer, "Changed "+strings.Join(seen.Touched, ", "))))
		card.Touched = addLines(card.Touched, seen.Touched[:min(len(seen.Touched), touchedMax)])
		if answer != "" {
			card.Status = withAnswer(writtenStatus(history), answer)
		}
		return card, err
	})
	return err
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
