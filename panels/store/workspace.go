// Package store writes what comes back after a quit or a reboot: the workspace's
// file and each terminal's text. Nothing in it holds a token, or anything of arming.
package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"quay/panels/api"
	"quay/panels/view"
)

const workspaceVersion = 1

// Workspace is the contents of workspace.json.
type Workspace struct {
	Shown    string     `json:"active,omitempty"`
	Projects []Project  `json:"projects"`
	Window   api.Window `json:"window,omitzero"`
}

// Project is an open project.
type Project struct {
	Dir string `json:"dir"`
	view.Panes
	Panels []Panel `json:"panels,omitempty"`
}

// Panel is one entry of the rail. Its kind fills in those of the fields after Spec that apply.
type Panel struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Spec has no prompt: a launch prompt is never given twice.
	Spec api.Spec `json:"spec"`
	// Prompt is the launch prompt, masked, of a panel whose program has not started yet.
	Prompt string `json:"prompt,omitempty"`
	// Unread is the workspace's to fill in.
	Unread bool `json:"unread,omitempty"`
	// Since and the five after it are as in api.Panel.
	Since       time.Time          `json:"since,omitzero"`
	Answer      string             `json:"answer,omitempty"`
	AnswerIsOld bool               `json:"answer_is_old,omitempty"`
	Completed   bool               `json:"completed,omitempty"`
	ExitCode    *int               `json:"exit_code,omitempty"`
	Failure     api.CommandFailure `json:"failure,omitzero"`
	// Session is the conversation to resume, and Task what it was about.
	Session string `json:"session,omitempty"`
	Task    string `json:"task,omitempty"`
	// Transcript is the conversation's file, if Quay has seen it.
	Transcript string `json:"transcript,omitempty"`
	// Talked is set if there was a conversation, whether or not its id is known.
	Talked bool `json:"talked,omitempty"`
	// Exited says how a program ended that is not to be started again unasked.
	Exited string `json:"exited,omitempty"`
	// Folder is where a shell or an agent had got to.
	Folder string `json:"folder,omitempty"`
	// TypedAgent is the kind of the agent that a shell was running. Session is then that agent's.
	TypedAgent string `json:"typed_agent,omitempty"`
	// GoesOnAt is the reset of a usage limit, at which the user has asked for the agent to go on.
	GoesOnAt time.Time `json:"goes_on_at,omitzero"`
	// Former lists the folders that it had before its project moved. A CLI may have noted one in its conversation.
	Former []string `json:"former,omitempty"`
	// LeftBehind is the id of the conversation that it had at the last move.
	LeftBehind string `json:"left_behind,omitempty"`
	// Identity is a browser's cookie jar, and Opener the agent that opened it.
	Identity string `json:"identity,omitempty"`
	Opener   string `json:"opener,omitempty"`
	// File is what a reader shows.
	File string `json:"file,omitempty"`
}

// WorkspaceFile is the one in a data folder.
func WorkspaceFile(data string) *File[Workspace] {
	return NewFile[Workspace](filepath.Join(data, "workspace.json"), workspaceVersion)
}

// Shows reports whether a panel had a pane in the window.
func (w Workspace) Shows(id string) bool {
	return slices.ContainsFunc(w.Projects, func(p Project) bool { return p.Dir == w.Shown && p.Layout.Shows(id) })
}

var halfWritten = regexp.MustCompile(`^(workspace\.json|proposals\.json|trail\.jsonl(\.1)?|terminals/term-[0-9a-f]{8})\d{5,10}$`)

// RemoveHalfWritten deletes the new copies that a killed Quay never renamed. Each has digits after its file's name.
func RemoveHalfWritten(data string) {
	for _, pattern := range []string{"*", "terminals/*"} {
		names, _ := fs.Glob(os.DirFS(data), pattern) // The patterns are good.
		for _, name := range names {
			if halfWritten.MatchString(name) {
				os.Remove(filepath.Join(data, name))
			}
		}
	}
}
