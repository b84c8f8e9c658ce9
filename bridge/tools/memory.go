package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/memory"
)

// maxHits is the most sessions that one memory_search returns.
const maxHits = 20

// The bytes of conversation that one memory_read returns.
const minRead, defaultRead, maxRead = 500, 8000, 40_000

func (c caller) memoryInstructions() string {
	return strings.TrimSpace("Call memory_search before you re-decide something or re-investigate a trap, and memory_capture " +
		"whenever something gets decided, ruled out or discovered.\n" + c.Memory.Brief())
}

func (c caller) memoryTools() []tool {
	capture := newTool("memory_capture",
		"Writes down what this session has worked out, for later sessions in this repo. It saves at once and asks nobody. "+
			"Call it the moment something is decided, ruled out or discovered. A new card replaces this session's previous one, "+
			"so write the whole picture each time. Search matches words, so give keywords too.",
		c.capture)
	// A card needs a title, but a call with "nothing" is no card, so it is the store that refuses a missing one.
	advertised := *capture.InputSchema.(*jsonschema.Schema)
	advertised.Required = []string{"title"}
	capture.InputSchema = &advertised
	capture.handle = withSession(capture.handle)
	return []tool{
		capture,
		newTool("memory_search",
			"Searches what earlier sessions here figured out, in their cards and conversations. Check it before you re-decide something or re-investigate a trap. "+
				"Ask in plain words; identifiers, paths and error text work too, and no character is syntax. It matches words "+
				"rather than meaning, so give two or three other_wordings. Returns a session_id, title, age and the matching "+
				"excerpt for each session; read the one or two that matter with memory_read.",
			c.searchMemory).readOnly(),
		newTool("memory_read",
			"Reads one memory card in full: objective, status, next step, decisions, gotchas and files touched. "+
				"With turn, it also gives that turn of the session's conversation and those around it.",
			c.readMemory).readOnly(),
	}
}

type sessionKey struct{}

// withSession passes on the session that Codex names in each call. Its subagents name their parent's.
func withSession(handle mcp.ToolHandler) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return handle(context.WithValue(ctx, sessionKey{}, request.Params.Meta["sessionId"]), request)
	}
}

type captureArguments struct {
	Title     string  `json:"title,omitempty" jsonschema:"The card's headline, usually the objective."`
	Objective string  `json:"objective,omitempty" jsonschema:"What this session is trying to do."`
	Status    string  `json:"status,omitempty" jsonschema:"Where it stands right now."`
	Next      string  `json:"next,omitempty" jsonschema:"The exact next action. Leave it out rather than invent one: a new session is handed it word for word."`
	Decisions string  `json:"decisions,omitempty" jsonschema:"Key choices and what was ruled out, one per line."`
	Gotchas   string  `json:"gotchas,omitempty" jsonschema:"Traps that the next session should know about."`
	Touched   string  `json:"touched,omitempty" jsonschema:"Files changed, one per line."`
	Keywords  string  `json:"keywords,omitempty" jsonschema:"Words that somebody might search for and that the card does not use: synonyms, symptoms, abbreviations, the general topic."`
	Nothing   nothing `json:"nothing,omitempty" jsonschema:"True, instead of the other fields, when the session did no real work and has nothing to hand over."`
}

// nothing is a boolean that may also be given as a reason in words.
type nothing bool

func (n *nothing) UnmarshalJSON(value []byte) error {
	var reason string
	if json.Unmarshal(value, &reason) == nil {
		*n = reason != "" && reason != "false"
		return nil
	}
	return json.Unmarshal(value, (*bool)(n))
}

func (c caller) capture(ctx context.Context, in captureArguments) (string, error) {
	session, _ := ctx.Value(sessionKey{}).(string)
	notes := memory.Notes{
		Title: in.Title, Objective: in.Objective, Status: in.Status, Next: in.Next,
		Decisions: in.Decisions, Gotchas: in.Gotchas, Touched: in.Touched, Keywords: in.Keywords,
	}
	if in.Nothing {
		if notes != (memory.Notes{Title: in.Title}) {
			return "", errors.New(`No card was saved, because "nothing" goes instead of the other fields. Call again with one or the other.`)
		}
		return "Noted: nothing to hand over. Any card that this session already has is kept.", c.Memory.CaptureNothing(session)
	}
	card, err := c.Memory.Capture(session, notes)
	return fmt.Sprintf("Saved as session_id %s. Your next memory_capture replaces it, and this one stays in history.", card.SessionID), err
}

type searchArguments struct {
	Query    string   `json:"query" jsonschema:"The question, in your own words."`
	Limit    *int     `json:"limit,omitempty" jsonschema:"How many sessions to return. Five by default, twenty at most."`
	Repo     string   `json:"repo,omitempty" jsonschema:"Another repo to search instead of this one, by name."`
	Wordings []string `json:"other_wordings,omitempty" jsonschema:"The same question in other words, as the session that wrote the card might have put it."`
}

func (c caller) searchMemory(_ context.Context, in searchArguments) (string, error) {
	query := memory.Query{Repo: in.Repo, Text: in.Query, Wordings: in.Wordings}
	if in.Limit != nil {
		if query.Limit = min(*in.Limit, maxHits); query.Limit < 1 {
			return "", fmt.Errorf("The limit must be from 1 to %d.", maxHits)
		}
	}
	found, err := c.Memory.Search(query)
	switch {
	case err != nil:
		return "", err
	case len(found.Hits) == 0:
		return found.NoMatch(), nil
	}
	var text strings.Builder
	text.WriteString(memory.NotOrders)
	for i, hit := range found.Hits {
		fmt.Fprintf(&text, "\n\n%d. %s\nsession_id %s, %s\n%s", i+1, hit.Title, hit.SessionID, hit.When(time.Now()), hit.Excerpt)
	}
	return text.String(), nil
}

type readMemoryArguments struct {
	SessionID string `json:"session_id" jsonschema:"A handle from memory_search."`
	Turn      int    `json:"turn,omitempty" jsonschema:"The number of a turn to read, such as the one that a hit was said in."`
	MaxBytes  int    `json:"max_bytes,omitempty" jsonschema:"The most bytes of turns to return: 8000 by default, from 500 to 40000."`
	Offset    int    `json:"offset,omitempty" jsonschema:"The byte from which to go on in a turn that was too long."`
}

func (c caller) readMemory(_ context.Context, in readMemoryArguments) (string, error) {
	size := cmp.Or(in.MaxBytes, defaultRead)
	if size < minRead || size > maxRead {
		return "", fmt.Errorf("max_bytes must be from %d to %d.", minRead, maxRead)
	}
	card, err := c.Memory.Read(in.SessionID)
	if err != nil {
		return "", err
	}
	text := memory.NotOrders + "\n\n" + card.Text(time.Now())
	conversation, err := c.Memory.Conversation(in.SessionID)
	if err == nil && in.Turn != 0 {
		turns, err := conversation.Around(in.Turn, in.Offset, size)
		return text + "\n\n" + turns, err
	}
	if count := len(conversation.Turns); count > 0 {
		text += fmt.Sprintf("\n\nIts conversation has turns 1 to %d. Give turn to read some.", count)
	}
	return text, err
}
