package opencode

import (
	"cmp"
	"encoding/json"
	"strings"

	"quay/agents/status"
)

// streamEvent is one event of OpenCode's stream.
type streamEvent struct {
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
			State      struct {
				Status string
				Input  json.RawMessage
			}
		}
		Questions  []struct{ Question string }
		File       string
		Permission string
		Patterns   []string
		Always     []string
		Metadata   json.RawMessage
	} `json:"properties"`

	// Subagent and Answer are filled in by apiServer.Follow.
	Subagent bool           `json:"-"`
	Answer   *status.Answer `json:"-"`
}

// The events that open and close an approval.
const (
	permissionAsked   = "permission.asked"
	permissionReplied = "permission.replied"
)

// Request describes a permission.asked event.
func (e streamEvent) Request() status.Request {
	about := e.Properties
	var metadata struct{ Command, Filepath, Diff string }
	_ = json.Unmarshal(about.Metadata, &metadata) // Any other shape is shown whole below.
	patterns := strings.Join(about.Patterns, ", ")
	request := status.Request{Verb: "Use " + status.Headline(about.Permission), Subject: patterns, Detail: patterns + "\n" + status.Indented(about.Metadata)}
	switch {
	case metadata.Diff != "":
		request = status.Request{Verb: "Edit", Subject: cmp.Or(metadata.Filepath, patterns), Detail: metadata.Diff, IsDiff: true}
	case about.Permission == "bash" && metadata.Command != "":
		request = status.Request{Verb: "Run", Subject: metadata.Command, Detail: metadata.Command}
	}
	if len(about.Always) > 0 {
		request.Always = about.Permission + " " + strings.Join(about.Always, ", ")
	}
	return request.Legible()
}
