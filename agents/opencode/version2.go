package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
)

// version2 is the protocol of OpenCode 2's server.
type version2 struct{ apiServer }

// event2 is one event of its stream.
type event2 struct {
	Type string
	Data eventData2
}

type eventData2 struct {
	ID, SessionID, ParentID, RequestID string
	Name, Action, Title                string
	Resources, Save                    []string
	Metadata, Input                    json.RawMessage
	Error                              struct{ Type, Message string }
	Source                             struct{ ID string }
	Form                               *eventData2
	spending
}

// translator gives the events of version 2 in version 1's terms.
type translator struct {
	// tools has the calls that have begun, by id.
	tools map[string]toolCall
}

type toolCall struct {
	name  string
	input json.RawMessage
}

func (t translator) translate(e event2) []streamEvent {
	data, event := e.Data, streamEvent{Type: e.Type}
	about := &event.Properties
	about.SessionID, about.ID, about.RequestID = data.SessionID, data.ID, data.RequestID
	switch e.Type {
	case serverConnected, permissionReplied:
	case "session.created":
		about.Info.ID, about.Info.ParentID = data.SessionID, data.ParentID
	case "session.usage.updated":
		about.Info.ID, about.Info.spending = data.SessionID, data.spending
	case "session.execution.started":
		event = statusEvent(data.SessionID, "busy")
	case "session.execution.succeeded":
		event = statusEvent(data.SessionID, "idle")
	case "session.execution.interrupted":
		event.Type, about.Error.Name = sessionError, abortedError
		return []streamEvent{event, statusEvent(data.SessionID, "idle")}
	case "session.execution.failed":
		event.Type, about.Error.Name, about.Error.Data.Message = sessionError, data.Error.Type, data.Error.Message
		return []streamEvent{event, statusEvent(data.SessionID, "idle")}
	case permissionAsked:
		about.Permission, about.Patterns, about.Always, about.Metadata = data.Action, data.Resources, data.Save, data.Metadata
		about.Command = t.commandOf(data)
	case "form.created":
		form := cmp.Or(data.Form, &data)
		event.Type, about.ID, about.Questions = questionAsked, form.ID, []struct{ Question string }{{form.Title}}
	case "form.replied", "form.cancelled":
		event.Type, about.RequestID = "question.replied", data.ID
	case "session.tool.input.started":
		t.tools[data.ID] = toolCall{name: data.Name}
		return nil
	case "session.tool.called", "session.tool.success", "session.tool.failed":
		return t.translateTool(e, event)
	default:
		return nil
	}
	return []streamEvent{event}
}

// commandOf is the whole command that a request is about. Its resources are only that command's parts.
func (t translator) commandOf(request eventData2) string {
	var input struct{ Command string }
	_ = json.Unmarshal(t.tools[request.Source.ID].input, &input) // The parts are then shown instead.
	return input.Command
}

func (t translator) translateTool(e event2, event streamEvent) []streamEvent {
	call, part := t.tools[e.Data.ID], &event.Properties.Part
	event.Type, part.Type, part.Tool = "message.part.updated", "tool", call.name
	if e.Type == "session.tool.called" {
		t.tools[e.Data.ID] = toolCall{call.name, e.Data.Input}
		part.State.Status, part.State.Input = "running", e.Data.Input
		return []streamEvent{event}
	}
	delete(t.tools, e.Data.ID)
	var input struct{ Path, FilePath string }
	if e.Type != "session.tool.success" || call.name != "edit" && call.name != "write" || json.Unmarshal(call.input, &input) != nil {
		return []streamEvent{event}
	}
	edited := streamEvent{Type: "file.edited"}
	edited.Properties.File = cmp.Or(input.Path, input.FilePath)
	return []streamEvent{event, edited}
}

func (s version2) Stream(ctx context.Context, handle func(streamEvent)) error {
	t := translator{map[string]toolCall{}}
	return s.stream(ctx, "/api/event", func(data []byte) {
		var event event2
		_ = json.Unmarshal(data, &event) // Events that Quay does not read use some of these names for other types.
		for _, translated := range t.translate(event) {
			handle(translated)
		}
	})
}

