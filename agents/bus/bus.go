// Package bus carries messages between agents by typing them into their input
// boxes, and brings back the answers.
//
// Enter approves whatever dialog is showing, so the bus presses it only after
// it has seen its own text in the input box. See Mailbox.
package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// Timing holds every wait of the bus.
type Timing struct {
	// Patience is how long an agent waits for a reply before it is told that the
	// reply is pending. Only under 30 s is a wait one plain call in every CLI.
	Patience time.Duration
	// Echo is how long pasted text may take to show.
	Echo time.Duration
	// Settle separates a paste from Enter where the paste cannot be seen to be over.
	Settle time.Duration
	// Quiet is how long the user, or a CLI with no status, must be still.
	Quiet time.Duration
	// Stall is how long a turn may take to begin.
	Stall time.Duration
	// Answer is how far an answer may trail the end of its turn.
	Answer time.Duration
	// Background is how long an idle agent's background tasks may delay its answer.
	Background time.Duration
}

// DefaultTiming suits the real CLIs on a busy machine.
var DefaultTiming = Timing{
	Patience:   25 * time.Second,
	Echo:       2 * time.Second,
	Settle:     150 * time.Millisecond,
	Quiet:      700 * time.Millisecond,
	Stall:      10 * time.Second,
	Answer:     5 * time.Second,
	Background: 2 * time.Minute,
}

// Bus is safe for concurrent use. One lock covers it and its mailboxes.
type Bus struct {
	timing   Timing
	onChange func()
	quitting chan struct{}

	mu        sync.Mutex
	numbered  int
	mailboxes map[string]*Mailbox
	trail     trail
	// consents holds the user's answers to Escalation gates.
	consents map[pair]bool
	journal  Journal
	// unclaimed are recovered messages whose agent has yet to join.
	unclaimed []*queuedMessage
	// unreported are recovered messages that were settled before their sender could hear of it.
	unreported []*queuedMessage
}

type pair struct{ from, to string }

// New returns an empty bus. onChange is called, with the bus locked, whenever
// the trail changes; it must not block or call the bus.
func New(timing Timing, onChange func()) *Bus {
	return &Bus{timing: timing, onChange: onChange, quitting: make(chan struct{}), mailboxes: map[string]*Mailbox{}, consents: map[pair]bool{}}
}

// Send queues text for the agent with the id to. With wait, it returns when the
// message is answered or has failed; an agent is kept only for Timing.Patience.
// ctx must last until the result has reached the sender: until then a later bus owes it the reply.
func (b *Bus) Send(ctx context.Context, from Party, to, text string, wait bool) (Result, error) {
	text, err := Clean(text)
	if err != nil {
		return Result{}, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	target, sender := b.mailboxes[to], b.mailboxes[from.ID]
	if target == nil {
		return Result{}, errors.New("That agent has exited, so it cannot be sent a message.")
	}
	if len(target.queue) >= MaxQueued {
		return Result{}, fmt.Errorf("%s already has %d messages queued, which is the limit. Wait until it has caught up.", target.peer.Name, MaxQueued)
	}
	if allowed, asked := b.consents[pair{from.ID, to}]; asked && !allowed {
		return Result{}, fmt.Errorf("The user does not allow you to message %s, which runs without permission checks.", target.peer.Name)
	}
	sent := &queuedMessage{Message: Message{From: from, Text: text}, depth: 1, awaited: wait, wanted: wait && sender != nil && target.peer.Replies}
	if sender != nil {
		sent.depth += sender.turnDepth()
		sent.senderSkips = sender.peer.SkipsPermissions
	}
	b.post(sent, target)
	if !wait {
		return Result{Message: sent.Message}, nil
	}
	result := b.awaitReply(ctx, sent, sender, target)
	if result.Stage == Queued && b.isQuitting() {
		return result, errKept(result.Message)
	}
	return result, nil
}

func (b *Bus) post(msg *queuedMessage, target *Mailbox) {
	b.numbered++
	msg.Number, msg.Project, msg.To = b.numbered, target.peer.Project, target.peer.Party
	msg.Sent, msg.Stage, msg.settled = time.Now(), Queued, make(chan struct{})
	msg.Gate = cmp.Or(msg.Gate, target.gateFor(msg))
	b.append(msg.record())
	b.trail.add(msg)
	asksUser := msg.isGated() && !slices.ContainsFunc(target.queue, (*queuedMessage).isGated)
	target.queue = append(target.queue, msg)
	target.changed()
	if asksUser && !b.isQuitting() {
		target.announceGate()
	}
}

// awaitReply unlocks the bus while it waits.
func (b *Bus) awaitReply(ctx context.Context, sent *queuedMessage, sender, target *Mailbox) Result {
	var patience <-chan time.Time
	if sender != nil {
		if b.waitsFor(target, sender) {
			sent.replyPromised = true
			result := Result{Message: sent.Message, Pending: true}
			result.Note = target.peer.Name + " is itself waiting for you, so end your turn with your answer to it"
			return result
		}
		sender.awaited = append(sender.awaited, sent)
		defer func() { sender.awaited = without(sender.awaited, sent) }()
		limit := b.timing.Patience
		if !target.peer.Replies {
			limit = min(limit, b.timing.Stall/2)
		}
		patience = time.After(limit)
	}
	b.mu.Unlock()
	select {
	case <-sent.settled:
	case <-target.gone:
	case <-patience:
	case <-ctx.Done():
	}
	b.mu.Lock()
	sent.replyPromised = sender != nil && !sent.isSettled() && target.peer.Replies
	if sent.wanted && sent.isSettled() {
		context.AfterFunc(ctx, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.markReported(sent)
		})
	}
	result := Result{Message: sent.Message, Pending: sent.replyPromised}
	if !target.peer.Replies && !sent.isSettled() {
		result.Note = joinNotes(result.Note, cannotReply(target.peer))
	}
	return result
}

