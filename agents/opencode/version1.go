package opencode

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"quay/agents"
	"quay/agents/status"
)

// version1 is the protocol of the server that OpenCode 1 runs beside its screen.
type version1 struct{ apiServer }

func (s version1) Stream(ctx context.Context, handle func(streamEvent)) error {
	return s.stream(ctx, "/event", func(data []byte) {
		if event := (streamEvent{}); json.Unmarshal(data, &event) == nil {
			handle(event)
		}
	})
}

func (s version1) Statuses(ctx context.Context) (map[string]string, error) {
	var listed map[string]struct{ Type string }
	err := s.call(ctx, http.MethodGet, "/session/status", "", &listed)
	statuses := map[string]string{}
	for id, now := range listed {
		statuses[id] = now.Type
	}
	return statuses, err
}

func (s version1) session(ctx context.Context, id string) (session struct{ ParentID, Directory string }, err error) {
	err = s.call(ctx, http.MethodGet, "/session/"+url.PathEscape(id), "", &session)
	return session, err
}

func (s version1) IsSubagent(ctx context.Context, id string) (bool, error) {
	session, err := s.session(ctx, id)
	return session.ParentID != "", err
}

func (s version1) OpenDialogs(ctx context.Context) (events []streamEvent) {
	for path, kind := range map[string]string{"/permission": permissionAsked, "/question": questionAsked} {
		var open []json.RawMessage
		_ = s.call(ctx, http.MethodGet, path, "", &open) // The dialog is still in the terminal.
		for _, request := range open {
			if event := (streamEvent{Type: kind}); json.Unmarshal(request, &event.Properties) == nil {
				events = append(events, event)
			}
		}
	}
	return events
}

func (s version1) Messages(ctx context.Context, session string, limit int) (messages []storedMessage, err error) {
	err = s.call(ctx, http.MethodGet, fmt.Sprintf("/session/%s/message?limit=%d", url.PathEscape(session), limit), "", &messages)
	return messages, err
}

func (s version1) Decide(ctx context.Context, _, request string, verdict status.Verdict) error {
	return s.call(ctx, http.MethodPost, "/permission/"+url.PathEscape(request)+"/reply", agents.CompactJSON(struct {
		Reply   string `json:"reply"`
		Message string `json:"message,omitempty"`
	}{replyWords[verdict.Decision], verdict.Reason}), nil)
}

func (s version1) MoveSession(ctx context.Context, id string, former []string, dir string) error {
	session, err := s.session(ctx, id)
	if err != nil || session.Directory == dir || !slices.Contains(former, session.Directory) {
		return err
	}
	return s.call(ctx, http.MethodPost, "/experimental/control-plane/move-session", agents.CompactJSON(struct {
		SessionID   string      `json:"sessionID"`
		Destination destination `json:"destination"`
	}{id, destination{dir}}), nil)
}

type destination struct {
	Directory string `json:"directory"`
}

func (s version1) CopySession(ctx context.Context, session string) (id, dir string, err error) {
	var copied struct{ ID, Directory string }
	err = s.call(ctx, http.MethodPost, "/session/"+url.PathEscape(session)+"/fork", "{}", &copied)
	return copied.ID, copied.Directory, err
}

func (s version1) FolderOf(ctx context.Context, id string) (string, error) {
	session, err := s.session(ctx, id)
	return session.Directory, err
}
