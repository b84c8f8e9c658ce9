package claude

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"quay/agents/status"
)

// record is what a conversation's file says of its usage and of its latest turn.
type record struct {
	// A message has a line for each of its blocks, and its last has the final count.
	messages map[string]status.Usage
	total    status.Usage
	last     recordLine
}

type recordLine struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Sidechain bool      `json:"isSidechain"`
	Meta      bool      `json:"isMeta"`
	Failed    bool      `json:"isApiErrorMessage"`
	Error     any       `json:"error"`
	Quota     struct {
		ResetsAt float64 `json:"resetsAt"`
	} `json:"quotaLimits"`
	Message struct {
		ID         string     `json:"id"`
		Content    storedText `json:"content"`
		StopReason string     `json:"stop_reason"`
		Usage      struct {
			Input      int64 `json:"input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			Output     int64 `json:"output_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

func newRecord() *record { return &record{messages: map[string]status.Usage{}} }

func (r *record) Add(data []byte) {
	var line recordLine
	// Tools' results are most of a file, and say nothing here.
	if bytes.Contains(data, []byte(`"toolUseResult":{`)) || json.Unmarshal(data, &line) != nil || line.Type != "user" && line.Type != "assistant" {
		return
	}
	if !line.Sidechain && !line.Meta {
		r.last = line
	}
	if used := line.Message.Usage; line.Type == "assistant" {
		now := status.Usage{InputTokens: used.Input + used.CacheWrite + used.CacheRead, CachedTokens: used.CacheRead, OutputTokens: used.Output}
		before := r.messages[line.Message.ID]
		r.messages[line.Message.ID] = now
		r.total.InputTokens += now.InputTokens - before.InputTokens
		r.total.CachedTokens += now.CachedTokens - before.CachedTokens
		r.total.OutputTokens += now.OutputTokens - before.OutputTokens
	}
}

func (l recordLine) text() string { return string(l.Message.Content) }

// reachedLimit tells a plan's limit from a busy service, which is stored under the same word.
func (l recordLine) reachedLimit() bool {
	return l.Failed && l.Error == "rate_limit" && (l.Quota.ResetsAt > 0 || !strings.HasPrefix(l.text(), "API Error"))
}

func (l recordLine) isInterrupt() bool {
	return l.Type == "user" && strings.HasPrefix(l.text(), "[Request interrupted")
}
