package control

import (
	"context"
	"strings"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
)

// The verbs that act on panels. None arms a panel, confirms a proposal, answers
// an approval or lets a held message through: those take the window.
const (
	New   = Verb[api.Spec, string]("new")
	List  = Verb[None, []Entry]("list")
	Read  = Verb[ReadArguments, []string]("read")
	Type  = Verb[TypeArguments, Typed]("type")
	Send  = Verb[SendArguments, bus.Result]("post")
	Close = Verb[string, None]("close")
	// Quit answers with why the workspace could not be saved, if it could not.
	Quit = Verb[None, string]("quit")
)

// Entry is a panel as `quay list --json` prints it.
type Entry struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Project string `json:"project"`
	Status  string `json:"status"`
	Level   string `json:"level"`
	PID     int    `json:"pid"`
	URL     string `json:"url"`
	Driver  string `json:"driver"`
	Host    string `json:"host"`
	Dir     string `json:"dir"`
	Branch  string `json:"branch"`
	Task    string `json:"task"`
	Answer  string `json:"answer"`
	Reason  string `json:"reason"`
	// Since is in RFC 3339 form, and empty for a panel that has no status.
	Since  string `json:"since"`
	Unread bool   `json:"unread"`
	// NeedsUser is also set for an idle or working agent whose next message is held for the user's decision.
	NeedsUser bool  `json:"needs_user"`
	ExitCode  *int  `json:"exit_code"`
	Ports     []int `json:"ports"`
	// Usage is an empty object until the CLI has recorded some.
	Usage status.Usage  `json:"usage"`
	Lacks []status.Lack `json:"lacks,omitempty"`
}

// ReadArguments are those of `quay read`.
type ReadArguments struct {
	Panel   string
	History bool
}

// TypeArguments are those of `quay type`. Keys need not be valid UTF-8.
type TypeArguments struct {
	Panel string
	Keys  []byte
}

// Typed is the result of `quay type`. Note is set if the keys have to wait.
type Typed struct{ Note string }

// SendArguments are those of `quay send`.
type SendArguments struct{ Panel, Text string }

// HandlePanels has the server answer the verbs above from a workspace.
func HandlePanels(server *Server, script api.Script) {
	New.Handle(server, func(_ context.Context, spec api.Spec) (string, error) {
		// Only paths, commands and variables are bytes.
		spec.Name, spec.Prompt = strings.ToValidUTF8(spec.Name, "\uFFFD"), strings.ToValidUTF8(spec.Prompt, "\uFFFD")
		return script.Panels.New(spec)
	})
	List.Handle(server, func(context.Context, None) ([]Entry, error) {
		panels := script.Snapshot().AllPanels()
		if script.Visitor != nil {
			panels = append(panels, script.Visitor.Pages()...)
		}
		return entries(panels), nil
	})
	Read.Handle(server, func(_ context.Context, in ReadArguments) ([]string, error) {
		return script.Terminals.Read(in.Panel, in.History)
	})
	Type.Handle(server, func(_ context.Context, in TypeArguments) (Typed, error) {
		note, err := script.Terminals.Type(in.Panel, in.Keys)
		return Typed{note}, err
	})
	Send.Handle(server, func(ctx context.Context, in SendArguments) (bus.Result, error) {
		result, err := script.Messages.Send(ctx, in.Panel, strings.ToValidUTF8(in.Text, "\uFFFD"), false)
		result.Text = "" // The caller has it.
		return result, err
	})
	handleWaits(server, script)
	Close.Handle(server, func(_ context.Context, panel string) (None, error) { return None{}, script.Panels.Close(panel) })
	Quit.Handle(server, func(context.Context, None) (unsaved string, _ error) {
		script.Process.Quit()
		if err := script.Process.Unsaved(); err != nil {
			unsaved = err.Error()
		}
		<-server.Closed()
		return unsaved, nil
	})
}

func entries(panels []*api.Panel) []Entry {
	list := []Entry{}
	for _, p := range panels {
		list = append(list, Entry{
			ID: p.ID, Kind: string(p.Kind), Name: p.Name, Project: p.Project,
			Status: string(p.Status), Level: p.Level.String(), PID: p.PID,
			URL: p.URL, Driver: p.Driver, Ports: append([]int{}, p.Ports...), Usage: p.Usage, Lacks: p.Lacks,
			Host: p.Host, Dir: p.Dir, Branch: p.Git.Branch, Task: p.Task, Answer: p.Answer, Reason: p.Why(),
			Since: timestamp(p.Since), Unread: p.Unread, NeedsUser: p.NeedsUser, ExitCode: p.ExitCode,
		})
	}
	return list
}

func timestamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}
