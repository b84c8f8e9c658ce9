package others

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"quay/agents/transcript"
)

// The updates of the Agent Client Protocol that hold talk. Those of one kind in a row are pieces of one message.
const (
	grokPrompt = "user_message_chunk"
	grokAnswer = "agent_message_chunk"
)

// readGrokTalk is a transcript.Lines. The conversation's folder is named in the summary beside its file.
func readGrokTalk(talk *transcript.Talk, path string) func([]byte) bool {
	var summary struct {
		Info struct{ Cwd string }
		Kind string `json:"session_kind"`
	}
	stored, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "summary.json"))
	_ = json.Unmarshal(stored, &summary) // Without it, no project has the conversation.
	talk.Dir, talk.Subagent = summary.Info.Cwd, strings.HasPrefix(summary.Kind, "subagent")
	var previous string
	return func(line []byte) bool {
		var entry struct {
			Params struct {
				Update struct {
					SessionUpdate, Kind string
					Content             json.RawMessage
					Locations           []struct{ Path string }
					Meta                struct{ HideFromScrollback bool } `json:"_meta"`
				}
				Meta struct{ AgentTimestampMs int64 } `json:"_meta"`
			}
		}
		if json.Unmarshal(line, &entry) != nil {
			return false
		}
		update, at := entry.Params.Update, time.UnixMilli(entry.Params.Meta.AgentTimestampMs)
		for _, location := range update.Locations {
			if update.Kind == "edit" {
				talk.Touch(location.Path)
			}
		}
		var content struct{ Text string }
		if update.SessionUpdate != grokPrompt && update.SessionUpdate != grokAnswer || update.Meta.HideFromScrollback {
			previous = ""
			return update.SessionUpdate != ""
		} else if json.Unmarshal(update.Content, &content) != nil {
			return false
		}
		continues := previous == update.SessionUpdate
		if previous = update.SessionUpdate; previous == grokPrompt && !continues {
			talk.Turns = append(talk.Turns, transcript.Turn{At: at})
		}
		switch turn := talk.Latest(at); {
		case previous == grokPrompt:
			turn.Prompt += content.Text
		case continues || turn.Answer == "":
			turn.Answer += content.Text
		default:
			turn.Answer += "\n\n" + content.Text
		}
		return true
	}
}
