package onhost

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// logout is how to keep a process through the end of a login.
type logout struct {
	// wrapper goes before the command.
	wrapper []string
	// warning is set if that is not enough.
	warning string
}

// askAboutLogout finds out whether systemd kills what a login leaves behind. A scope of the user's own
// manager is spared, but that manager stops with the last login unless the user lingers. So where nothing is
// killed, staying in the login's scope is the safer place.
func askAboutLogout() logout {
	const login = "org.freedesktop.login1"
	if said, _ := ask("busctl", "get-property", login, "/org/freedesktop/login1", login+".Manager", "KillUserProcesses"); said != "b true" {
		return logout{}
	}
	scope := []string{"systemd-run", "--user", "--scope", "--quiet", "--collect"}
	if _, err := ask(append(scope, "true")...); err != nil {
		return logout{warning: "This host ends your programs when you log out, and so your agents when the link drops. Ask its administrator to list you under KillExcludeUsers in logind.conf."}
	}
	if said, _ := ask("loginctl", "show-user", strconv.Itoa(os.Getuid()), "--property=Linger"); said != "Linger=yes" {
		return logout{scope, "This host ends your programs when you log out, and so your agents when the link drops. Run `loginctl enable-linger` there to keep them."}
	}
	return logout{wrapper: scope}
}

func ask(argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	said, err := exec.CommandContext(ctx, argv[0], argv[1:]...).Output()
	return strings.TrimSpace(string(said)), err
}

// agentSocket is the SSH_AUTH_SOCK of every panel: a symbolic link to that of a login which is still open.
// A login has one only if the user's ssh configuration forwards the agent, or the host runs one.
func (h *host) agentSocket() string { return filepath.Join(h.folders.Data, "ssh-agent") }

// pointAgentSocket takes over one that still exists only if forced. After a sleep the old login's lingers, dead.
func (h *host) pointAgentSocket(force bool) {
	own := os.Getenv("SSH_AUTH_SOCK")
	if _, err := os.Stat(h.agentSocket()); own == "" || own == h.agentSocket() || err == nil && !force {
		return
	}
	next := h.agentSocket() + "." + rand.Text()
	if os.Symlink(own, next) == nil && os.Rename(next, h.agentSocket()) != nil {
		os.Remove(next)
	}
}

// keepAgentSocket steps in when a later login, to which the link pointed, has ended.
func (h *host) keepAgentSocket() {
	for os.Getenv("SSH_AUTH_SOCK") != "" {
		time.Sleep(2 * time.Second)
		h.pointAgentSocket(false)
	}
}
