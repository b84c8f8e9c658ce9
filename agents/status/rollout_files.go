package status

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"quay/agents/transcript"
)

// CodexRolloutFiles lists the files that a Codex thread has patched, from its
// conversation file. Codex's notify call does not name them.
func CodexRolloutFiles(codexHome, threadID string) (files []string) {
	if threadID == "" {
		return nil
	}
	// The folders are the year, month and day on which the thread began.
	paths, _ := fs.Glob(os.DirFS(codexHome), "sessions/*/*/*/rollout-*-"+threadID+".jsonl")
	for _, path := range paths {
		path = filepath.Join(codexHome, path)
		if info, err := os.Stat(path); err == nil {
			files = appendPatched(files, transcript.Read(path, info.Size()-searchedTail, searchedTail))
		}
	}
	return files[:min(len(files), maxSessionFiles)]
}

func appendPatched(files []string, rollout []byte) []string {
	for text := range bytes.Lines(rollout) {
		var line struct {
			Payload struct {
				Item struct {
					Type, Status string
					Changes      map[string]struct{}
				}
			}
		}
		if !bytes.Contains(text, []byte(`"FileChange"`)) || json.Unmarshal(text, &line) != nil {
			continue
		}
		if item := line.Payload.Item; item.Type == "FileChange" && item.Status == "completed" {
			for _, file := range slices.Sorted(maps.Keys(item.Changes)) {
				if !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}
