package settings

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Dirs are the folders that Quay keeps things in. They may not exist yet.
type Dirs struct {
	Config  string // settings that the user may edit
	Data    string // what must last: the workspace, memory, worktrees
	Cache   string // what can be made or fetched again
	Runtime string // brief files; it may vanish at any time, and differs between logins
}

// Folders returns the folders under QUAY_HOME, or else the platform's.
func Folders() Dirs {
	if home := os.Getenv("QUAY_HOME"); home != "" {
		// Absolute, because the paths go to processes in other folders.
		if abs, err := filepath.Abs(home); err == nil {
			home = abs
		}
		return FoldersUnder(home)
	}
	dirs := Dirs{
		Config:  filepath.Join(xdg.ConfigHome, "quay"),
		Data:    filepath.Join(xdg.DataHome, "quay"),
		Cache:   filepath.Join(xdg.CacheHome, "quay"),
		Runtime: filepath.Join(xdg.RuntimeDir, "quay"),
	}
	// A login over ssh or in a container may have no runtime folder.
	if _, err := os.Stat(xdg.RuntimeDir); err != nil || dirs.Runtime == dirs.Data {
		dirs.Runtime = filepath.Join(dirs.Data, "run")
	}
	return dirs
}

// FoldersUnder returns the folders of a Quay whose QUAY_HOME is home.
func FoldersUnder(home string) Dirs {
	return Dirs{
		Config:  filepath.Join(home, "config"),
		Data:    filepath.Join(home, "data"),
		Cache:   filepath.Join(home, "cache"),
		Runtime: filepath.Join(home, "run"),
	}
}
