package status

import (
	"cmp"
	"encoding/json"
	"strings"
)

// OpenCodeEvent is one event of OpenCode's stream.
type OpenCodeEvent struct {
	Type       string `json:"type"`
	Properties struct {
		SessionID string `json:"sessionID"`
		// ID names a request when it is asked, and RequestID when it is answered.
		ID        string `json:"id"`
		RequestID string `json:"requestID"`
		Info      struct{ ID, ParentID string }
		Status    struct{ Type string }
		Error     struct {
			Name string
			Data struct{ Message string }
		}
		Part struct {
			Type, Tool string
			State      struct{ Status string }
		}
		File       string
		Permission string
		Patterns   []string
		Always     []string
		Metadata   json.RawMessage
	} `json:"properties"`

	// Subagent and Answer are filled in by OpenCodeServer.Follow.
	Subagent bool    `json:"-"`
	Answer   *Answer `json:"-"`
}

// The events that open and close an approval.
const (
	OpenCodePermissionAsked   = "permission.asked"
	OpenCodePermissionReplied = "permission.replied"
)

// OpenCodeEvent takes an event of OpenCode's stream.
func (t *Tracker) OpenCodeEvent(event OpenCodeEvent) {
	if t.state.Status == Exited {
		return
	}
	about := event.Properties
	// A subagent's dialogs and edits are the terminal's; its turns are not.
	switch event.Type {
	case "server.connected":
		if t.unready() || t.state.Status == Error {
			t.rest(false)
		}
	case OpenCodePermissionAsked:
		t.openDialog(about.ID, "asks to use "+about.Permission)
	case "question.asked":
		t.openDialog(about.ID, "has a question")
	case OpenCodePermissionReplied, "question.replied", "question.rejected":
		delete(t.dialogs, about.RequestID)
		if len(t.dialogs) == 0 {
			t.ApprovalSettled()
		}
	case "file.edited":
		t.touched(about.File)
	default:
		if !event.Subagent {
			t.openCodeTurn(event)
		}
	}
}

func (t *Tracker) openDialog(id, reason string) {
	if t.dialogs == nil {
		t.dialogs = map[string]bool{}
	}
	t.dialogs[id] = true
	t.wait(reason)
}

func (t *Tracker) openCodeTurn(event OpenCodeEvent) {
	about := event.Properties
	if event.Type == "session.status" {
		t.Recognised(about.SessionID, "")
	}
	if event.Answer != nil {
		for _, prompt := range event.Answer.Prompts {
			t.Prompted(prompt)
		}
	}
	switch {
	case event.Type == "session.error":
		clear(t.dialogs)
		if about.Error.Name == "MessageAbortedError" {
			t.rest(false)
		} else {
			t.fail(cmp.Or(about.Error.Data.Message, about.Error.Name))
		}
	case event.Type == "message.part.updated" && about.Part.Type == "tool" && t.inTurn():
		t.state.Tool = ""
		if about.Part.State.Status == "running" {
			t.state.Tool = Headline(about.Part.Tool)
		}
	case event.Type != "session.status":
	case about.Status.Type != "idle":
		// The status stays busy while a dialog waits.
		if len(t.dialogs) == 0 {
			t.work()
		}
	case t.inTurn():
		clear(t.dialogs)
		if event.Answer != nil && !event.Answer.Provisional {
			t.Answered(*event.Answer)
		}
		t.rest(event.Answer == nil || !event.Answer.Provisional)
	}
}

// Request describes a permission.asked event.
func (e OpenCodeEvent) Request() Request {
	about := e.Properties
	var metadata struct{ Command, Filepath, Diff string }
	_ = json.Unmarshal(about.Metadata, &metadata) // Any other shape is shown whole below.
	patterns := strings.Join(about.Patterns, ", ")
	request := Request{Verb: "Use " + Headline(about.Permission), Subject: patterns, Detail: patterns + "\n" + indented(about.Metadata)}
	switch {
	case metadata.Diff != "":
		request = Request{Verb: "Edit", Subject: cmp.Or(metadata.Filepath, patterns), Detail: metadata.Diff, IsDiff: true}
	case about.Permission == "bash" && metadata.Command != "":
		request = Request{Verb: "Run", Subject: metadata.Command, Detail: metadata.Command}
	}
	if len(about.Always) > 0 {
		request.Always = about.Permission + " " + strings.Join(about.Always, ", ")
	}
	return request.legible()
}
