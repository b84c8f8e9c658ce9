package agents

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"quay/agents/transcript"
)

const idMark = transcript.IDMark

// resumption is how a CLI reopens a conversation. In arguments, idMark stands for its id.
type resumption struct {
	// reopen is nil for a CLI that cannot.
	reopen []string
	// carryOver is the flag by which a CLI that ties conversations to folders goes on from one's file, under a new id.
	carryOver string
	// begin is for a CLI whose conversations Quay names.
	begin []string
	// store is where a CLI that names them itself keeps them.
	store func(*launch) transcript.Store
	// pickers are the flags by which the user chose a conversation for the first launch. Each
	// would override reopen, or clash with it.
	pickers []string
	// guard is for a CLI that would else lose the file of a conversation that it resumes.
	guard func(path string, now time.Time) error
	// loaded is for a CLI that says it is ready, and takes a prompt, before it has loaded a conversation,
	// and then sends that prompt alone. It reads from the screen that the load is over.
	loaded func(rows []string) bool
	// loaders are the flags that begin such a load, whether Quay or the user passed them.
	loaders []string
}

// CanResume reports whether Options.Resume reopens a session.
func (c CLI) CanResume() bool { return c.resume.reopen != nil }

// GuardConversation is to be called just before the conversation in that file is resumed.
func (c CLI) GuardConversation(path string) error {
	if c.resume.guard == nil || path == "" {
		return nil
	}
	return c.resume.guard(path, time.Now())
}

// sessionArguments reopen a conversation, or name a new one.
func (l *launch) sessionArguments() []string {
	if l.LeftBehind != "" && l.cli.resume.carryOver != "" {
		return []string{l.cli.resume.carryOver, l.LeftBehind}
	}
	template, id := l.cli.resume.reopen, l.Resume
	if id == "" {
		template, id = l.cli.resume.begin, l.NewSession
	}
	var args []string
	for _, arg := range template {
		args = append(args, strings.ReplaceAll(arg, idMark, cmp.Or(id, "ID")))
	}
	return args
}

func (r resumption) isLoader(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains(r.loaders, name)
}

// withoutPickers drops each picker with its values.
func (r resumption) withoutPickers(flags []string) (kept []string) {
	dropping := false
	for i, arg := range flags {
		if name, _, _ := strings.Cut(arg, "="); looksLikeFlag(arg) {
			dropping = slices.Contains(r.pickers, name)
		} else if !dropping {
			// A subcommand, as in `codex resume --last`, unless it is a flag's value.
			dropping = slices.Contains(r.pickers, arg) && (i == 0 || !looksLikeFlag(flags[i-1]))
		}
		if !dropping {
			kept = append(kept, arg)
		}
	}
	return kept
}

// storeIn is a store under a folder in the home folder, which a variable may move.
func storeIn(variable, folder, pattern string) func(*launch) transcript.Store {
	return func(l *launch) transcript.Store {
		return transcript.Store{Root: l.folder(cmp.Or(l.env.get(variable), "~/"+folder)), Pattern: pattern}
	}
}

// folder resolves a path as the program will.
func (l *launch) folder(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return l.host.join(l.home(), rest)
	}
	if l.host.isAbs(path) {
		return path
	}
	return l.host.join(l.Dir, path)
}

func piStore(l *launch) transcript.Store {
	const file = "*_" + idMark + ".jsonl"
	own, flags := l.env.get("PI_CODING_AGENT_SESSION_DIR"), l.customFlags()
	if at := slices.Index(flags, "--session-dir"); at >= 0 && at+1 < len(flags) {
		own = flags[at+1]
	}
	if own == "" {
		var settings struct{ SessionDir string }
		l.readJSON(&settings, l.under(l.ownFolder("PI_CODING_AGENT_DIR", ".pi/agent"), "settings.json"), l.under(l.Dir, ".pi/settings.json"))
		own = settings.SessionDir
	}
	if own != "" {
		return transcript.Store{Root: l.folder(own), Pattern: file}
	}
	return storeIn("PI_CODING_AGENT_DIR", ".pi/agent", "sessions/*/"+file)(l)
}
