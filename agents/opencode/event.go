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
		Info      struct {
			ID, ParentID string
			spending
		}
		Status struct {
			Type string
			// Action and Next say why and until when, in Unix milliseconds, a request waits to be retried.
			Action struct{ Reason string }
			Next   float64
		}
		Error struct {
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
		// Command is set for a request of version 2, whose metadata lacks it.
		Command string `json:"-"`
	} `json:"properties"`

	// These are filled in by the follower.
	Subagent, BeginsTurn bool           `json:"-"`
	Answer               *status.Answer `json:"-"`
}

// spending is what OpenCode has recorded of a session.
type spending struct {
	Cost   float64
	Tokens struct {
		Input, Output, Reasoning int64
		Cache                    struct{ Read, Write int64 }
	}
}

func (s spending) usage() status.Usage {
	t := s.Tokens
	return status.Usage{InputTokens: t.Input + t.Cache.Read + t.Cache.Write, CachedTokens: t.Cache.Read, OutputTokens: t.Output + t.Reasoning, CostUSD: s.Cost}
}

const (
	serverConnected   = "server.connected"
	sessionStatus     = "session.status"
	sessionError      = "session.error"
	permissionAsked   = "permission.asked"
	permissionReplied = "permission.replied"
	questionAsked     = "question.asked"

	// abortedError is the error of a turn that the user interrupted.
	abortedError = "MessageAbortedError"
)

// Request describes a permission.asked event.
func (e streamEvent) Request() status.Request {
	about := e.Properties
	var metadata struct {
		Command, Filepath, Diff string
		Files                   []struct{ Patch string }
	}
	_ = json.Unmarshal(about.Metadata, &metadata) // Any other shape is shown whole below.
	if metadata.Command = cmp.Or(metadata.Command, about.Command); metadata.Diff == "" && len(metadata.Files) == 1 {
		metadata.Diff = metadata.Files[0].Patch
	}
	patterns := strings.Join(about.Patterns, ", ")
	request := status.Request{Verb: "Use " + status.Headline(about.Permission), Subject: patterns, Detail: patterns + "\n" + status.Indented(about.Metadata)}
	switch {
	case metadata.Diff != "":
		request = status.Request{Verb: "Edit", Subject: cmp.Or(metadata.Filepath, patterns), Detail: metadata.Diff, IsDiff: true}
	case (about.Permission == "bash" || about.Permission == "shell") && metadata.Command != "":
		request = status.Request{Verb: "Run", Subject: metadata.Command, Detail: metadata.Command}
	}
	if len(about.Always) > 0 {
		request.Always = about.Permission + " " + strings.Join(about.Always, ", ")
	}
	request.TakesReason = true
	return request.Legible()
}
