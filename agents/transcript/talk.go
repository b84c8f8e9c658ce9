package transcript

import (
	"iter"
	"slices"
	"strings"
	"time"
)

// An Archive reads what was said in one CLI's conversations. It never writes, and its methods block.
type Archive interface {
	// All yields each conversation of a store once, but none that another held as a tool.
	All(Store) iter.Seq2[Stored, error]
	// File is the path of the file that has a conversation, or "".
	File(store Store, id string) string
	// Stamp changes whenever a conversation does. It is empty for one that is not there.
	Stamp(file, id string) string
	Read(file, id string) (Talk, error)
}

// Stored is where a conversation is kept, and the folder in which it began.
type Stored struct {
	ID, File, Dir string
	// Updated is when it last changed. Only a database gives it, since a file has a time of its own.
	Updated time.Time
}

// Turn is a prompt and all that the agent said to it.
type Turn struct {
	At             time.Time
	Prompt, Answer string
}

// Talk is what was said in a conversation, without tools' output and without thinking.
type Talk struct {
	// Dir is the folder in which it began.
	Dir   string
	Turns []Turn
	// Files are those that the agent's edit tools were used on. They may be relative to Dir.
	Files []string
	// Subagent is set for a conversation that another one held as a tool.
	Subagent bool
	// Skipped counts the entries that were damaged or unknown.
	Skipped int
}

// Ask begins a turn with the paragraphs of a prompt.
func (t *Talk) Ask(at time.Time, paragraphs ...string) {
	if prompt := strings.TrimSpace(strings.Join(paragraphs, "\n\n")); prompt != "" {
		t.Turns = append(t.Turns, Turn{At: at, Prompt: prompt})
	}
}

// Say adds a paragraph to the latest turn's answer.
func (t *Talk) Say(at time.Time, text string) {
	if text = strings.TrimSpace(text); text != "" {
		turn := t.Latest(at)
		turn.Answer = strings.TrimSpace(turn.Answer + "\n\n" + text)
	}
}

// Latest is the turn that goes on. If there is none yet, one with no prompt begins at that time.
func (t *Talk) Latest(at time.Time) *Turn {
	if len(t.Turns) == 0 {
		t.Turns = []Turn{{At: at}}
	}
	return &t.Turns[len(t.Turns)-1]
}

// Touch notes a changed file.
func (t *Talk) Touch(file string) {
	if file != "" && !slices.Contains(t.Files, file) {
		t.Files = append(t.Files, file)
	}
}

// TouchPatched notes the files of a patch in the form that OpenAI's models write.
func (t *Talk) TouchPatched(patch string) {
	for line := range strings.Lines(patch) {
		for _, opening := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, found := strings.CutPrefix(line, opening); found {
				t.Touch(strings.TrimSpace(file))
			}
		}
	}
}

// Opens reports whether a text begins with any of these.
func Opens(text string, openings []string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}

// WithoutAttached drops what a CLI put into a prompt as <element name="…">…</element>, such as a file that it read.
// What is between two of them goes too, as an attachment may itself hold the closing tag.
func WithoutAttached(prompt, element string) string {
	closing := "\n</" + element + ">"
	start, end := strings.Index("\n"+prompt, "\n<"+element+` name="`), strings.LastIndex(prompt, closing)
	if start < 0 || end < start {
		return prompt
	}
	return prompt[:start] + prompt[end+len(closing):]
}
