package status

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// Usage is what an agent's CLI has itself recorded of its conversation and its account. Quay
// works out none of it. A figure that the CLI does not record is zero, and is left out of the JSON.
type Usage struct {
	// InputTokens includes those read from a cache, which CachedTokens counts.
	InputTokens  int64 `json:"input_tokens,omitzero"`
	CachedTokens int64 `json:"cached_tokens,omitzero"`
	OutputTokens int64 `json:"output_tokens,omitzero"`
	// ContextPercent is how full the model's context was at the latest request.
	ContextPercent float64 `json:"context_percent,omitzero"`
	CostUSD        float64 `json:"cost_usd,omitzero"`
	// Limits are the account's, shortest first. The slice is replaced whole and never changed.
	Limits []Limit `json:"limits,omitempty"`
	// LimitReached is set while the agent is stopped by a usage limit. ResetsAt is when that ends, if the CLI says.
	LimitReached bool      `json:"limit_reached,omitzero"`
	ResetsAt     time.Time `json:"resets_at,omitzero"`
	// GoesOnAtReset is set once the user has asked for the agent to go on at ResetsAt.
	GoesOnAtReset bool `json:"goes_on_at_reset,omitzero"`
}

// Limit is an account's allowance for a stretch of time.
type Limit struct {
	WindowMinutes int       `json:"window_minutes"`
	UsedPercent   float64   `json:"used_percent"`
	ResetsAt      time.Time `json:"resets_at,omitzero"`
}

// IsZero reports whether the CLI has recorded nothing.
func (u Usage) IsZero() bool {
	return u.Tokens() == 0 && u.ContextPercent == 0 && u.CostUSD == 0 && len(u.Limits) == 0 && !u.LimitReached && !u.GoesOnAtReset
}

// Tokens is the sum of input and output.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// Summary is the conversation's figures in a line: "context 34% · 182k tokens · $1.20". It is empty if there are none.
func (u Usage) Summary() string {
	var parts []string
	if u.ContextPercent > 0 {
		parts = append(parts, fmt.Sprintf("context %.0f%%", u.ContextPercent))
	}
	switch tokens := u.Tokens(); {
	case tokens >= 999_500:
		parts = append(parts, fmt.Sprintf("%.1fM tokens", float64(tokens)/1e6))
	case tokens >= 1000:
		parts = append(parts, fmt.Sprintf("%.0fk tokens", float64(tokens)/1e3))
	case tokens > 0:
		parts = append(parts, fmt.Sprintf("%d tokens", tokens))
	}
	if u.CostUSD >= 0.005 {
		parts = append(parts, fmt.Sprintf("$%.2f", u.CostUSD))
	}
	return strings.Join(parts, " · ")
}

// FullestLimit is the limit with the largest share used, among those that have not been reset by now.
func (u Usage) FullestLimit(now time.Time) (fullest Limit, found bool) {
	for _, limit := range u.Limits {
		current := limit.ResetsAt.IsZero() || limit.ResetsAt.After(now)
		if current && (!found || limit.UsedPercent >= fullest.UsedPercent) {
			fullest, found = limit, true
		}
	}
	return fullest, found
}

// String gives the share used: "41% of this week".
func (l Limit) String() string {
	const hour, day, week = 60, 24 * 60, 7 * 24 * 60
	window := "its limit"
	switch minutes := l.WindowMinutes; {
	case minutes == week:
		window = "this week"
	case minutes >= 2*day:
		window = fmt.Sprintf("these %d days", minutes/day)
	case minutes >= 2*hour:
		window = fmt.Sprintf("these %d hours", minutes/hour)
	case minutes > 0:
		window = fmt.Sprintf("these %d minutes", minutes)
	}
	return fmt.Sprintf("%.0f%% of %s", l.UsedPercent, window)
}

// Usage is what the CLI has recorded of the present conversation and its account.
func (t *Tracker) Usage() Usage { return t.usage }

// Used takes the figures that are not zero. A CLI may record each in a different place.
func (t *Tracker) Used(now Usage) {
	u := &t.usage
	if now.Tokens() > 0 {
		u.InputTokens, u.CachedTokens, u.OutputTokens = now.InputTokens, now.CachedTokens, now.OutputTokens
	}
	u.ContextPercent, u.CostUSD = cmp.Or(min(now.ContextPercent, 100), u.ContextPercent), cmp.Or(now.CostUSD, u.CostUSD)
	if len(now.Limits) > 0 {
		u.Limits = now.Limits
	}
}

func (t *Tracker) forgetConversationUsage() {
	u := &t.usage
	u.InputTokens, u.CachedTokens, u.OutputTokens, u.ContextPercent, u.CostUSD = 0, 0, 0, 0, 0
}

// ReachLimit says that a usage limit has stopped the agent. If resetsAt is zero, the fullest limit is taken to be the one.
func (t *Tracker) ReachLimit(resetsAt time.Time) {
	now := time.Now()
	if fullest, found := t.usage.FullestLimit(now); found && resetsAt.IsZero() {
		resetsAt = fullest.ResetsAt
	}
	t.usage.LimitReached = false // Or the reason would stay.
	t.Fail(LimitReason(resetsAt, now))
	t.usage.LimitReached, t.usage.ResetsAt = t.state.Status == Error, resetsAt
}

// LimitReason tells of a usage limit, and of its reset unless that is zero.
func LimitReason(at, now time.Time) string {
	const reached = "Usage limit reached"
	switch {
	case at.IsZero():
		return reached
	case at.Sub(now) < 20*time.Hour:
		return reached + at.Local().Format("; resets at 15:04")
	}
	return reached + at.Local().Format("; resets on 2 January at 15:04")
}

// Equal reports whether all figures are the same.
func (u Usage) Equal(other Usage) bool { return reflect.DeepEqual(u, other) }

// UnixTime is a time in seconds, as the CLIs record it. Zero is no time.
func UnixTime(seconds float64) time.Time {
	const year3000 = 32_503_680_000 // A later one could not be written as JSON.
	if seconds <= 0 || seconds > year3000 {
		return time.Time{}
	}
	return time.Unix(int64(seconds), 0)
}