// waitsFor reports whether waiter is blocked on other, directly or through others.
// Such a wait is never begun where it would close a circle, so this ends.
func (b *Bus) waitsFor(waiter, other *Mailbox) bool {
	return slices.ContainsFunc(waiter.awaited, func(msg *queuedMessage) bool {
		next := b.mailboxes[msg.To.ID]
		return !msg.isSettled() && next != nil && (next == other || b.waitsFor(next, other))
	})
}

// settle ends a message's course, and sends word of it to a sender that was
// told to expect it.
func (b *Bus) settle(msg *queuedMessage, stage Stage, note string) {
	if msg.isSettled() {
		return
	}
	msg.Stage, msg.Note, msg.Gate = stage, note, NoGate
	b.advance(msg, stepSettled)
	close(msg.settled)
	b.trail.settled(msg)
	b.onChange()
	if msg.replyPromised {
		b.tellSender(msg)
	}
}

// markReported records that the sender of a settled message is owed nothing more.
func (b *Bus) markReported(msg *queuedMessage) {
	msg.wanted = false
	b.advance(msg, stepSettled)
}

// tellSender tells a sender that has stopped waiting what became of its message.
func (b *Bus) tellSender(msg *queuedMessage) {
	sender := b.mailboxes[msg.From.ID]
	if sender == nil || b.isQuitting() && msg.Stage == Failed { // Nobody is woken to hear that Quay quit.
		b.markReported(msg)
		return
	}
	word := &queuedMessage{Message: Message{From: Quay, ReplyTo: msg.Number}, depth: msg.depth + 1, stale: msg.recovered && sender.peer.Forgot}
	text := Result{Message: msg.Message}.Sentence()
	if msg.Stage == Answered {
		word.From, text = msg.To, msg.Reply
	}
	const cutNote = "\n(The reply was longer than a message may be, and is cut here.)"
	text = fmt.Sprintf("(Reply to your message #%d. No answer is needed.)\n%s", msg.Number, text)
	if len(text) > MaxMessageBytes {
		text = cutAt(text, MaxMessageBytes-len(cutNote)) + cutNote
	}
	word.Text, _ = Clean(text) // neither empty nor too long, by construction
	b.post(word, sender)
}

// Deliver lets a queued message past its gate, a draft or an error. It does not
// let one into a running turn or a reported dialog. Passing an Escalation
// answers for the pair.
func (b *Bus) Deliver(number int) error {
	return b.withQueued(number, func(msg *queuedMessage, target *Mailbox) {
		switch msg.Gate {
		case Escalation:
			b.answerEscalation(msg, target, true)
		case LongChain, Forgotten, Unfinished:
			msg.stale = false
			b.letThrough(msg)
		case NoGate:
			msg.forced = true
		}
	})
}

// Drop gives up a queued message. Dropping one at an Escalation answers for the pair.
func (b *Bus) Drop(number int) error {
	if b.dropUnclaimed(number) {
		return nil
	}
	return b.withQueued(number, func(msg *queuedMessage, target *Mailbox) {
		if msg.Gate == Escalation {
			b.answerEscalation(msg, target, false)
		} else {
			target.discard(msg, "the user dropped it")
		}
	})
}

func (b *Bus) letThrough(msg *queuedMessage) {
	if msg.Gate, msg.depth = NoGate, 1; msg.stale {
		msg.Gate = Forgotten
	}
	b.advance(msg, msg.step)
}

func (b *Bus) answerEscalation(asked *queuedMessage, target *Mailbox, allowed bool) {
	b.consents[pair{asked.From.ID, asked.To.ID}] = allowed
	for _, msg := range slices.Clone(target.queue) {
		switch {
		case msg.Gate != Escalation || msg.From.ID != asked.From.ID:
		case allowed:
			b.letThrough(msg)
		default:
			target.discard(msg, "the user did not allow messages to an agent that runs without permission checks")
		}
	}
}

func (b *Bus) withQueued(number int, change func(*queuedMessage, *Mailbox)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, target := range b.mailboxes {
		if i := slices.IndexFunc(target.queue, func(msg *queuedMessage) bool { return msg.Number == number }); i >= 0 {
			change(target.queue[i], target)
			target.changed()
			return nil
		}
	}
	if at := b.findUnclaimed(number); at >= 0 {
		return fmt.Errorf("%s is not running. Relaunch it first.", b.unclaimed[at].To.Name)
	}
	return fmt.Errorf("Message #%d is no longer queued.", number)
}

func without(messages []*queuedMessage, gone *queuedMessage) []*queuedMessage {
	return slices.DeleteFunc(messages, func(msg *queuedMessage) bool { return msg == gone })
}

func joinNotes(first, second string) string {
	if first == "" {
		return second
	}
	return first + "; " + second
}

func cannotReply(peer Peer) string { return peer.Name + " is a listener and cannot reply" }
