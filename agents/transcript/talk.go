package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxLineBytes has room for a prompt with pictures. A longer line is skipped.
const maxLineBytes = 32 << 20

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
	// Files are those that the agent's edit tools were used on.
	Files []string
	// Subagent is set for a conversation that another one held as a tool.
	Subagent bool
	// Skipped counts the entries that were damaged or unknown.
	Skipped int
}

// A TalkReader adds one line of a CLI's file to the talk, and reports whether it understood the line.
type TalkReader func(talk *Talk, line []byte) bool

// Ask begins a turn.
func (t *Talk) Ask(at time.Time, prompt string) {
	if prompt = strings.TrimSpace(prompt); prompt != "" {
		t.Turns = append(t.Turns, Turn{At: at, Prompt: prompt})
	}
}

// Say adds a paragraph to the latest turn's answer.
func (t *Talk) Say(at time.Time, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	if len(t.Turns) == 0 {
		t.Turns = []Turn{{At: at}}
	}
	turn := &t.Turns[len(t.Turns)-1]
	turn.Answer = strings.TrimSpace(turn.Answer + "\n\n" + text)
}

// Touch notes a changed file.
func (t *Talk) Touch(file string) {
	if file != "" && !slices.Contains(t.Files, file) {
		t.Files = append(t.Files, file)
	}
}

// Whole reads a conversation's file, one line in memory at a time.
func (read TalkReader) Whole(path string) (Talk, error) {
	return read.until(path, func(talk *Talk) bool { return talk.Subagent })
}

// Opening reads only as far as it takes to know the conversation's folder.
func (read TalkReader) Opening(path string) (Talk, error) {
	return read.until(path, func(talk *Talk) bool { return talk.Dir != "" })
}

func (read TalkReader) until(path string, enough func(*Talk) bool) (talk Talk, err error) {
	file, err := os.Open(path)
	if err != nil {
		return talk, err
	}
	defer file.Close()
	var line []byte
	for lines := bufio.NewReaderSize(file, headBytes); err == nil && !enough(&talk); {
		var part []byte
		if part, err = lines.ReadSlice('\n'); len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			err = nil
			continue
		}
		entry := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) > maxLineBytes || len(entry) > 0 && !read(&talk, entry) {
			talk.Skipped++
		}
		line = line[:0]
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return talk, err
}

// Stored is the file of one conversation.
type Stored struct{ ID, Path string }

// All lists the store's conversations, those that had no terminal too.
func (s Store) All() (all []Stored) {
	for _, name := range s.names("*") {
		stored := Stored{Path: filepath.Join(s.Root, filepath.FromSlash(name))}
		if info, err := os.Stat(stored.Path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		var first []byte
		if !strings.Contains(s.Pattern, IDMark) {
			first, _, _ = bytes.Cut(Read(stored.Path, 0, headBytes), []byte("\n"))
		}
		if stored.ID = s.idOf(name, first); validID.MatchString(stored.ID) {
			all = append(all, stored)
		}
	}
	return all
}
