package gemini

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A Gemini that starts deletes every file in its project that has no turn yet, even that of a Gemini which is running.
// The latter goes on to write a file without its header, which cannot be resumed, and which the next start deletes too.
// So such files are held open, and put back when they go.

const (
	keepPause = 500 * time.Millisecond
	// keepAnswered is how long a file is held once it has an answer, as the deletion can trail the look at it.
	keepAnswered = time.Minute
)

// restoring is needed because the drivers of one project hold the same files.
var restoring sync.Mutex

// unanswered are the files of a project's new conversations.
type unanswered struct {
	since time.Time
	// files has nil for one that needs no holding.
	files map[string]*heldFile
}

type heldFile struct {
	*os.File
	size     int64
	answered time.Time
}

// keepUnanswered looks after the conversations that begin in project, until ctx ends.
func keepUnanswered(ctx context.Context, root, project string, since time.Time) {
	u, chats := unanswered{since, map[string]*heldFile{}}, ""
	for ended := false; !ended; {
		select {
		case <-time.After(keepPause):
		case <-ctx.Done():
			ended = true
		}
		if chats == "" {
			chats = chatsOf(root, project)
		}
		u.look(chats, time.Now())
	}
	for _, held := range u.files {
		if held != nil {
			held.Close()
		}
	}
}

// chatsOf is "" until Gemini has made the project's folder.
func chatsOf(root, project string) string {
	own, _ := os.Stat(project)
	marks, _ := fs.Glob(os.DirFS(root), ".gemini/tmp/*/.project_root")
	for _, mark := range marks {
		named, _ := os.ReadFile(filepath.Join(root, mark))
		if info, err := os.Stat(strings.TrimSpace(string(named))); err == nil && os.SameFile(info, own) {
			return filepath.Join(root, filepath.Dir(mark), "chats")
		}
	}
	return ""
}

func (u unanswered) look(chats string, now time.Time) {
	entries, _ := os.ReadDir(chats) // It may not be there yet.
	for _, entry := range entries {
		path := filepath.Join(chats, entry.Name())
		if _, known := u.files[path]; known || filepath.Ext(path) != ".jsonl" {
			continue
		}
		u.files[path] = nil
		// File times are coarser than the clock.
		if info, err := entry.Info(); err == nil && info.ModTime().After(u.since.Add(-time.Second)) {
			u.files[path] = hold(path)
		}
	}
	for path, held := range u.files {
		if held == nil {
			continue
		}
		err := held.restore(path, now)
		if err != nil {
			slog.Warn("a conversation of Gemini's is no longer looked after", "error", err)
		}
		if err != nil || !held.answered.IsZero() && now.Sub(held.answered) > keepAnswered {
			held.Close()
			u.files[path] = nil
		}
	}
}

// hold is nil for a file that has an answer already, which may be one of guardConversation's links.
func hold(path string) *heldFile {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if held := (&heldFile{File: file}); !held.hasAnswer() {
		return held
	}
	file.Close()
	return nil
}

func (h *heldFile) contents() ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(h, 0, math.MaxInt64))
}

func (h *heldFile) hasAnswer() bool {
	data, _ := h.contents() // What could be read will do.
	return bytes.Contains(data, []byte(`"type":"gemini"`))
}

// restore puts the held file back if it has been deleted, with whatever has been written under its name since.
func (h *heldFile) restore(path string, now time.Time) error {
	info, err := h.Stat()
	if err != nil {
		return err
	}
	if h.answered.IsZero() && info.Size() != h.size {
		if h.size = info.Size(); h.hasAnswer() {
			h.answered = now
		}
	}
	if present, err := os.Stat(path); err == nil && os.SameFile(present, info) {
		return nil
	}
	restoring.Lock()
	defer restoring.Unlock()
	lost, err := h.contents()
	if err != nil {
		return err
	}
	later, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// One that has a header has been put back already, or rewritten by Gemini.
	if !bytes.HasPrefix(later, []byte(`{"sessionId"`)) {
		if err := os.WriteFile(path+".whole", append(lost, later...), info.Mode()); err != nil {
			return err
		} else if err := os.Rename(path+".whole", path); err != nil {
			return err
		}
	}
	file, err := os.Open(path)
	if err == nil {
		h.Close()
		h.File = file
	}
	return err
}
