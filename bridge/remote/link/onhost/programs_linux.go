package onhost

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// keptBuilds lets a few laptops with different versions share a host without uploading each time.
const keptBuilds = 3

// programs is the folder that start.sh uploads to.
type programs struct {
	// own is this program, named by its platform and hash.
	own string
	// current is the path that the host's Quay runs from. It never changes, because the hooks of running
	// agents and the keeper hold it. Each machine that shares the folder has its own.
	current string
}

func programsOf(program, hostname string) programs {
	dir, machine := filepath.Dir(program), "on-"+hostname
	if filepath.Base(dir) == machine {
		return programs{program, program}
	}
	return programs{program, filepath.Join(dir, machine, "quay")}
}

// makeCurrent puts this program at the current path, in one step.
func (p programs) makeCurrent() error {
	if err := os.MkdirAll(filepath.Dir(p.current), 0o700); err != nil {
		return err
	}
	next := p.current + "." + rand.Text()
	defer os.Remove(next)
	if os.Link(p.own, next) != nil {
		if err := copyProgram(p.own, next); err != nil {
			return err
		}
	}
	defer p.prune()
	return os.Rename(next, p.current)
}

// copyProgram is for a file system with no hard links. It keeps the time, which is part of a build's age.
func copyProgram(from, to string) error {
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.WriteFile(to, data, 0o700)
	}
	if err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, ageOf(from).Uploaded)
}

// prune deletes this platform's older builds, and uploads that were cut off long ago.
func (p programs) prune() {
	dir, name := filepath.Split(p.own)
	platform := name[:strings.LastIndexByte(name, '-')+1]
	entries, _ := os.ReadDir(dir) // Tidying can wait for the next time.
	var others []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil || entry.Name() == name:
		case strings.HasPrefix(platform, "quay-linux-") && strings.HasPrefix(entry.Name(), platform):
			others = append(others, info)
		case strings.HasPrefix(entry.Name(), "upload.") && time.Since(info.ModTime()) > 24*time.Hour:
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range others[min(len(others), keptBuilds-1):] {
		os.Remove(filepath.Join(dir, old.Name()))
	}
}
