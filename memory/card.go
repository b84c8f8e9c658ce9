// Package memory keeps the notes that agents write about their own sessions, and finds them again.
//
// The cards in one bbolt file are the truth. Each repository also has a search index, which is derived from
// them and rebuilt whenever it cannot be trusted.
package memory

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"quay/assets/safetext"
)

const (
	// MaxCardBytes bounds a card's text: a card is a note, and a search reads its best candidates whole.
	MaxCardBytes = 256 << 10
	maxNameBytes = 200
	maxPathBytes = 4096
)

// Notes is what a card says. Its JSON names are those of the tools, the export and the stored format.
type Notes struct {
	Title     string `json:"title"`
	Objective string `json:"objective,omitempty"`
	Status    string `json:"status,omitempty"`
	Next      string `json:"next,omitempty"`
	Decisions string `json:"decisions,omitempty"`
	Gotchas   string `json:"gotchas,omitempty"`
	Touched   string `json:"touched,omitempty"`
	Keywords  string `json:"keywords,omitempty"`
}

// Author says who wrote a version of a card. An imported card may have none.
type Author string

// The authors of cards.
const (
	ByAgent Author = "agent"
	ByQuay  Author = "quay"
	ByUser  Author = "user"
)

// Card is one version of a thread's notes. A thread is one agent session, and its newest card stands for it.
type Card struct {
	SessionID string `json:"session_id"`
	Repo      string `json:"repo"`
	Notes
	// Agent names the CLI whose session this was.
	Agent string `json:"agent,omitempty"`
	// Worktree is the linked worktree that the session was in, if it was in one.
	Worktree string    `json:"worktree,omitempty"`
	Author   Author    `json:"author,omitempty"`
	SavedAt  time.Time `json:"saved_at,omitzero"`
	// Draft marks the automatic card of a session that goes on. The thread's next card takes its place in the history.
	Draft bool `json:"draft,omitempty"`
}

// Field is one labelled part of a card.
type Field struct {
	Label string
	Text  *string
}

// Fields lists every part of n in reading order, the title first.
func (n *Notes) Fields() []Field {
	return []Field{
		{"Title", &n.Title}, {"Objective", &n.Objective}, {"Status", &n.Status}, {"Next", &n.Next},
		{"Decisions", &n.Decisions}, {"Gotchas", &n.Gotchas}, {"Touched", &n.Touched}, {"Keywords", &n.Keywords},
	}
}

func (n *Notes) size() (bytes int) {
	for _, field := range n.Fields() {
		bytes += len(*field.Text)
	}
	return bytes
}

// clean makes the card safe to keep and to print, or says why it cannot be kept. Cleaning twice changes nothing.
func (c *Card) clean(mask func(string) string) error {
	if size := c.size(); size > MaxCardBytes {
		return fmt.Errorf("The card has %d bytes of text and the limit is %d. Shorten it.", size, MaxCardBytes)
	}
	for _, field := range c.Fields() {
		*field.Text = strings.TrimSpace(mask(printable(*field.Text)))
	}
	c.Title, c.Agent = oneLine(c.Title), oneLine(printable(c.Agent))
	if c.Title == "" {
		return errors.New("A card needs a title.")
	}
	if c.Author != "" && c.Author != ByAgent && c.Author != ByQuay && c.Author != ByUser {
		return fmt.Errorf("The author is %q, but must be agent, quay or user.", c.Author)
	}
	if !c.SavedAt.IsZero() && (c.SavedAt.Unix() <= 0 || c.SavedAt.After(time.Now().AddDate(0, 0, 1))) {
		return fmt.Errorf("The saved_at time %s is not between 1970 and today.", c.SavedAt.Format(time.RFC3339))
	}
	if len(c.Worktree) > maxPathBytes || c.Worktree != printable(c.Worktree) || strings.Contains(c.Worktree, "\n") {
		c.Worktree = "" // It is only a hint, and not worth the card.
	}
	if err := checkName("session_id", c.SessionID); err != nil {
		return err
	}
	return checkName("repo", c.Repo)
}

func checkName(kind, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return fmt.Errorf("A card needs a %s.", kind)
	case len(name) > maxNameBytes:
		return fmt.Errorf("The %s is longer than %d bytes.", kind, maxNameBytes)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("The %s %q has a control character in it.", kind, name)
	}
	return nil
}

// controlSequence matches the colours in pasted output, whose remains would stick to the words.
var controlSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-?]*[@-~]") })

// printable leaves no control character but newline and tab, because cards are printed in terminals and typed
// into agents. Nor does it leave what a model would read and the user who presses Continue could not see.
func printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = controlSequence().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\u2028', r == '\u2029':
			return '\n'
		case r != '\n' && r != '\t' && safetext.IsInvisible(r) && !safetext.IsShaping(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// shorten cuts text to at most limit characters and an ellipsis, between words where it can.
func shorten(text string, limit int) string {
	count := 0
	for at := range text {
		if count++; count > limit {
			if space := strings.LastIndexAny(text[:at+1], " \n"); space > at/2 {
				at = space
			}
			return text[:at] + "…"
		}
	}
	return text
}
