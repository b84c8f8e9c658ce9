package agents

import (
	"slices"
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
}

// Host describes the machine that Quay runs on, as that shell sees it.
func (l Login) Host(executable string) Host {
	host := ThisHost(l.Env, executable, "")
	host.Aliases = l.Aliases
	return host
}

// LoginEnvironment is the environment that ReadLogin gives.
func LoginEnvironment(own []string, timeout time.Duration) ([]string, error) {
	login, err := ReadLogin(own, timeout)
	return login.Env, err
}

// ReadLogin returns what terminals inherit: the environment of the
// user's login shell, started with own. A launcher gives Quay a bare PATH, and
// the agents' folders are added by the shell's start-up files.
//
// It runs a shell, so call it once and off the frame loop. If the shell fails
// or outlasts the timeout, it returns own and says why. On Windows, where the
// environment comes from the registry, it returns own.
func ReadLogin(own []string, timeout time.Duration) (Login, error) {
	login, err := readLoginShell(own, timeout)
	if err != nil || login.Env == nil {
		return Login{Env: own}, err
	}
	login.Env = withOwnPath(login.Env, own)
	return login, nil
}

// withOwnPath puts the entries of own's PATH that login's lacks in front of it.
func withOwnPath(login, own []string) []string {
	env := newEnvironment(Host{}, login)
	path := env.GetList("PATH")
	lacking := slices.DeleteFunc(newEnvironment(Host{}, own).GetList("PATH"), func(dir string) bool { return slices.Contains(path, dir) })
	env.SetList("PATH", append(lacking, path...))
	return env.list()
}
