package gemini

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// guardConversation keeps Gemini 0.61 from deleting a conversation that it has resumed.
//
// On resuming, it first begins an empty file, named for that minute and the conversation's id. The
// next Gemini in the project takes that file for a damaged one, and deletes every file with that
// id. So the conversation is given the names that the empty file could get, as hard links, and
// loses those that it was given before.
func guardConversation(path string, now time.Time) error {
	original, err := os.Stat(path)
	if err != nil {
		return err
	}
	dir, name := filepath.Split(path)
	ending := name[strings.LastIndex(name, "-")+1:]
	var wanted []string
	for _, minute := range []time.Time{now, now.Add(time.Minute)} {
		link := "session-" + minute.UTC().Format("2006-01-02T15-04") + "-" + ending
		if err := os.Link(path, dir+link); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		wanted = append(wanted, link)
	}
	others, _ := fs.Glob(os.DirFS(filepath.Clean(dir)), "session-*-"+ending)
	for _, other := range others {
		if info, statErr := os.Stat(dir + other); statErr == nil && os.SameFile(info, original) && other != name && !slices.Contains(wanted, other) {
			err = errors.Join(err, os.Remove(dir+other))
		}
	}
	return err
}

// showsTurns reports whether Gemini's screen has a conversation above its input box,
// or says that there was none to resume.
func showsTurns(rows []string) bool {
	prompts := 0
	for _, row := range rows {
		if strings.HasPrefix(row, "✦") || strings.Contains(row, "No previous sessions found") {
			return true
		} else if strings.HasPrefix(row, " > ") {
			prompts++
		}
	}
	return prompts > 1
}
