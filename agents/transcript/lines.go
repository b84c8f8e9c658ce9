package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxLineBytes has room for a prompt with pictures. A longer line is skipped.
const maxLineBytes = 32 << 20

// Lines is the Archive of a CLI that keeps each conversation in a file of lines. It begins to read the file at
// path into talk, and returns what adds one line and reports whether it understood that.
type Lines func(talk *Talk, path string) (add func(line []byte) bool)

// EachLine is Lines for a file whose every line stands by itself.
func EachLine(add func(talk *Talk, line []byte) bool) Lines {
	return func(talk *Talk, _ string) func([]byte) bool {
		return func(line []byte) bool { return add(talk, line) }
	}
}

// All implements Archive. It includes the conversations that had no terminal, and reads each file only as far as
// its folder. A file that names none cannot be told to be any project's, and is left out.
func (begin Lines) All(store Store) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		for _, stored := range store.all() {
			opening, err := begin.until(stored.File, func(talk *Talk) bool { return talk.Dir != "" })
			if stored.Dir = opening.Dir; err == nil && stored.Dir != "" && !opening.Subagent && !yield(stored, nil) {
				return
			}
		}
	}
}

// File implements Archive.
func (Lines) File(store Store, id string) string { return store.File(id) }

// Stamp implements Archive.
func (Lines) Stamp(file, _ string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// Read implements Archive, with one line in memory at a time.
func (begin Lines) Read(file, _ string) (Talk, error) {
	return begin.until(file, func(talk *Talk) bool { return talk.Subagent })
}

func (begin Lines) until(path string, enough func(*Talk) bool) (talk Talk, err error) {
	file, err := os.Open(path)
	if err != nil {
		return talk, err
	}
	defer file.Close()
	var line []byte
	for add, lines := begin(&talk, path), bufio.NewReaderSize(file, headBytes); err == nil && !enough(&talk); {
		var part []byte
		if part, err = lines.ReadSlice('\n'); len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			err = nil
			continue
		}
		entry := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) > maxLineBytes || len(entry) > 0 && !add(entry) {
			talk.Skipped++
		}
		line = line[:0]
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return talk, err
}

// all lists the store's conversations. Of one with several files, it gives the one written to last.
func (s Store) all() (all []Stored) {
	type chosen struct {
		at      int
		written time.Time
	}
	known, idOf := map[string]chosen{}, s.idReader()
	for _, name := range s.names("*") {
		stored := Stored{File: filepath.Join(s.Root, filepath.FromSlash(name))}
		info, err := os.Stat(stored.File)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		var first []byte
		if !strings.Contains(s.Pattern, IDMark) {
			first, _, _ = bytes.Cut(Read(stored.File, 0, headBytes), []byte("\n"))
		}
		stored.ID = idOf(name, first)
		if other, twice := known[stored.ID]; !twice {
			known[stored.ID], all = chosen{len(all), info.ModTime()}, append(all, stored)
		} else if info.ModTime().After(other.written) {
			known[stored.ID], all[other.at] = chosen{other.at, info.ModTime()}, stored
		}
	}
	return slices.DeleteFunc(all, func(stored Stored) bool { return !IsID(stored.ID) })
}
