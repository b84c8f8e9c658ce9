package agents

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"quay/agents/transcript"
)

// IDMark stands for the id of a conversation.
const IDMark = transcript.IDMark

// Resumption is how a CLI reopens a conversation. In arguments, IDMark stands for its id.
type Resumption struct {
	// Reopen is nil for a CLI that cannot.
	Reopen []string
	// Fork goes on from a copy of a conversation, in another folder. CarryOver does that too.
	Fork []string
	// ForksLive is set instead for a CLI whose driver is a Forker.
	ForksLive bool
	// CarryOver is the flag by which a CLI that ties conversations to folders goes on from one's file, under a new id.
	CarryOver string
	// Begin is for a CLI whose conversations Quay names.
	Begin []string
	// Store is where a CLI that names them itself keeps them.
	Store func(*Launch) transcript.Store
	// Pickers are the flags by which the user chose a conversation for the first launch. Each
	// would override Reopen, or clash with it.
	Pickers []string
	// WorktreeFlags have the CLI make a worktree for itself. They are dropped once it has one.
	WorktreeFlags []string
	// Guard is for a CLI that would else lose the file of a conversation that it resumes.
	Guard func(path string, now time.Time) error
	// Loaded is for a CLI that says it is ready, and takes a prompt, before it has loaded a conversation,
	// and then sends that prompt alone. It reads from the screen that the load is over.
	Loaded func(rows []string) bool
	// Loaders are the flags that begin such a load, whether Quay or the user passed them.
	Loaders []string
	// DropsPrompt is set for a CLI that ignores a launch prompt when it reopens a conversation.
	DropsPrompt bool
}

// CanResume reports whether Options.Resume reopens a session.
func (c CLI) CanResume() bool { return c.Resume.Reopen != nil }

// CanFork reports whether a session can be copied to another folder.
func (c CLI) CanFork() bool {
	return c.Resume.Fork != nil || c.Resume.CarryOver != "" || c.Resume.ForksLive
}

// GuardConversation is to be called just before the conversation in that file is resumed.
func (c CLI) GuardConversation(path string) error {
	if c.Resume.Guard == nil || path == "" {
		return nil
	}
	return c.Resume.Guard(path, time.Now())
}

// Transcripts is where a launch would keep its conversations, if that is known.
func (c CLI) Transcripts(options Options, host Host) transcript.Store {
	if c.Resume.Store == nil {
		return transcript.Store{}
	}
	return c.Resume.Store(c.prepare(options, host, Link{}))
}

// SessionArguments reopen a conversation, or name a new one.
func (l *Launch) SessionArguments() []string {
	if l.LeftBehind != "" && l.CLI.Resume.CarryOver != "" {
		return []string{l.CLI.Resume.CarryOver, l.LeftBehind}
	}
	template, id := l.CLI.Resume.Reopen, l.Resume
	if l.Fork {
		template = l.CLI.Resume.Fork
	} else if id == "" {
		template, id = l.CLI.Resume.Begin, l.NewSession
	}
	var args []string
	for _, arg := range template {
		args = append(args, strings.ReplaceAll(arg, IDMark, cmp.Or(id, "ID")))
	}
	return args
}

func (r Resumption) isLoader(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains(r.Loaders, name)
}

// withoutPickers drops each picker with its values.
func (r Resumption) withoutPickers(flags []string) (kept []string) {
	dropping := false
	for i, arg := range flags {
		if name, _, _ := strings.Cut(arg, "="); LooksLikeFlag(arg) {
			dropping = slices.Contains(r.Pickers, name)
		} else if !dropping {
			// A subcommand, as in `codex resume --last`, unless it is a flag's value.
			dropping = slices.Contains(r.Pickers, arg) && (i == 0 || !LooksLikeFlag(flags[i-1]))
		}
		if !dropping {
			kept = append(kept, arg)
		}
	}
	return kept
}

// StoreIn is a store under a folder in the home folder, which a variable may move.
func StoreIn(variable, folder, pattern string) func(*Launch) transcript.Store {
	return func(l *Launch) transcript.Store {
		return transcript.Store{Root: l.Folder(cmp.Or(l.Env.Get(variable), "~/"+folder)), Pattern: pattern}
	}
}

// Folder resolves a path as the program will.
func (l *Launch) Folder(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return l.Host.join(l.Home(), rest)
	}
	if l.Host.isAbs(path) {
		return path
	}
	return l.Host.join(l.Dir, path)
}
