// Package transcript tells which conversation an agent is in when its CLI does not
// say: it is the one whose file gained the prompt that was just submitted to that
// agent. This needs nothing on the command line, and follows /clear and /resume.
//
// It only reads, and knows no one CLI's format. Nearly all append JSON lines that
// have a time, a role and text. An Archive gives what was said in them, for memory.
package transcript

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// IDMark stands for a conversation's id in a pattern or an argument.
const IDMark = "{id}"

// clockSlack allows for file times, which are coarser than the clock.
const clockSlack = 2 * time.Second

const (
	headBytes = 64 << 10
	// tailBytes has to hold only what was written between a prompt and the next look.
	tailBytes = 4 << 20
)

// Store is where a CLI keeps its conversations, one to a file. The zero Store is no place.
type Store struct {
	Root string
	// Pattern is a glob under Root, with forward slashes. Without IDMark, the id is the
	// sessionId of a file's first line.
	Pattern string
	// OtherPattern, if set, is where other versions of the CLI keep them. It has IDMark.
	OtherPattern string `json:",omitempty"`
	// Headless, if set, is text in the first line of a conversation that had no terminal. An agent
	// starts such runs as tools, perhaps with the very prompt that it was given.
	Headless string `json:",omitempty"`
	// Database is set in place of all the above if they are all in one file, which only an Archive can read.
	Database string `json:",omitempty"`
}

// conversation is the recent part of one file.
type conversation struct {
	id, path string
	head     []byte
	entries  []entry
}

// file is one that matches a store's pattern. name is its path under the root.
type file struct {
	name, path string
	fs.FileInfo
}

// names lists the paths under the root that match with id in the place of IDMark.
func (s Store) names(id string) (all []string) {
	for _, pattern := range []string{s.Pattern, s.OtherPattern} {
		names, _ := fs.Glob(os.DirFS(s.Root), strings.ReplaceAll(pattern, IDMark, id)) // A bad pattern matches nothing.
		all = append(all, names...)
	}
	return all
}

// File is the path of the conversation with that id, or "". Of several, it is the one written to last.
func (s Store) File(id string) (found string) {
	if !IsID(id) {
		return ""
	}
	var newest time.Time
	for _, name := range s.names(id) {
		path := filepath.Join(s.Root, filepath.FromSlash(name))
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || !info.ModTime().After(newest) {
			continue
		}
		if first, _, _ := bytes.Cut(Read(path, 0, headBytes), []byte("\n")); s.idReader()(name, first) == id {
			found, newest = path, info.ModTime()
		}
	}
	return found
}

// filesSince lists the files that were written to after a time. Of a file's names, the first stands for it.
func (s Store) filesSince(since time.Time) (files []file) {
	for _, name := range s.names("*") {
		path := filepath.Join(s.Root, filepath.FromSlash(name))
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && info.ModTime().After(since.Add(-clockSlack)) && !s.isHeadless(path) &&
			!slices.ContainsFunc(files, func(other file) bool { return os.SameFile(info, other.FileInfo) }) {
			files = append(files, file{name, path, info})
		}
	}
	return files
}

func (s Store) isHeadless(path string) bool {
	if s.Headless == "" {
		return false
	}
	first, _, _ := bytes.Cut(Read(path, 0, headBytes), []byte("\n"))
	return bytes.Contains(first, []byte(s.Headless))
}

// Tails yields the last limit bytes of each conversation that was written to after a time.
func (s Store) Tails(since time.Time, limit int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, f := range s.filesSince(since) {
			if !yield(Read(f.path, f.Size()-limit, limit)) {
				return
			}
		}
	}
}

// changedSince reads the conversations that were written to after a time.
func (s Store) changedSince(since time.Time) (found []*conversation) {
	for _, f := range s.filesSince(since) {
		head := Read(f.path, 0, headBytes)
		first, _, _ := bytes.Cut(head, []byte("\n"))
		// A subagent's file can repeat its parent's prompts.
		if id := s.idReader()(f.name, first); IsID(id) && !bytes.Contains(first, []byte(`"subagent"`)) {
			found = append(found, &conversation{id, f.path, head, entriesSince(Read(f.path, f.Size()-tailBytes, tailBytes), since)})
		}
	}
	return found
}

// IsID keeps what a file says from being more than one plain argument.
func IsID(id string) bool {
	odd := func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	}
	return id != "" && len(id) <= 128 && id[0] != '.' && id[0] != '-' && !strings.ContainsFunc(id, odd)
}

// idReader returns what gives a file's id, or "", from its name under the root or else from its first line.
func (s Store) idReader() func(name string, firstLine []byte) string {
	if !strings.Contains(s.Pattern, IDMark) {
		return func(_ string, firstLine []byte) string {
			var header struct {
				ID string `json:"sessionId"`
			}
			_ = json.Unmarshal(firstLine, &header) // Without it there is no id.
			return header.ID
		}
	}
	wildcards := strings.NewReplacer(regexp.QuoteMeta(IDMark), `([^/]+)`, `\*`, `[^/]*`, `\?`, `[^/]`)
	var patterns []*regexp.Regexp
	for _, pattern := range []string{s.Pattern, s.OtherPattern} {
		patterns = append(patterns, regexp.MustCompile("^"+wildcards.Replace(regexp.QuoteMeta(pattern))+"$"))
	}
	return func(name string, _ []byte) string {
		for _, pattern := range patterns {
			if parts := pattern.FindStringSubmatch(name); parts != nil {
				return parts[1]
			}
		}
		return ""
	}
}

// Read returns what can be read of a file from an offset, or from its start if that is negative.
func Read(path string, offset, limit int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, offset), limit))
	return data
}
