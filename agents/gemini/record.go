package gemini

import (
	"encoding/json"

	"quay/agents/status"
)

// record has the tokens of each message, by id. A message is written again as it grows.
type record map[string]tokens

type tokens struct{ Input, Output, Cached, Thoughts int64 }

func (r record) Add(line []byte) {
	var message struct {
		ID     string
		Tokens *tokens
	}
	if json.Unmarshal(line, &message) == nil && message.Tokens != nil {
		r[message.ID] = *message.Tokens
	}
}

func (r record) Usage() (total status.Usage) {
	for _, used := range r {
		total.InputTokens += used.Input
		total.CachedTokens += used.Cached
		total.OutputTokens += used.Output + used.Thoughts
	}
	return total
}
