package bus

import "slices"

// The trail forgets its oldest settled messages beyond these.
const (
	MaxTrail      = 2000
	maxTrailBytes = 16 << 20
)

type trail struct {
	messages []*queuedMessage
	// bytes counts the text of the settled messages.
	bytes  int
	counts map[string]int
}

func (t *trail) add(msg *queuedMessage) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.messages = append(t.messages, msg)
	t.counts[msg.Project]++
}

func (t *trail) settled(msg *queuedMessage) {
	t.bytes += msg.size()
	for len(t.messages) > MaxTrail || t.bytes > maxTrailBytes {
		oldest := slices.IndexFunc(t.messages, (*queuedMessage).isSettled)
		if oldest < 0 {
			return
		}
		t.bytes -= t.messages[oldest].size()
		t.counts[t.messages[oldest].Project]--
		t.messages = slices.Delete(t.messages, oldest, oldest+1)
	}
}

func (msg *queuedMessage) size() int { return len(msg.Text) + len(msg.Reply) }

// Trail returns a project's messages, oldest first.
func (b *Bus) Trail(project string) []Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	messages := make([]Message, 0, b.trail.counts[project])
	for _, msg := range b.trail.messages {
		if msg.Project == project {
			messages = append(messages, msg.Message)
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
	at, found := slices.BinarySearchFunc(b.trail.messages, number, func(msg *queuedMessage, number int) int { return msg.Number - number })
	if !found {
		return Message{}, false
	}
	return b.trail.messages[at].Message, true
}
