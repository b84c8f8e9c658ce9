package launch

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"quay/agents"
)

// spareLife bounds how old the start-up files are that a launch goes by, as Quay watches only the usual ones.
const spareLife = time.Hour

// userShell asks the user's shell. What it has at login is kept until a start-up file changes. What it has in a folder is
// never kept, since a `direnv allow` or a new .nvmrc must count at once. Instead a spare shell has read the start-up
// files ahead, and a launch waits only for the hooks.
type userShell struct {
	own  []string
	done <-chan struct{}

	mu sync.Mutex
	// stamp describes the start-up files and the programs that atLogin was read for.
	stamp   string
	atLogin agents.Login
	// spare hands out the waiting shell, and is closed once it has none.
	spare <-chan agents.FolderShell
}

// login blocks while the shell is read.
func (s *userShell) login(programs []string) agents.Login {
	s.mu.Lock()
	defer s.mu.Unlock()
	stamp := fmt.Sprint(programs, stampStartUpFiles(s.own))
	if stamp == s.stamp {
		return s.atLogin
	}
	login, err := agents.ReadLogin(s.own, agents.LoginTimeout, programs...)
	if err != nil {
		slog.Warn("terminals get an earlier environment, or Quay's own", "error", err)
	}
	if err == nil || s.stamp == "" {
		s.atLogin = login
	}
	if spare := s.takeSpare(); spare != nil {
		spare.Close()
	}
	s.stamp = stamp
	return s.atLogin
}

// in is what the shell has in a folder. With an error, it is what it has at login. It blocks.
func (s *userShell) in(dir string, programs []string) (agents.Login, error) {
	atLogin := s.login(programs)
	if atLogin.StartShell == nil {
		return atLogin, nil
	}
	s.mu.Lock()
	spare := s.takeSpare()
	s.mu.Unlock()
	defer s.keepSpare()
	if spare != nil {
		// Any other error may be that of a shell which was ended while it waited.
		if there, err := atLogin.Through(spare, dir); err == nil || errors.Is(err, agents.ErrSlowShell) {
			return there, err
		}
	}
	return atLogin.In(dir)
}

// takeSpare needs the lock. It gives nil if there is none.
func (s *userShell) takeSpare() (shell agents.FolderShell) {
	if s.spare != nil {
		shell, s.spare = <-s.spare, nil
	}
	return shell
}

func (s *userShell) keepSpare() {
	s.mu.Lock()
	defer s.mu.Unlock()
	start := s.atLogin.StartShell
	if s.spare != nil || start == nil {
		return
	}
	spare := make(chan agents.FolderShell)
	s.spare = spare
	go func() {
		defer close(spare)
		shell, err := start()
		if err != nil {
			return // The launch that needs one will try again, and say why.
		}
		select {
		case spare <- shell:
			return
		case <-time.After(spareLife):
		case <-s.done:
		}
		shell.Close()
	}()
}

// stampStartUpFiles changes when one of the files does that installers add to.
func stampStartUpFiles(own []string) (stamp []int64) {
	env := map[string]string{}
	for _, entry := range own {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	home := env["HOME"]
	for _, files := range []struct{ dir, names string }{
		{home, ".profile .bash_profile .bash_login .bashrc .bash_aliases .zshenv"},
		{cmp.Or(env["ZDOTDIR"], home), ".zprofile .zshrc"},
		{filepath.Join(cmp.Or(env["XDG_CONFIG_HOME"], filepath.Join(home, ".config")), "fish"), "config.fish conf.d functions"},
	} {
		for name := range strings.FieldsSeq(files.names) {
			if info, err := os.Stat(filepath.Join(files.dir, name)); err == nil {
				stamp = append(stamp, info.ModTime().UnixNano(), info.Size())
			}
		}
	}
	return stamp
}
