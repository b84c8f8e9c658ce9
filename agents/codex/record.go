package codex

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"quay/agents/status"
)

// record is what a conversation's file says of its usage and of its latest turn.
type record struct {
	usage status.Usage
	// turn is the latest event that began or ended one.
	turn recordEvent
	// calls are the turn's calls of tools that have no result yet, oldest first.
	calls []toolCall
}

type recordEvent struct {
	Timestamp time.Time `json:"timestamp"`
	Type      string    `json:"type"`
	Payload   struct {
		Type        string  `json:"type"`
		LastMessage *string `json:"last_agent_message"`
		// Older versions store no error.
		Error *struct {
			Message string
			Info    any `json:"codex_error_info"`
		} `json:"error"`
		Info struct {
			Total  tokenCount `json:"total_token_usage"`
			Last   tokenCount `json:"last_token_usage"`
			Window int64      `json:"model_context_window"`
		} `json:"info"`
		Limits struct{ Primary, Secondary *rateLimit } `json:"rate_limits"`
	} `json:"payload"`
}

type tokenCount struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
	Total  int64 `json:"total_tokens"`
}

type rateLimit struct {
	Used     float64 `json:"used_percent"`
	Minutes  int     `json:"window_minutes"`
	ResetsAt float64 `json:"resets_at"`
}

// The events that begin and end a turn.
const (
	turnStarted  = "task_started"
	turnComplete = "task_complete"
	turnAborted  = "turn_aborted"
)

func (r *record) Add(line []byte) {
	r.addCall(line)
	var event recordEvent
	if !bytes.Contains(line, []byte(`"event_msg"`)) || json.Unmarshal(line, &event) != nil || event.Type != "event_msg" {
		return
	}
	switch about := event.Payload; about.Type {
	case turnStarted, turnComplete, turnAborted:
		r.turn, r.calls = event, nil
	case "token_count":
		if info := about.Info; info.Total.Total > 0 {
			r.usage.InputTokens, r.usage.CachedTokens, r.usage.OutputTokens = info.Total.Input, info.Total.Cached, info.Total.Output
			if info.Window > 0 {
				r.usage.ContextPercent = float64(1000*info.Last.Total/info.Window) / 10
			}
		}
		var limits []status.Limit
		for _, limit := range []*rateLimit{about.Limits.Primary, about.Limits.Secondary} {
			if limit != nil {
				limits = append(limits, status.Limit{WindowMinutes: limit.Minutes, UsedPercent: limit.Used, ResetsAt: status.UnixTime(limit.ResetsAt)})
			}
		}
		if limits != nil {
			r.usage.Limits = limits
		}
	}
}

// failed reports whether the latest turn ended in an error.
func (r *record) failed() bool {
	turn := r.turn.Payload
	return turn.Type == turnComplete && (turn.Error != nil || turn.LastMessage == nil)
}

// fail tells the tracker why.
func (r *record) fail(t *status.Tracker) {
	var resetsAt time.Time
	for _, limit := range r.usage.Limits {
		if limit.UsedPercent >= 100 && limit.ResetsAt.After(resetsAt) {
			resetsAt = limit.ResetsAt
		}
	}
	spent := slices.ContainsFunc(r.usage.Limits, func(limit status.Limit) bool { return limit.UsedPercent >= 100 })
	switch failure := r.turn.Payload.Error; {
	case failure == nil && spent, failure != nil && failure.Info == "usage_limit_exceeded":
		t.ReachLimit(resetsAt)
	case failure == nil:
		t.Fail("it ended without an answer; its terminal says why")
	default:
		t.Fail(failure.Message)
	}
}
