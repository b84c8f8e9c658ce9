package installed

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

const newerVersion = "v0.1.0-2-g0a1b2c3"

// The steps share one Debian. The first brings the libraries, and so proves that the .deb names them all.
func TestEachWayToInstall(t *testing.T) {
	if work == "" {
		t.Skip("make test-package runs it")
	}
	const install = "apt-get install -y --no-install-recommends "
	asRoot(t, "useradd -u 1000 -s /bin/bash user; apt-get update; "+install+"/mnt/quay_0.1.0_*.deb")
	// A launcher. It brings no library that Quay uses.
	asRoot(t, install+"libglib2.0-bin")
	asRoot(t, install+"openssh-client openssh-server")

	t.Run("deb", func(t *testing.T) {
		u := newUser(t)
		u.use("/usr", "/")
		u.doTheMainJob(func() { asRoot(t, install+"/mnt/quay_0.1.0+2*.deb") })
		u.want(u.run("cat /usr/share/doc/quay/NOTICES"), "gioui.org@", "Bitstream", "Bigelow", "Mozilla Public License", "The Go Authors")
		u.want(u.run("ls /usr/share/quay-hosts"), "quay-linux-amd64-", "quay-linux-arm64-")
		u.want(u.run("zcat /usr/share/man/man1/quay.1.gz"), "Run coding agents side by side", "quay-send(1)")

		asRoot(t, install+"bash-completion zsh fish")
		u.want(u.run(`bash -c '. /usr/share/bash-completion/bash_completion; __load_completion quay; complete -p quay'`), "__start_quay")
		u.want(u.run(`zsh -c 'autoload compinit; compinit -D; echo $_comps[quay]'`), "_quay")
		u.want(u.run(`fish -c 'complete -C "quay send rev"'`), "reviewer")
		u.Run("quit")
	})
	asRoot(t, "apt-get purge -y quay; ! test -e /usr/bin/quay")

	t.Run("tarball", func(t *testing.T) {
		u := newUser(t)
		u.run("for file in /mnt/*.tar.gz; do tar xf $file; done; quay-v0.1.0-linux-*/install")
		u.use(u.Dir+"/.local", u.Dir)
		u.doTheMainJob(func() { u.run("quay-" + newerVersion + "-*/install") })
		u.Run("quit")
		u.run("quay-" + newerVersion + "-*/install --remove")
		if left := u.run("find .local -type f -not -path '.local/share/quay/*'"); left != "" {
			t.Errorf("removing it left\n%s", left)
		}
	})

	t.Run("make install", func(t *testing.T) {
		const prefix = "/opt/all \"my\" `apps`"
		if err := os.Rename(filepath.Join(work, "made", prefix), inRoot(prefix)); err != nil {
			t.Fatal(err)
		}
		u := newUser(t)
		u.use(prefix, u.Dir)
		u.doTheMainJob(func() { asRoot(t, "cd /tmp; tar xf /mnt/quay-"+newerVersion+"-*; quay-v*/install '"+prefix+"'") })
	})
}

func (u *user) want(got string, wants ...string) {
	u.t.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			u.t.Errorf("want %q in %.2000s", want, got)
		}
	}
}

// doTheMainJob opens the window from the desktop entry and has one agent ask another, before and after an upgrade.
func (u *user) doTheMainJob(upgrade func()) {
	u.want(u.Run("--version"), "quay version v0.1.0")
	w := u.Window()
	w.Screenshot("first-start")
	if title := w.Title(); title != "Quay" {
		u.t.Errorf("the launcher's folder became a project: %s", title)
	}
	window := u.Exec("xdotool", "getactivewindow")
	u.want(u.Exec("xprop", "-id", window, "WM_CLASS"), `"quay", "quay"`)
	u.want(u.Exec("xprop", "-id", window, "-f", "_NET_WM_ICON", "32c", " $0 by $1", "_NET_WM_ICON"), "128 by 128")
	u.want(u.Run("doctor"), "ok Running", "ok Claude Code "+u.Bin, "ok git")

	u.Run(u.Project)
	reviewer, builder := u.Agent("codex", "reviewer"), u.Agent("claude", "builder")
	ask := func(cue, question, answer string) {
		u.Model.On(cue, model.Send("reviewer", question))
		u.Model.On(question, model.Say(answer))
		builder.WaitStatus("idle")
		w.Key("alt+2")
		u.Wait("the builder to have the keyboard", func() bool { return strings.HasPrefix(w.Title(), "builder") })
		w.Type(cue + "\n")
		u.want(u.WaitResult(cue), answer)
	}
	ask("consult once", "Is it done?", "Nearly.")
	ink := color.NRGBA{R: 255, B: 255, A: 255}
	builder.Print("\x1b[1;38;2;255;0;255m" + strings.Repeat("BEHELD ", 6) + "\x1b[m")
	w.WaitFor("letters", func(screen image.Image) bool { return rig.CountPixels(screen, screen.Bounds(), ink) > 50 })
	w.Screenshot("message")

	agents := [2]int{reviewer.Info().PID, builder.Info().PID}
	upgrade()
	u.want(u.Run("doctor"), "Quay "+newerVersion, "no Running Version v0.1.0 is")
	u.Run("restart")
	u.want(u.Run("doctor"), "ok Running")
	u.Wait("the new window", func() bool { return w.Title() != "" })
	ask("consult again", "And now?", "Quite done.")
	if now := [2]int{reviewer.Info().PID, builder.Info().PID}; now != agents {
		u.t.Errorf("the agents were %v and are %v", agents, now)
	}
	u.reachAHost()
	if log := u.Log(); log != "" {
		u.t.Errorf("Quay printed:\n%s", log)
	}
}

// reachAHost has the user's own sshd be a host, with a data folder of its own.
func (u *user) reachAHost() {
	u.run(`mkdir -p .ssh far && cd .ssh && ssh-keygen -q -t ed25519 -N '' -f key
		printf '%s\n' "HostKey $PWD/key" "AuthorizedKeysFile $PWD/key.pub" 'StrictModes no' "SetEnv HOME=$HOME/far" >server
		printf '%s\n' "IdentityFile $PWD/key" 'StrictHostKeyChecking no' "UserKnownHostsFile $PWD/known" "ProxyCommand /usr/sbin/sshd -i -f $PWD/server" >config`)
	// ssh reads the configuration in the account's home, and not in HOME.
	asRoot(u.t, "usermod -p '*' user; ln -sfn "+u.Dir+" /home/user")
	u.want(u.Run("--host", "far", "doctor"), "Quay "+newerVersion+" on linux")
	u.want(u.run("ls far/.local/share/quay/programs"), "quay-linux-")
}
