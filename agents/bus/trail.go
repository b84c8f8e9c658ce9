package bus

import "slices"

// The trail forgets its oldest settled messages beyond these.
const (
	MaxTrail      = 2000
	maxTrailBytes = 16 << 20
)

type trail struct {
	letters []*letter
	// bytes counts the text of the settled letters.
	bytes  int
	counts map[string]int
}

func (t *trail) add(l *letter) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.letters = append(t.letters, l)
	t.counts[l.Project]++
}

func (t *trail) settled(l *letter) {
	t.bytes += l.size()
	for len(t.letters) > MaxTrail || t.bytes > maxTrailBytes {
		oldest := slices.IndexFunc(t.letters, (*letter).isSettled)
		if oldest < 0 {
			return
		}
		t.bytes -= t.letters[oldest].size()
		t.counts[t.letters[oldest].Project]--
		t.letters = slices.Delete(t.letters, oldest, oldest+1)
	}
}

func (l *letter) size() int { return len(l.Text) + len(l.Reply) }

// Trail returns a project's messages, oldest first.
func (b *Bus) Trail(project string) []Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	messages := make([]Message, 0, b.trail.counts[project])
	for _, l := range b.trail.letters {
		if l.Project == project {
			messages = append(messages, l.Message)
		}
	}
	return messages
}

// Count is the length of a project's trail.
func (b *Bus) Count(project string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.trail.counts[project]
}

// Find returns the message with that number, if the trail still has it.
func (b *Bus) Find(number int) (Message, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	at, found := slices.BinarySearchFunc(b.trail.letters, number, func(l *letter, number int) int { return l.Number - number })
	if !found {
		return Message{}, false
	}
	return b.trail.letters[at].Message, true
}
