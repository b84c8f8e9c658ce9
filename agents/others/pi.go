package others

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
	"quay/agents/transcript"
)

// Pi describes that CLI.
func Pi() agents.CLI {
	return agents.CLI{
		Kind:       "pi",
		Title:      "Pi",
		Level:      agents.Listener,
		Install:    "Install it with `npm install -g @earendil-works/pi-coding-agent`.",
		Program:    "pi",
		Approvals:  piApprovals,
		Busy:       piIsBusy,
		ThroughCmd: true,
		// Only newer versions send OSC 7501.
		Driver:      func(program agents.Program) agents.Driver { return piDriver{program: program} },
		MayBeSilent: true,
		Archive:     transcript.EachLine(readPiTalk),
		Resume: agents.Resumption{
			Reopen: []string{"--session", agents.IDMark}, Pickers: []string{"-c", "--continue", "-r", "--resume", "--session", "--fork"},
			Store: piStore, CarryOver: "--fork",
		},
		// Pi has no "--". A leading space keeps a prompt from being read as a
		// flag, a file to attach or a subcommand.
		Prompt: func(prompt string) []string {
			if agents.LooksLikeFlag(prompt) || strings.HasPrefix(prompt, "@") || agents.IsBareWord(prompt) {
				prompt = " " + prompt
			}
			return []string{prompt}
		},
	}
}

// piApprovals: Pi never asks.
func piApprovals(*agents.Launch) status.Approvals { return status.Approvals{ByMode: true} }

func piStore(l *agents.Launch) transcript.Store {
	const file = "*_" + agents.IDMark + ".jsonl"
	own, flags := l.Env.Get("PI_CODING_AGENT_SESSION_DIR"), l.CustomFlags()
	if at := slices.Index(flags, "--session-dir"); at >= 0 && at+1 < len(flags) {
		own = flags[at+1]
	}
	if own == "" {
		var settings struct{ SessionDir string }
		l.ReadJSON(&settings, l.Under(l.OwnFolder("PI_CODING_AGENT_DIR", ".pi/agent"), "settings.json"), l.Under(l.Dir, ".pi/settings.json"))
		own = settings.SessionDir
	}
	if own != "" {
		return transcript.Store{Root: l.Folder(own), Pattern: file}
	}
	return agents.StoreIn("PI_CODING_AGENT_DIR", ".pi/agent", "sessions/*/"+file)(l)
}

var piSpinner = regexp.MustCompile(`^ \p{Braille} Working\.\.\.\s*$`)

// piIsBusy looks just above the input box, so that no answer's text can pass for the spinner.
func piIsBusy(rows []string) bool {
	rules := 0
	for _, row := range slices.Backward(rows) {
		if strings.HasPrefix(row, "──") {
			rules++
		} else if rules >= 2 && strings.TrimSpace(row) != "" {
			return piSpinner.MatchString(row)
		}
	}
	return false
}

type piDriver struct {
	agents.DefaultDriver
	program agents.Program
}

func (d piDriver) Run(ctx context.Context) {
	agents.FollowUsage(ctx, d.program, func() agents.UsageRecord { return new(piRecord) })
}

type piRecord struct{ total status.Usage }

func (r *piRecord) Usage() status.Usage { return r.total }

func (r *piRecord) Add(line []byte) {
	var entry struct {
		Message struct {
			Usage struct {
				Input, Output, CacheRead, CacheWrite int64
				Cost                                 struct{ Total float64 }
			}
		}
	}
	_ = json.Unmarshal(line, &entry) // Other entries count nothing.
	used := entry.Message.Usage
	r.total.InputTokens += used.Input + used.CacheRead + used.CacheWrite
	r.total.CachedTokens += used.CacheRead
	r.total.OutputTokens += used.Output
	r.total.CostUSD += used.Cost.Total
}
