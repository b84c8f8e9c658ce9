package others

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"quay/agents/transcript"
)

// readCopilotTalk knows any event with a name of the form subject.verb: Copilot has a great many that hold no talk.
func readCopilotTalk(talk *transcript.Talk, line []byte) bool {
	var event struct {
		Type, AgentID string
		Timestamp     time.Time
		Data          json.RawMessage
	}
	if json.Unmarshal(line, &event) != nil {
		return false
	}
	if event.Type != "session.start" && event.Type != "user.message" && event.Type != "assistant.message" {
		return strings.Contains(event.Type, ".")
	}
	var data struct {
		// Source is set if something other than the user, such as a skill, wrote a prompt.
		Content, Source, ParentToolCallID string
		Context                           struct{ Cwd string }
		ToolRequests                      []struct {
			Name      string
			Arguments json.RawMessage
		}
	}
	if json.Unmarshal(event.Data, &data) != nil {
		return false
	}
	for _, request := range data.ToolRequests {
		var arguments struct{ Path string }
		var patch string
		if (request.Name == "create" || request.Name == "edit") && json.Unmarshal(request.Arguments, &arguments) == nil {
			talk.Touch(arguments.Path)
		} else if request.Name == "apply_patch" && json.Unmarshal(request.Arguments, &patch) == nil {
			talk.TouchPatched(patch)
		}
	}
	switch talk.Dir = cmp.Or(talk.Dir, data.Context.Cwd); {
	case event.AgentID != "" || data.ParentToolCallID != "": // It is a subagent's.
	case event.Type == "assistant.message":
		talk.Say(event.Timestamp, data.Content)
	case data.Source == "" || data.Source == "user":
		talk.Ask(event.Timestamp, data.Content)
	}
	return true
}
