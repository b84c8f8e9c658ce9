package others

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/claude"
	"quay/agents/status"
	"quay/agents/transcript"
)

// Grok describes that CLI.
func Grok() agents.CLI {
	return agents.CLI{
		Kind:    "grok",
		Title:   "Grok",
		Level:   agents.Listener,
		Install: "Install it with `npm install -g @xai-official/grok`.",
		Program: "grok",
		Driver: func(program agents.Program) agents.Driver {
			return &grokDriver{program: program, rested: program.Started}
		},
		StaysInFolder:   true,
		AttachesEscaped: true,
		MayBeSilent:     true,
		Approvals:       grokApprovals,
		Archive:         transcript.Lines(readGrokTalk),
		Resume: agents.Resumption{
			Reopen: []string{"--resume", agents.IDMark}, Pickers: []string{"-c", "--continue", "-r", "--resume", "-s", "--session-id", "--fork-session"},
			Store: agents.StoreIn("GROK_HOME", ".grok", "sessions/*/"+agents.IDMark+"/updates.jsonl"),
		},
		Locate: locateGrok,
	}
}

// locateGrok takes the older name, `agent`, only where it is not Cursor's command of that name.
func locateGrok(l *agents.Launch) (agents.Executable, bool) {
	if program, ok := l.InstalledAt(l.Home(), ".grok", "bin", "agent"); ok {
		return program, true
	}
	if program, ok := l.OnPath("grok"); ok {
		return program, true
	}
	if program, ok := l.InstalledAt(l.Home(), ".grok", "bin", "grok"); ok {
		return program, true
	}
	program, ok := l.OnPath("agent")
	if !ok {
		return program, false
	}
	path := program.Path()
	_, besideCursor := l.InstalledAt(path[:strings.LastIndexAny(path, `/\`)], "cursor-agent")
	script := l.ReadOwn(path)
	return program, !besideCursor && !(bytes.HasPrefix(script, []byte("#!")) && bytes.Contains(bytes.ToLower(script), []byte("cursor")))
}

type grokDriver struct {
	agents.DefaultDriver
	program agents.Program
	// rested is when a turn was last seen to end.
	rested time.Time
}

// Title takes the window's title, which has a spinner during a turn. Before the first turn it says nothing: it is the same at a sign-in.
func (d *grokDriver) Title(t *status.Tracker, title string) {
	switch {
	case t.Reported() != "":
	case strings.Contains(title, "Action Required"):
		t.Wait("action required")
	case agents.StartsWithSpinner(title):
		t.Work()
	case t.InTurn():
		d.rested = time.Now()
		t.Rest(true)
	}
}

// Run follows the conversation's file, which also tells of a turn that was too short for the title to show.
func (d *grokDriver) Run(ctx context.Context) {
	agents.FollowRecord(ctx, d.program, func() *grokRecord { return new(grokRecord) }, func(r *grokRecord) {
		d.program.Update(func(t *status.Tracker) {
			if t.Used(r.total); r.completed && r.prompted.After(d.rested) && !t.InTurn() && t.Reported() == "" {
				d.rested = r.prompted
				t.Work()
				t.Rest(true)
			}
		})
	})
}

type grokRecord struct {
	total status.Usage
	// prompted is when the latest turn began, and completed is set once it has ended.
	prompted  time.Time
	completed bool
}

func (r *grokRecord) Add(line []byte) {
	var entry struct {
		Params struct {
			Update struct {
				SessionUpdate string
				Usage         struct{ InputTokens, OutputTokens, CachedReadTokens int64 }
			}
			Meta struct{ AgentTimestampMs int64 } `json:"_meta"`
		}
	}
	_ = json.Unmarshal(line, &entry) // A line of another form changes nothing.
	switch update := entry.Params.Update; update.SessionUpdate {
	case "user_message_chunk":
		r.prompted, r.completed = time.UnixMilli(entry.Params.Meta.AgentTimestampMs), false
	case "turn_completed":
		r.completed = true
		r.total.InputTokens += update.Usage.InputTokens
		r.total.CachedTokens += update.Usage.CachedReadTokens
		r.total.OutputTokens += update.Usage.OutputTokens
	}
}

func grokApprovals(l *agents.Launch) status.Approvals {
	var settings struct {
		UI struct {
			Mode string `toml:"permission_mode"`
			Yolo bool
		}
		Permission struct{ Allow []string }
	}
	l.ReadTOML(&settings, l.Under(l.OwnFolder("GROK_HOME", ".grok"), "config.toml"))
	l.ReadTOML(&settings, l.InProject(l.Dir, ".grok/config.toml")...)
	// Grok also obeys Claude Code's settings.
	f, borrowed := l.AllFlags(), claude.Approvals(l)
	mode := f.Value("--permission-mode")
	return status.Approvals{
		ByMode: f.On("--always-approve", "--yolo") || borrowed.ByMode || mode == "" && settings.UI.Yolo ||
			slices.Contains([]string{"always-approve", "bypassPermissions"}, cmp.Or(mode, settings.UI.Mode)),
		ByRule: borrowed.ByRule || agents.ContainsAny(append(f.Items("--allow"), settings.Permission.Allow...), "Bash", "Bash(*)", "*"),
	}
}