// get unwraps the data of an answer.
func get[T any](ctx context.Context, s version2, path string) (T, error) {
	var answer struct{ Data T }
	err := s.call(ctx, http.MethodGet, "/api"+path, "", &answer)
	return answer.Data, err
}

func (s version2) Statuses(ctx context.Context) (map[string]string, error) {
	active, err := get[map[string]struct{}](ctx, s, "/session/active")
	statuses := map[string]string{}
	for id := range active {
		statuses[id] = "busy"
	}
	return statuses, err
}

type session2 struct {
	ID, ParentID string
	Location     destination
}

func (s version2) IsSubagent(ctx context.Context, id string) (bool, error) {
	session, err := get[session2](ctx, s, "/session/"+url.PathEscape(id))
	return session.ParentID != "", err
}

func (s version2) OpenDialogs(ctx context.Context) (events []streamEvent) {
	for path, kind := range map[string]string{"/permission/request": permissionAsked, "/form": "form.created"} {
		open, _ := get[[]eventData2](ctx, s, path) // The dialog is still in the terminal.
		for _, request := range open {
			events = append(events, translator{}.translate(event2{kind, request})...)
		}
	}
	return events
}

func (s version2) Messages(ctx context.Context, session string, limit int) (messages []storedMessage, err error) {
	const maxPage = 200
	for query := fmt.Sprintf("limit=%d", min(limit, maxPage)); len(messages) < limit; {
		var page struct {
			Data []struct {
				Type, Text, Finish string
				Error              json.RawMessage
				Content            []storedPart
			}
			Cursor struct{ Next string }
		}
		if err := s.call(ctx, http.MethodGet, "/api/session/"+url.PathEscape(session)+"/message?"+query, "", &page); err != nil {
			return nil, err
		}
		for _, stored := range page.Data {
			message := storedMessage{Parts: append(stored.Content, storedPart{Type: "text", Text: stored.Text, Synthetic: stored.Type != "user"})}
			message.Info.Role, message.Info.Finish, message.Info.Error = stored.Type, stored.Finish, stored.Error
			if stored.Type == "user" || stored.Type == "assistant" {
				messages = append(messages, message)
			}
		}
		if len(page.Data) < maxPage || page.Cursor.Next == "" {
			break
		}
		query = fmt.Sprintf("limit=%d&cursor=%s", maxPage, url.QueryEscape(page.Cursor.Next))
	}
	slices.Reverse(messages)
	return messages, nil
}

func (s version2) Decide(ctx context.Context, session, request string, verdict status.Verdict) error {
	path := strings.Join([]string{"/api/session", url.PathEscape(session), "permission", url.PathEscape(request), "reply"}, "/")
	return s.call(ctx, http.MethodPost, path, agents.CompactJSON(struct {
		Decision string `json:"decision"`
		Message  string `json:"message,omitempty"`
	}{replyWords[verdict.Decision], verdict.Reason}), nil)
}

func (s version2) MoveSession(ctx context.Context, id string, former []string, dir string) error {
	path := "/session/" + url.PathEscape(id)
	session, err := get[session2](ctx, s, path)
	if was := session.Location.Directory; err != nil || was == dir || !slices.Contains(former, was) {
		return err
	}
	return s.call(ctx, http.MethodPost, "/api"+path+"/move", agents.CompactJSON(destination{dir}), nil)
}

func (s version2) CopySession(ctx context.Context, session string) (id, dir string, err error) {
	var copied struct{ Data session2 }
	err = s.call(ctx, http.MethodPost, "/api/session/"+url.PathEscape(session)+"/fork", "{}", &copied)
	return copied.Data.ID, copied.Data.Location.Directory, err
}

func (s version2) FolderOf(ctx context.Context, id string) (string, error) {
	session, err := get[session2](ctx, s, "/session/"+url.PathEscape(id))
	return session.Location.Directory, err
}
