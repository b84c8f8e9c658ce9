// Package settings holds the user's settings and says where Quay keeps things.
//
// Settings are two TOML files that the user and Quay both edit. A project's
// settings are kept here too and never in its repository, so opening a
// repository runs nothing from it.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"quay/agents"
	"quay/agents/catalog"
)

// Settings is one state of the settings. What a Store hands out is shared:
// change it only inside Store.Update.
type Settings struct {
	// Theme is a theme's name or path, or SystemTheme. Empty is "dark".
	Theme string `toml:"theme"`
	// LightTheme and DarkTheme are what SystemTheme chooses between. Empty is the built-in one.
	LightTheme string `toml:"light_theme,omitempty"`
	DarkTheme  string `toml:"dark_theme,omitempty"`
	// FontFamily is empty for the window's own choice.
	FontFamily   string  `toml:"font_family"`
	FontSize     float64 `toml:"font_size"`
	HistoryLines int     `toml:"history_lines"`
	// Notifications shows a desktop notification when an agent needs the user.
	Notifications bool `toml:"notifications"`
	// Sounds plays one when an agent needs the user, and another when it is done.
	Sounds bool `toml:"sounds"`
	// CodexApprovals gives Codex a hook, which it asks the user to trust, that brings its requests to Quay.
	CodexApprovals bool `toml:"codex_approvals,omitempty"`
	// BrowserProgram is the Chrome, Chromium or Edge to run, if not the first one
	// installed, and BrowserFlags are added to its command line.
	BrowserProgram string   `toml:"browser_program,omitempty"`
	BrowserFlags   []string `toml:"browser_flags,omitempty"`
	// OnClose is what closing the window does to programs that still run.
	OnClose OnClose `toml:"on_close"`
	On      On      `toml:"on,omitempty"`
	// Keys maps a command's id to its key. An empty key unbinds the command.
	Keys map[string]string `toml:"keys,omitempty"`
	CLIs []agents.Custom   `toml:"cli,omitempty"`
	// Projects are keyed by their folders' real paths. They have a file of their own, because
	// their variables hold secrets and the other file is often shared.
	Projects map[string]Project `toml:"-"`
}

// On has the shell commands that run when an agent needs the user, is done or fails.
type On struct {
	NeedsYou string `toml:"needs_you,omitempty"`
	Done     string `toml:"done,omitempty"`
	Failed   string `toml:"failed,omitempty"`
}

// OnClose is one of the constants below.
type OnClose string

// What closing the window can do to programs that still run.
const (
	AskOnClose  OnClose = "ask"
	KeepOnClose OnClose = "keep"
	StopOnClose OnClose = "stop"
)

// Project is one project's Workspace Settings.
type Project struct {
	Env         map[string]string `toml:"env,omitempty"`
	SharedFlags string            `toml:"default_claude_flags,omitempty"`
	// DefaultFlags, even an empty entry, replace SharedFlags for one CLI.
	DefaultFlags map[agents.Kind]string `toml:"default_flags,omitempty"`
	// DefaultCLI is the agent that is offered first. One that is unknown or not installed is passed over.
	DefaultCLI agents.Kind `toml:"default_cli,omitempty"`
	// WorktreeSetup is a shell command that runs in each new worktree.
	WorktreeSetup string `toml:"worktree_setup,omitempty"`
	// WorktreeTeardown is one that runs in a worktree before Quay removes it.
	WorktreeTeardown string `toml:"worktree_teardown,omitempty"`
	// RunCommand is the shell command that starts the project's dev server.
	RunCommand string `toml:"run_command,omitempty"`
	// Checks are the shell commands that a work order's delivery must pass, and that Finish runs.
	Checks []string `toml:"checks,omitempty"`
	// CheckSeconds is 0 for the default.
	CheckSeconds int `toml:"check_seconds,omitempty"`
	// NoConversations keeps memory from storing the turns of the project's conversations.
	NoConversations bool `toml:"no_conversations,omitempty"`
}

