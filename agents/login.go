package agents

import (
	"errors"
	"maps"
	"time"
)

// LoginTimeout is how long the login shell may take. Start-up files that load
// nvm or conda take a second or two.
const LoginTimeout = 5 * time.Second

// Login is what the user's shell has once it has read its start-up files.
type Login struct {
	Env []string
	// Aliases has the text that each stands for.
	Aliases map[string]string
	// Functions has those that are named after a program.
	Functions map[string]Function
	// StartShell is nil unless the shell has hooks at `cd` or at its prompt, by which a folder can change all of the above.
	StartShell func() (FolderShell, error)
	// Complaint is what a hook said to be wrong in a folder, such as a file that the user has not allowed.
	Complaint string

	hasHooks bool
}

// FolderTimeout is how long a folder's hooks may take. It leaves room for an .envrc that evaluates a Nix flake.
const FolderTimeout = 30 * time.Second

// ErrSlowShell is followed by the time that was allowed.
var ErrSlowShell = errors.New("it took more than")

// FolderShell is an interactive shell of the user's that reads its start-up files and then waits for a folder.
// It serves once: fnm, for one, switches by a link that belongs to the shell, and so to one agent.
type FolderShell interface {
	// Enter changes to the folder as the user would, runs the hooks of the next prompt, and gives what the
	// shell then has. Only those hooks read the folder's files, and so decide what is allowed. It blocks.
	Enter(dir string, timeout time.Duration) (Login, error)
	// Close ends a shell that has not been used.
	Close()
}

// Host describes the machine that Quay runs on, as that shell sees it.
func (l Login) Host(executable string) Host {
	host := ThisHost(l.Env, executable, "")
	host.Aliases, host.Functions = l.Aliases, l.Functions
	return host
}

// In is what a new shell has in a folder. With an error, it is l. It blocks.
func (l Login) In(dir string) (Login, error) {
	if l.StartShell == nil {
		return l, nil
	}
	shell, err := l.StartShell()
	if err != nil {
		return l, err
	}
	return l.Through(shell, dir)
}

// Through is In with a shell that was started ahead.
func (l Login) Through(shell FolderShell, dir string) (Login, error) {
	there, err := shell.Enter(dir, FolderTimeout)
	if err != nil {
		return l, err
	}
	// What only a profile defines is not inherited.
	there.Aliases, there.Functions = merged(l.Aliases, there.Aliases), merged(l.Functions, there.Functions)
	return there, nil
}

func merged[V any](under, over map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// LoginEnvironment is the environment that ReadLogin gives.
func LoginEnvironment(own []string, timeout time.Duration) ([]string, error) {
	login, err := ReadLogin(own, timeout)
	return login.Env, err
}

// ReadLogin returns what terminals inherit: the environment of the
// user's login shell, started with own. A launcher gives Quay a bare PATH, and
// the agents' folders are added by the shell's start-up files. programs are the names whose functions it gives.
//
// It runs a shell, so call it off the frame loop. If the shell fails
// or outlasts the timeout, it returns own and says why. On Windows, where the
// environment comes from the registry, it returns own.
func ReadLogin(own []string, timeout time.Duration, programs ...string) (Login, error) {
	login, err := readLoginShell(own, programs, timeout)
	if err != nil || login.Env == nil {
		return Login{Env: own}, err
	}
	return login, nil
}
