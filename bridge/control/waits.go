package control

import (
	"context"
	"time"

	"quay/agents/bus"
	"quay/panels/api"
)

// The verbs that wait, and those of `quay attach`. The items of Wait and Reply say why they are held.
const (
	// Resolve gives the ids of panels, which unlike their names hold for as long as a wait lasts.
	Resolve = Verb[[]string, []string]("resolve")
	Wait    = Stream[api.Wait, string, []api.Outcome]("wait")
	Reply   = Stream[int, string, bus.Message]("reply")
	Events  = Stream[time.Time, api.Event, None]("events")
	Answer  = Verb[string, string]("answer")

	Attach      = Stream[api.Attachment, api.Frame, None]("attach")
	AttachInput = Verb[AttachedInput, None]("attach-input")
)

// AttachedInput is what the user did in the attachment with that key.
type AttachedInput struct {
	Key  string
	Done []api.AttachedInput
}

func handleWaits(server *Server, script api.Script) {
	Resolve.Handle(server, func(_ context.Context, references []string) (ids []string, _ error) {
		for _, reference := range references {
			p, err := script.Snapshot().Find(reference)
			if err != nil {
				return nil, err
			}
			ids = append(ids, p.ID)
		}
		return ids, nil
	})
	Wait.Handle(server, func(ctx context.Context, wait api.Wait, send func(string) error) ([]api.Outcome, error) {
		return script.Waits.For(ctx, wait, func(why string) { _ = send(why) }) // ctx tells of a caller that has gone.
	})
	Reply.Handle(server, func(ctx context.Context, number int, send func(string) error) (bus.Message, error) {
		return script.Waits.Reply(ctx, number, func(why string) { _ = send(why) })
	})
	Events.Handle(server, func(ctx context.Context, since time.Time, send func(api.Event) error) (None, error) {
		return None{}, script.Waits.Events(ctx, since, send)
	})
	Answer.Handle(server, func(_ context.Context, reference string) (string, error) { return script.Waits.Answer(reference) })
	Attach.Handle(server, func(ctx context.Context, asked api.Attachment, send func(api.Frame) error) (None, error) {
		return None{}, script.Attachments.Attach(ctx, asked, send)
	})
	AttachInput.Handle(server, func(_ context.Context, in AttachedInput) (None, error) {
		return None{}, script.Attachments.Input(in.Key, in.Done)
	})
}
