// Package parrot is a made-up full peer. It shows that a new one needs only its own folder and
// a line in the catalog, which a test adds. This file is what Quay knows of it, and program.go is the CLI.
package parrot

import (
	"context"
	"encoding/json"
	"slices"

	"quay/agents"
	"quay/agents/status"
)

// CLI describes it.
func CLI() agents.CLI {
	return agents.CLI{
		Kind: "parrot", Title: "Parrot", Level: agents.FullPeer, Program: "parrot",
		Arguments:        arguments,
		Resume:           agents.Resumption{Reopen: []string{"--resume", agents.IDMark}},
		Driver:           func(program agents.Program) agents.Driver { return driver{panel: program.Panel} },
		AnnouncesPrompts: true,
	}
}

func arguments(l *agents.Launch) []string {
	return slices.Concat(l.Wiring("--tools <url>", "--tools", l.Link.URL("/mcp")), l.CustomFlags(), l.SessionArguments())
}

// event is what it posts: a prompt, then a request to run a command, then the answer.
type event struct {
	Type, Session, Prompt, Text string
}

type driver struct {
	agents.DefaultDriver
	panel agents.Panel
}

func (driver) Title(t *status.Tracker, title string) {
	if title == "ready" && t.Unready() {
		t.Rest(false)
	}
}

func (d driver) Post(ctx context.Context, post agents.Post) (agents.Reply, error) {
	var e event
	if err := json.Unmarshal(post.Payload, &e); err != nil {
		return agents.Reply{}, err
	}
	var await func(context.Context) status.Verdict
	d.panel.Update(func(t *status.Tracker) {
		switch e.Type {
		case "prompt":
			t.EnterSession(e.Session)
			t.Prompted(e.Prompt)
			t.Work()
		case "request":
			t.Wait("asks to run a command")
			await = d.panel.Ask(e.Text, status.Request{Verb: "Run", Subject: e.Text, Detail: e.Text}.Legible())
		case "answer":
			t.Answered(status.Answer{Prompts: []string{e.Prompt}, Text: e.Text})
			t.Rest(true)
		}
	})
	if await == nil {
		return agents.Reply{}, nil
	}
	return agents.Reply{Body: await(ctx).Decision == status.Allow}, nil
}
