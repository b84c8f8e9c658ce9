// Package onhost is the host's end of a link. ssh runs [Run], which starts or upgrades the host's Quay and then
// joins it, or runs one command. That Quay takes links with [Listen].
package onhost

import (
	"os"
	"runtime/debug"
	"time"

	"quay/bridge/control"
	"quay/bridge/remote/link"
)

// socketName has no version in it, so every version finds the same Quay. The file is removed at a quit,
// and stays through a restart or a crash.
const socketName = "link.sock"

// Quay is what Run needs to know of the program that it is part of.
type Quay struct {
	Version string
	// StartVerb runs a Quay with no window and no project, unless one is running.
	StartVerb string
	// Ping and Restart are verbs of the running Quay.
	Ping    control.Verb[control.None, string]
	Restart control.Verb[control.None, control.None]
}

// identity is the line of JSON with which a Quay answers on the socket. The caller then sends one byte to join.
type identity struct {
	link.Greeting
	Executable string `json:"executable"`
	Age        age    `json:"age"`
}

// age orders builds, so that two laptops with different versions do not take turns to restart a host.
type age struct {
	Committed time.Time `json:"committed"`
	Uploaded  time.Time `json:"uploaded"`
}

// ageOf is for this program, which is at path.
func ageOf(path string) (a age) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.time" {
				a.Committed, _ = time.Parse(time.RFC3339, setting.Value) // Without it, the upload decides.
			}
		}
	}
	if info, err := os.Stat(path); err == nil {
		a.Uploaded = info.ModTime()
	}
	return a
}

func (a age) newerThan(b age) bool {
	if a.Committed.IsZero() || b.Committed.IsZero() || a.Committed.Equal(b.Committed) {
		return a.Uploaded.After(b.Uploaded)
	}
	return a.Committed.After(b.Committed)
}