// CheckLimit is the time limit of each check, in seconds.
func (p Project) CheckLimit() int { return cmp.Or(p.CheckSeconds, DefaultCheckSeconds) }

// Default returns the settings of a user who has changed nothing.
func Default() Settings {
	return Settings{FontSize: 13, HistoryLines: 10_000, Notifications: true, OnClose: AskOnClose}
}

// The limits of the numeric settings.
const (
	MinFontSize     = 4
	MaxFontSize     = 96
	MaxHistoryLines = 10_000_000

	DefaultCheckSeconds = 600
	MaxCheckSeconds     = 24 * 60 * 60
)

// Catalog returns the built-in CLIs and the user's own.
func (s *Settings) Catalog() agents.Catalog {
	all, _ := catalog.New(s.CLIs) // checked when the settings were read
	return all
}

// clone copies deeply, and makes the top-level maps so that Update's caller
// can assign to them.
func (s *Settings) clone() *Settings {
	c := *s
	c.Keys, c.Projects = map[string]string{}, map[string]Project{}
	maps.Copy(c.Keys, s.Keys)
	c.CLIs, c.BrowserFlags = slices.Clone(s.CLIs), slices.Clone(s.BrowserFlags)
	for i, cli := range c.CLIs {
		c.CLIs[i].Command, c.CLIs[i].Models = slices.Clone(cli.Command), slices.Clone(cli.Models)
		c.CLIs[i].Env = maps.Clone(cli.Env)
	}
	for dir, project := range s.Projects {
		project.Env, project.DefaultFlags = maps.Clone(project.Env), maps.Clone(project.DefaultFlags)
		project.Checks = slices.Clone(project.Checks)
		c.Projects[dir] = project
	}
	return &c
}

// valueError is a value that parses and cannot be used.
type valueError struct {
	key keyPath
	error
}

// generalFile is the contents of settings.toml.
type generalFile struct {
	Version int `toml:"version"`
	Settings
}

func (f generalFile) check() *valueError {
	if !(f.FontSize >= MinFontSize && f.FontSize <= MaxFontSize) { // NaN too
		return &valueError{keyPath{"font_size"}, fmt.Errorf("font_size is %v; it must be from %d to %d", f.FontSize, MinFontSize, MaxFontSize)}
	}
	if f.HistoryLines < 0 || f.HistoryLines > MaxHistoryLines {
		return &valueError{keyPath{"history_lines"}, fmt.Errorf("history_lines is %d; it must be from 0 to %d", f.HistoryLines, MaxHistoryLines)}
	}
	if f.OnClose != AskOnClose && f.OnClose != KeepOnClose && f.OnClose != StopOnClose {
		return &valueError{keyPath{"on_close"}, fmt.Errorf(`on_close is %q; it must be "ask", "keep" or "stop"`, f.OnClose)}
	}
	if bad := checkThemes(f.Settings); bad != nil {
		return bad
	}
	if _, err := catalog.New(f.CLIs); err != nil {
		return &valueError{keyPath{"cli"}, err}
	}
	for _, cli := range f.CLIs {
		if bad := checkPath(keyPath{"cli"}, cli.Program()); bad != nil {
			return bad
		}
	}
	return checkPath(keyPath{"browser_program"}, f.BrowserProgram)
}

// projectsFile is the contents of projects.toml.
type projectsFile struct {
	Version  int                `toml:"version"`
	Projects map[string]Project `toml:"projects,omitempty"`
}

func (f projectsFile) check() *valueError {
	for _, dir := range slices.Sorted(maps.Keys(f.Projects)) {
		if seconds := f.Projects[dir].CheckSeconds; seconds < 0 || seconds > MaxCheckSeconds {
			return &valueError{keyPath{"projects", dir, "check_seconds"}, fmt.Errorf("check_seconds is %d; it must be from 1 to %d", seconds, MaxCheckSeconds)}
		}
		for name, value := range f.Projects[dir].Env {
			if err := agents.CheckVariables(map[string]string{name: value}); err != nil {
				return &valueError{keyPath{"projects", dir, "env", name}, err}
			}
		}
	}
	return nil
}
