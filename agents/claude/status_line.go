package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"quay/agents"
	"quay/agents/status"
)

// statusVerb is the hidden verb that Claude Code runs as its status line. Only a status line is told the cost and the limits.
const statusVerb = "quay-claude-status"

// statusLine is what that command is given.
type statusLine struct {
	SessionID string `json:"session_id"`
	Workspace struct {
		ProjectDir string `json:"project_dir"`
	}
	Cost struct {
		Total float64 `json:"total_cost_usd"`
	}
	Context struct {
		Used float64 `json:"used_percentage"`
	} `json:"context_window"`
	Limits struct {
		FiveHours *statusLimit `json:"five_hour"`
		Week      *statusLimit `json:"seven_day"`
	} `json:"rate_limits"`
}

type statusLimit struct {
	Used     float64 `json:"used_percentage"`
	ResetsAt float64 `json:"resets_at"`
}

func (s statusLine) usage() status.Usage {
	usage := status.Usage{CostUSD: s.Cost.Total, ContextPercent: s.Context.Used}
	add := func(limit *statusLimit, hours int) {
		if limit != nil {
			usage.Limits = append(usage.Limits, status.Limit{WindowMinutes: 60 * hours, UsedPercent: limit.Used, ResetsAt: status.UnixTime(limit.ResetsAt)})
		}
	}
	add(s.Limits.FiveHours, 5)
	add(s.Limits.Week, 7*24)
	return usage
}

// whyNoStatusLine names what keeps Quay from giving its status line, if anything. Only one
// --settings counts, and the other flags change which of the user's own status lines may run.
func whyNoStatusLine(l *agents.Launch) string {
	for _, flag := range []string{"--settings", "--setting-sources", "--bare", "--safe-mode", "--restricted"} {
		if l.AllFlags().On(flag) {
			return flag
		}
	}
	if l.Host.Windows() {
		return "Windows" // There is no one shell in which to run the user's own.
	}
	return ""
}

func statusLineSettings(executable string) string {
	return `{"statusLine":{"type":"command","command":` + agents.CompactJSON(agents.ShellQuote(executable)+" "+statusVerb) + `}}`
}

// runOwnStatusLine runs the status line that Quay's has replaced. It reads the settings each time, as
// Claude Code does. Claude Code runs no status line, and so not this, before the folder is trusted.
func runOwnStatusLine(payload []byte, output io.Writer) error {
	var line statusLine
	_ = json.Unmarshal(payload, &line) // Without a project, the user's settings still apply.
	home, _ := os.UserHomeDir()
	paths := []string{filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json")}
	if project := line.Workspace.ProjectDir; project != "" {
		paths = append(paths, filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json"))
	}
	var own settings
	(&agents.Launch{Host: agents.Host{ReadFile: os.ReadFile}}).ReadJSON(&own, paths...)
	if own.StatusLine.Command == "" {
		return nil
	}
	command := exec.Command("/bin/sh", "-c", own.StatusLine.Command)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(payload), output, os.Stderr
	return command.Run()
}
