package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Lengths of text, in letters.
const (
	// telling is enough to know a text by, within a longer one.
	telling = 32
	// visible is enough not to be on a screen by chance.
	visible = 8
)

// promptly is how soon a CLI that is free to records a prompt, its own start included.
const promptly = time.Minute

// Prompt is something that was submitted to an agent.
type Prompt struct {
	// At is no later than when the agent had it.
	At   time.Time
	Text string
	// Screen, as it was just before Enter, is set if the user's editing has made Text unsure.
	Screen string `json:",omitempty"`
	// In is the conversation that the agent was known to be in, if any.
	In string `json:",omitempty"`
}

// Agent is one whose conversation is sought.
type Agent struct {
	// Prompts are oldest first, and there is at least one.
	Prompts []Prompt
	Dir     string
	Screen  string
}

// Match is an agent's conversation. The zero Match is none.
type Match struct {
	ID, File string
	// Prompt is the index of the newest prompt that was found.
	Prompt int
	// Contested is set if the prompt was in several conversations, or was another agent's too.
	// The match is then the likeliest so far, and may change as the answers come to differ.
	Contested bool
	// Confirmed is set if the agent was in that conversation already, or its screen shows the answer.
	// Until then the agent's own file may be yet to come.
	Confirmed bool
}

// claim is a conversation that holds one of an agent's prompts.
type claim struct {
	agent, prompt int
	*conversation
	// entry is the prompt's index in the conversation.
	entry     int
	confirmed bool
	// The evidence, strongest first.
	inDir   int
	shown   int
	latency time.Duration
}

// Identify finds each agent's conversation, and gives no two the same one. occupied
// are the ids that other agents are known to be in. It reads the disk.
func (s Store) Identify(agents []Agent, occupied []string) []Match {
	return identify(agents, occupied, s.changedSince)
}

func identify(agents []Agent, occupied []string, changedSince func(time.Time) []*conversation) []Match {
	since := time.Now()
	for _, agent := range agents {
		if first := agent.Prompts[0].At; first.Before(since) {
			since = first
		}
	}
	conversations := slices.DeleteFunc(changedSince(since), func(c *conversation) bool { return slices.Contains(occupied, c.id) })
	var claims []claim
	for i, agent := range agents {
		claims = append(claims, agent.claims(i, conversations)...)
	}
	// A conversation belongs to whoever spoke in it last.
	standing := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool {
		return slices.ContainsFunc(claims, func(other claim) bool { return other.id == c.id && other.agent != c.agent && other.entry > c.entry })
	})
	slices.SortStableFunc(standing, func(a, b claim) int {
		return cmp.Or(b.inDir-a.inDir, b.shown-a.shown, cmp.Compare(a.latency, b.latency))
	})
	matches, taken := make([]Match, len(agents)), map[string]bool{}
	for _, c := range standing {
		if matches[c.agent].ID == "" && !taken[c.id] {
			rival := func(other claim) bool { return (other.agent == c.agent) != (other.id == c.id) }
			matches[c.agent], taken[c.id] = Match{c.id, c.path, c.prompt, slices.ContainsFunc(claims, rival), c.confirmed}, true
		}
	}
	return matches
}

// claims are for the newest of the agent's prompts that any conversation holds.
func (a Agent) claims(index int, conversations []*conversation) (claims []claim) {
	screen := letters(a.Screen)
	dir, _ := json.Marshal(a.Dir) // A string always encodes.
	for i, prompt := range slices.Backward(a.Prompts) {
		says := prompt.matcher()
		for _, c := range conversations {
			at := slices.IndexFunc(c.entries, func(e entry) bool { return e.byUser && !e.precedes(prompt.At) && slices.ContainsFunc(e.texts, says) })
			if at < 0 {
				continue
			}
			found := claim{agent: index, prompt: i, conversation: c, entry: at, shown: shown(c.entries[at:], screen), latency: c.entries[at].at.Sub(prompt.At).Abs()}
			// The user may say the same to this CLI outside Quay, and what was submitted here may never
			// be recorded: a "y" to a dialog, or a prompt that was cancelled.
			plausible := found.latency < promptly && (prompt.In == "" || len(letters(prompt.Text)) >= 2*visible)
			if found.confirmed = c.id == prompt.In || found.shown > 0; !found.confirmed && !plausible {
				continue
			}
			if bytes.Contains(c.head, dir[1:len(dir)-1]) {
				found.inDir = 1
			}
			claims = append(claims, found)
		}
		if len(claims) > 0 {
			break
		}
	}
	return claims
}

// matcher gives the test of whether a text of the user's is this prompt.
func (p Prompt) matcher() func(said string) bool {
	text, screen := letters(p.Text), letters(p.Screen)
	marks := []string{text}
	if p.Screen != "" && len(text) > telling {
		marks = []string{text[:telling], ending(text)}
	}
	return func(said string) bool {
		holds := func(mark string) bool { return len(mark) >= telling && strings.Contains(said, mark) }
		// Something may have been in the input box already.
		ends := len(text) >= 2*visible && strings.HasSuffix(said, text)
		return said != "" && said == text || ends || slices.ContainsFunc(marks, holds) || len(said) >= visible && strings.Contains(screen, said)
	}
}

// shown measures how much of a conversation is on a screen.
func shown(entries []entry, screen string) (length int) {
	for _, e := range entries {
		for _, text := range e.texts {
			if end := ending(text); !e.byUser && len(end) >= visible && strings.Contains(screen, end) {
				length += len(end)
			}
		}
	}
	return length
}

func ending(text string) string { return text[max(0, len(text)-telling):] }
