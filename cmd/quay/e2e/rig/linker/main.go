// Command linker holds a link to a host as a window does, for tests of the link alone. It prints each state,
// prompt and request for consent as a line of JSON. A line of its input is the answer, or else asks for a retry.
// An empty answer declines.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"

	"quay/bridge/remote/link"
)

func main() {
	link.AnswerForSSH()
	tell := func(event any) { _ = json.NewEncoder(os.Stdout).Encode(event) } // The test may have ended.
	answers := make(chan string, 1)
	ask := func(ctx context.Context, event any) string {
		tell(event)
		select {
		case answer := <-answers:
			return answer
		case <-ctx.Done():
			return ""
		}
	}
	l := link.Start(link.Config{
		Host:    os.Args[1],
		Serve:   func(*link.Conn) {},
		Changed: func(state link.State) { tell(struct{ State link.State }{state}) },
		Consent: func(ctx context.Context, install link.Install) bool {
			return ask(ctx, struct{ Install link.Install }{install}) != ""
		},
		Ask: func(ctx context.Context, prompt link.Prompt) (string, error) {
			if answer := ask(ctx, struct{ Prompt link.Prompt }{prompt}); answer != "" {
				return answer, nil
			}
			return "", errors.New("declined")
		},
	})
	defer l.Close()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if l.State().Phase == link.Asking {
			answers <- lines.Text()
		} else {
			l.Retry()
		}
	}
}
