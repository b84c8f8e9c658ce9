package opencode

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
)

const (
	// OpenCode accepts a request sent just after its port opens and never answers it.
	headerTimeout = 2 * time.Second
	retryPause    = 150 * time.Millisecond
	// absenceLimit is how long the server may stay away before Follow reports it.
	absenceLimit = 45 * time.Second
	callTime     = 10 * time.Second
	maxBody      = 64 << 20
)

// client has no proxy: the password must stay on this machine.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// apiServer is the loopback server of one OpenCode terminal.
type apiServer struct {
	Port     int
	Password string
}

// Follow passes on the server's events until ctx ends, connecting again
// whenever the stream breaks. lost is called when it has been away too long.
// busy is the session that was last known to be in a turn, if any.
func (s apiServer) Follow(ctx context.Context, busy string, handle func(streamEvent), lost func(error)) {
	follower := follower{server: s, subagents: map[string]bool{}, busy: map[string]bool{}}
	if busy != "" {
		follower.busy[busy] = true
	}
	lastHeard, pause := time.Now(), retryPause
	for {
		err := s.stream(ctx, func(event streamEvent) {
			lastHeard, pause = time.Now(), retryPause
			handle(follower.complete(ctx, event))
			if event.Type == "server.connected" {
				for _, missed := range follower.catchUp(ctx) {
					handle(follower.complete(ctx, missed))
				}
			}
		})
		if pause == retryPause && time.Since(lastHeard) > absenceLimit {
			pause = callTime
			lost(err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// Decide passes on the user's answer to a permission request.
func (s apiServer) Decide(ctx context.Context, requestID string, decision status.Decision) error {
	word := map[status.Decision]string{status.Allow: "once", status.AllowAlways: "always", status.Deny: "reject"}[decision]
	var accepted json.RawMessage
	return s.call(ctx, http.MethodPost, "/permission/"+url.PathEscape(requestID)+"/reply", `{"reply":"`+word+`"}`, &accepted)
}

func (s apiServer) stream(ctx context.Context, handle func(streamEvent)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	unanswered := time.AfterFunc(headerTimeout, cancel)
	body, err := s.open(ctx, http.MethodGet, "/event", "")
	unanswered.Stop()
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		var event streamEvent
		if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok && json.Unmarshal(data, &event) == nil {
			handle(event)
		}
	}
	return lines.Err()
}

func (s apiServer) call(ctx context.Context, method, path, payload string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	body, err := s.open(ctx, method, path, payload)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(io.LimitReader(body, maxBody)).Decode(result)
}

func (s apiServer) open(ctx context.Context, method, path, payload string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("http://127.0.0.1:%d%s", s.Port, path), strings.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(serverUser, s.Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNoContent {
		response.Body.Close()
		return nil, fmt.Errorf("OpenCode's server answered %s", response.Status)
	}
	return response.Body, nil
}

// follower adds to an event what the stream leaves out.
type follower struct {
	server    apiServer
	subagents map[string]bool
	busy      map[string]bool
}

func (f *follower) complete(ctx context.Context, event streamEvent) streamEvent {
	about := event.Properties
	if event.Type == "session.created" || event.Type == "session.updated" {
		f.subagents[about.Info.ID] = about.Info.ParentID != ""
	}
	event.Subagent = f.subagents[about.SessionID]
	if event.Type != "session.status" || event.Subagent {
		return event
	}
	// A turn's prompt is read as it starts, and its answer as it ends.
	if busy := about.Status.Type != "idle"; busy != f.busy[about.SessionID] {
		f.busy[about.SessionID] = busy
		event.Answer = f.lastTurn(ctx, about.SessionID)
	}
	return event
}

// catchUp asks for what the stream would have told while it was not followed.
func (f *follower) catchUp(ctx context.Context) (missed []streamEvent) {
	var statuses map[string]struct{ Type string }
	if f.server.call(ctx, http.MethodGet, "/session/status", "", &statuses) != nil {
		return nil
	}
	sessions := maps.Clone(f.busy)
	for id := range statuses {
		var info struct{ ParentID string }
		if _, known := sessions[id]; !known && f.server.call(ctx, http.MethodGet, "/session/"+url.PathEscape(id), "", &info) == nil {
			f.subagents[id], sessions[id] = info.ParentID != "", true
		}
	}
	for id, wasBusy := range sessions {
		event := streamEvent{Type: "session.status"}
		event.Properties.SessionID, event.Properties.Status.Type = id, cmp.Or(statuses[id].Type, "idle")
		if wasBusy || event.Properties.Status.Type != "idle" {
			missed = append(missed, event)
		}
	}
	for path, kind := range map[string]string{"/permission": permissionAsked, "/question": "question.asked"} {
		var open []json.RawMessage
		_ = f.server.call(ctx, http.MethodGet, path, "", &open) // The dialog is still in the terminal.
		for _, request := range open {
			if event := (streamEvent{Type: kind}); json.Unmarshal(request, &event.Properties) == nil {
				missed = append(missed, event)
			}
		}
	}
	return missed
}

type storedMessage struct {
	Info struct {
		Role, Finish string
		Error        json.RawMessage
	}
	Parts []struct {
		Type, Text string
		Synthetic  bool
	}
}

// lastTurn reads further back until it has the turn's prompt: a turn has a
// message for each request to the model.
func (f *follower) lastTurn(ctx context.Context, sessionID string) *status.Answer {
	for _, limit := range []int{20, 2000} {
		var messages []storedMessage
		path := fmt.Sprintf("/session/%s/message?limit=%d", url.PathEscape(sessionID), limit)
		if f.server.call(ctx, http.MethodGet, path, "", &messages) != nil || len(messages) == 0 {
			return nil
		}
		if answer := lastAnswer(messages); len(answer.Prompts) > 0 || len(messages) < limit {
			return &answer
		}
	}
	return nil
}

func lastAnswer(messages []storedMessage) status.Answer {
	last := messages[len(messages)-1]
	answer := status.Answer{Text: last.text(), Provisional: last.Info.Role != "assistant" || last.Info.Error != nil || last.Info.Finish == "tool-calls"}
	for _, message := range slices.Backward(messages) {
		if message.Info.Role == "user" {
			answer.Prompts = []string{message.text()}
			break
		}
	}
	return answer
}

func (m storedMessage) text() string {
	var parts []string
	for _, part := range m.Parts {
		if part.Type == "text" && !part.Synthetic {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// MoveSession has OpenCode carry a session on in dir, if it is still in one of the former folders.
// OpenCode runs a session where it began, and no turn starts once that folder is gone.
func (s apiServer) MoveSession(ctx context.Context, id string, former []string, dir string) error {
	var session struct{ Directory string }
	err := s.call(ctx, http.MethodGet, "/session/"+url.PathEscape(id), "", &session)
	if err != nil || session.Directory == dir || !slices.Contains(former, session.Directory) {
		return err
	}
	type destination struct {
		Directory string `json:"directory"`
	}
	payload, _ := json.Marshal(struct { // Strings always encode.
		SessionID   string      `json:"sessionID"`
		Destination destination `json:"destination"`
	}{id, destination{dir}})
	err = s.call(ctx, http.MethodPost, "/experimental/control-plane/move-session", string(payload), new(json.RawMessage))
	if errors.Is(err, io.EOF) {
		return nil // Its answer has no body.
	}
	return err
}
