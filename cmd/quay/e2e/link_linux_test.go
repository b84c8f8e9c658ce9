package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"quay/bridge/remote/link"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestVerbsRunOnAnAwkwardHost(t *testing.T) {
	for shell, startup := range map[string]string{"tcsh": ".tcshrc", "fish": ".config/fish/config.fish"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			if shell == "fish" {
				rig.Slow(t)
			}
			q := rig.New(t)
			far := q.Host("far", rig.HostOptions{Shell: "/usr/bin/" + shell, Client: "RemoteCommand tmux attach\nRequestTTY force"})
			far.WriteFile(filepath.Join(far.Dir, startup), "printf 'Welcome, with no newline'\n")
			script := func(text string) string { return q.Exec("sh", "-c", "exec 2>&1; "+text, far.Binary) }

			rig.WantText(t, script(`"$0" list`), "Quay will copy its own program", far.Data+"/programs/quay-linux-"+runtime.GOARCH+"-", "KIND")
			if far.Logins() != 1 || q.QuayPID() != 0 {
				t.Errorf("it took %d logins, and the local Quay is %d", far.Logins(), q.QuayPID())
			}
			// The verbs in the loop must leave its input alone.
			script(`printf '%s\n' "it's \$HOME!" second | while read -r title; do "$0" next add "$title" --project demo; done`)
			rig.WantText(t, far.Run("next", "--project", far.Project), "it's $HOME!", "second")
			rig.WantText(t, script(`printf 'from a pipe' | "$0" replay /dev/stdin --size 20x2; "$0" read nothing; echo "status $?"`), "from a pipe", "nothing", "status 1")

			rig.WantText(t, q.Refused("hosts", "remove", "far"), "Quay is running on far")
			far.Run("quit")
			rig.WantText(t, q.Run("hosts", "remove", "far"), "Its data stays in "+far.Data)
			if far.Exists(filepath.Join(far.Data, "programs")) {
				t.Error("the programs are still there")
			}
			far.Down()
			rig.WantText(t, script(`"$0" list; echo "status $?"`), "No route to host", "status 255")
			rig.WantText(t, q.Refused("--host", "", "list"), "is not the name of a host")
			rig.WantText(t, q.Run("__complete", "--host", ""), "far\n")
		})
	}
}

func TestALinkAsksEachQuestionOnce(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	far := q.Host("far", rig.HostOptions{
		Server: "AuthenticationMethods publickey,password",
		Client: "UserKnownHostsFile " + filepath.Join(q.Root, "known"),
	})
	l := far.Link()
	key := l.Answer("yes")
	rig.WantText(t, string(key.Kind)+key.Text, "confirm", "SHA256:")
	password := l.Answer("")
	rig.WantText(t, string(password.Kind)+password.Text, "secret", "password")
	if state := l.Await(link.Offline); !state.Stopped || state.Why != "The login was cancelled." {
		t.Errorf("after a refusal it was %+v", state)
	}
	l.Retry()
	l.Answer(rig.HostPassword)
	install := l.Consent()
	if l.Await(link.Uploading).Total != install.Bytes {
		t.Errorf("it asked about %+v, and sends another amount", install)
	}
	if state := l.Await(link.Online); state.Version != "dev" || far.Logins() != 2 || !far.Exists(install.Path) {
		t.Errorf("it was %+v after %d logins", state, far.Logins())
	}
}

func TestASecondFactorAndASignInLinkAreShown(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	pam, banner, proceed := filepath.Join(q.Root, "pam"), filepath.Join(q.Root, "banner"), filepath.Join(q.Root, "signed-in")
	q.WriteFile(banner, "To authenticate, visit https://sign-in.example/a1\n")
	q.WriteFile(filepath.Join(pam, "hold"), fmt.Sprintf("#!/bin/sh\nuntil [ -e %s ]; do /bin/sleep 0.1; done\n", proceed))
	q.WriteFile(filepath.Join(pam, "check"), "#!/bin/sh\n[ \"$(/usr/bin/tr -d '\\0')\" = 123456 ]\n")
	q.WriteFile(filepath.Join(pam, "sshd"), fmt.Sprintf("auth required pam_exec.so %[1]s/hold\nauth required pam_echo.so Enter the code from your phone.\n"+
		"auth required pam_exec.so quiet expose_authtok %[1]s/check\nauth required pam_permit.so\naccount required pam_permit.so\nsession required pam_permit.so\n", pam))
	far := q.Host("far", rig.HostOptions{
		Setup:  "mount --bind " + pam + " /etc/pam.d",
		Server: "UsePAM yes\nAuthenticationMethods publickey,keyboard-interactive\nBanner " + banner,
	})
	l := far.Link()
	for !strings.Contains(l.Await(link.Connecting).Said, "https://sign-in.example/a1") {
	}
	q.WriteFile(proceed, "")
	first := l.Answer("000000")
	rig.WantText(t, string(first.Kind)+first.Text, "secret", "To authenticate", "(far@far) ", "Enter the code from your phone.")
	if second := l.Answer("123456"); strings.Contains(second.Text, "To authenticate") {
		t.Errorf("the second question repeats the banner: %s", second.Text)
	}
	l.Consent()
	if l.Await(link.Online); far.Logins() != 1 {
		t.Errorf("it took %d logins", far.Logins())
	}
}

func TestAgentsOutliveACutAndAnUpgrade(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	keys := filepath.Join(q.Root, "ssh-agent")
	far := q.Host("far", rig.HostOptions{Client: "ForwardAgent yes"})
	// Only the login shell knows of the agent, as when Quay is started by a launcher.
	q.Exec("sh", "-c", `echo "export SSH_AUTH_SOCK=$0" >>~/.profile`, keys)
	q.Exec("ssh-agent", "-a", keys)
	q.Exec("sh", "-c", `ssh-keygen -q -t ed25519 -N '' -C laptop-key -f key && SSH_AUTH_SOCK=$0 ssh-add -q key`, keys)
	far.StandIns("claude")
	l := far.Link()
	l.Consent()
	l.Await(link.Online)
	agent := far.Agent("claude", "builder", "--project", far.Project)
	pid, environment := agent.Info().PID, agent.Launch().Env

	rig.WantText(t, far.Run("list", "--json"), `"host":"far"`)

	far.Cut()
	l.Await(link.Offline)
	l.Await(link.Online)
	rig.WantText(t, far.Exec("env", "SSH_AUTH_SOCK="+environment["SSH_AUTH_SOCK"], "ssh-add", "-l"), "laptop-key")

	running := func() string { return far.Exec("sh", "-c", fmt.Sprintf("tail -c 5 /proc/%d/exe", far.QuayPID())) }
	far.Use(copyWithBuild(q, "newer", true))
	rig.WantText(t, far.Run("send", "builder", "hello", "--wait"), "ACK")
	// The link is of the older version, and comes back without undoing the upgrade.
	l.Await(link.Offline)
	l.Await(link.Online)
	if running() != "newer" || agent.Info().PID != pid {
		t.Errorf("the host runs the build that ends in %q, and the agent %d is now %d", running(), pid, agent.Info().PID)
	}

	far.Run("quit")
	if state := l.Await(link.Offline); !state.Stopped {
		t.Errorf("after a quit the link was %+v", state)
	}
}

// copyWithBuild installs a Quay whose program for hosts ends with more text, under the right hash or the old one.
func copyWithBuild(q *rig.Quay, text string, rightHash bool) string {
	const script = `mkdir -p "$1/hosts"; cp "$0" "$1/quay"; cd "$1/hosts"; old=$(ls "${0%/*}"/hosts/*.gz)
		printf %s "$1" | gzip | cat "$old" - >new; name=${old##*/}
		! $2 || name=${name%-*}-$(gzip -dc <new | sha256sum | cut -c 1-32).gz
		mv new "$name"`
	q.Exec("sh", "-ec", script, q.Binary, text, fmt.Sprint(rightHash))
	return filepath.Join(q.Project, text, "quay")
}

func TestAHostThatCannotRunQuayGetsASentence(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	far := q.Host("far", rig.HostOptions{Setup: "mkdir .local; mount -t tmpfs -o noexec none .local"})
	rig.WantText(t, far.Refused("list"), "noexec", "quay hosts install far --folder DIR")

	folder := filepath.Join(far.Root, "it's mine")
	damaged := q.Command(copyWithBuild(q, "damage", false), "hosts", "install", "far", "--folder", folder)
	said, _ := damaged.CombinedOutput()
	rig.WantText(t, string(said), "arrived damaged")
	if left := q.Exec("find", folder, "-type", "f"); left != "" {
		t.Errorf("it left %s", left)
	}
	rig.WantText(t, far.Run("list"), "KIND")
	rig.WantText(t, q.Exec("find", folder, "-type", "f"), "on-far/quay")

	far.WriteFile(filepath.Join(far.Bin, "uname"), "#!/bin/sh\necho FreeBSD amd64\n")
	rig.WantText(t, far.Refused("list"), "far is FreeBSD amd64. Quay runs on hosts with Linux on x86-64 or ARM64.")
}

func TestAnAgentCannotUseALinkAtEitherEnd(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	far := q.Host("far", rig.HostOptions{})
	far.StandIns("claude")
	q.Serve()
	for machine, command := range map[*rig.Quay]string{q: q.Binary + " --host far list", far.Quay: far.Data + "/programs/on-far/quay quay-link join M"} {
		said := filepath.Join(machine.Project, "said")
		machine.WriteFile(filepath.Join(machine.Bin, "codex"), fmt.Sprintf("#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done\n%s >said.new 2>&1 </dev/null\nmv said.new said\nsleep 600\n", command))
		machine.Open("codex", "curious", "--project", machine.Project)
		machine.WriteFile("go", "")
		machine.Wait("the agent to try", func() bool { return machine.Exists(said) })
		rig.WantText(t, machine.Exec("cat", said), "refused inside an agent's panel")
	}
}

// The commands of systemd are scripts here, which answer as its manual says.
func TestAHostThatKillsAtLogoutIsEscapedOrExplained(t *testing.T) {
	t.Parallel()
	far := rig.New(t).Host("far", rig.HostOptions{})
	command := func(name, text string) { far.WriteFile(filepath.Join(far.Bin, name), "#!/bin/sh\n"+text+"\n") }
	command("busctl", "echo b true")
	command("loginctl", "echo Linger=no")
	command("systemd-run", `echo "$@" >>~/scopes; while [ "${1#--}" != "$1" ]; do shift; done; exec "$@"`)
	l := far.Link()
	l.Consent()
	rig.WantText(t, l.Await(link.Online).Warning, "loginctl enable-linger")
	rig.WantText(t, far.Exec("cat", "../scopes"), "--user --scope --quiet --collect "+far.Data+"/programs/on-far/quay")
	command("loginctl", "echo Linger=yes")
	far.Cut()
	l.Await(link.Offline)
	if warning := l.Await(link.Online).Warning; warning != "" {
		t.Errorf("it still warns: %s", warning)
	}
}

func TestMachinesThatShareAHomeEachHaveAQuay(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	first := q.Host("first", rig.HostOptions{})
	// The name makes the paths of its sockets longer than an address can be.
	second := q.Host("second-"+strings.Repeat("x", 56), rig.HostOptions{SharesHomeWith: first})
	first.Open("shell", "mine")
	// As over NFS, the other machine sees the first's lock, and its sockets lead nowhere.
	first.Exec("sh", "-c", `cd "$0"; for name in *.sock; do mv $name $name.away; done`, first.Data)
	if panels := second.Panels(); len(panels) != 0 {
		t.Errorf("the second machine has %v", panels)
	}
	first.Exec("sh", "-c", `cd "$0"; for name in *.away; do mv $name ${name%.away}; done`, first.Data)
	second.Open("shell", "theirs")
	if panels := first.Panels(); len(panels) != 1 || panels[0].Name != "mine" {
		t.Errorf("the first machine has %v", panels)
	}
}

func TestAHostNeedsNoLibraryAndFewCommands(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	few := filepath.Join(q.Root, "few")
	q.Exec("sh", "-ec", `mkdir "$0"; for name in sh uname mkdir chmod head mv rm; do ln -s /bin/$name "$0"; done`, few)
	far := q.Host("far", rig.HostOptions{Server: "SetEnv PATH=" + few, OwnNetwork: true})
	rig.WantText(t, far.Run("list"), "KIND")
	if maps := far.Exec("cat", fmt.Sprintf("/proc/%d/maps", far.QuayPID())); strings.Contains(maps, ".so") {
		t.Errorf("it uses libraries:\n%s", maps)
	}
}

func TestAJumpHostAndTheUsersMasterAreUsed(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	jump := q.Host("jump", rig.HostOptions{OwnNetwork: true, Server: "AllowTcpForwarding yes"})
	in := func(name string) string { return filepath.Join(jump.Root, name) }
	// This server listens on a loopback that only the jump host has.
	if said, err := jump.There("/usr/sbin/sshd", "-f", in("sshd_config"), "-o", "ListenAddress=127.0.0.1:2222", "-o", "PidFile="+in("pid")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	q.Wait("the server to listen", func() bool { return q.Exists(in("pid")) })
	config := filepath.Join(q.Dir, ".ssh", "config")
	before, _ := os.ReadFile(config)
	q.WriteFile(config, fmt.Sprintf("%sHost inner\nHostName 127.0.0.1\nPort 2222\nProxyJump jump\nUser far\nHostKeyAlias jump\nIdentityFile %s\nUserKnownHostsFile %s\nControlPath %s\n",
		before, in("user-key"), in("known_hosts"), in("master")))
	rig.WantText(t, q.Run("--host", "inner", "list"), "KIND")

	q.Exec("ssh", "-M", "-N", "-f", "inner")
	jump.Name = "inner"
	jump.Link().Await(link.Online)
	q.Run("--host", "inner", "list")
	if jump.Logins() != 2 {
		t.Errorf("there were %d logins, not the first verb's and the master's", jump.Logins())
	}
}

func TestAVerbOnAHostHasTheTerminalAndCompletes(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	far := q.Host("far", rig.HostOptions{})
	far.Open("shell", "distant")
	rig.WantText(t, q.Run("__complete", "--host", "far", "read", ""), "distant\tshell")
	shell := q.Serve().Open("shell", "near")
	logins := far.Logins()
	shell.Submit(`modes=$(stty -g); ` + far.Binary + ` replay /dev/stdin --size 40x2; [ "$(stty -g)" = "$modes" ] && echo "as it" was`)
	q.Wait("the verb to log in", func() bool { return far.Logins() > logins })
	terminal := fmt.Sprintf("/proc/%d/fd/0", shell.Info().PID)
	q.Wait("the terminal to be raw", func() bool { return strings.Contains(q.Exec("stty", "-F", terminal), "-isig") })
	shell.Type("abc\x1b[2Dz\r\x04")
	shell.WaitText("azc").WaitText("as it was")

	shell.Submit(far.Binary + ` attach distant; echo "left with $?"`)
	far.Find("distant").Submit(`echo "on $(uname -n)"`)
	shell.WaitText("on far")
	q.Wait("the terminal to be raw", func() bool { return strings.Contains(q.Exec("stty", "-F", terminal), "-isig") })
	shell.Submit(`echo "typed $((6 * 7))"`)
	shell.WaitText("typed 42")
	far.Cut()
	shell.WaitText("left with 255")
}

func TestTheFirstReleaseOnAHostIsLeftRunning(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	far := q.Host("far", rig.HostOptions{})
	old := q.Release("bcac322")
	if err := far.There(old, "serve").Start(); err != nil {
		t.Fatal(err)
	}
	q.Wait("the old Quay to answer", func() bool { return far.There(old, "list").Run() == nil })
	rig.WantText(t, far.Refused("list"), "too old to be a host", "quay restart")
}

func TestAScriptWaitsOnAHost(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	far := q.Host("far", rig.HostOptions{})
	far.StandIns("claude")
	q.Model.On("count the invoices", model.Say("There are nine."))
	q.Model.On("and the refunds", model.Say("There are two."))
	rig.WantText(t, far.Run("new", "claude", "--project", far.Project, "--name", "counter", "--prompt=count the invoices", "--wait"), "There are nine.")

	events := q.Command(far.Binary, "events")
	out, _ := events.StdoutPipe()
	if err := events.Start(); err != nil {
		t.Fatal(err)
	}
	printed := bufio.NewReader(out)
	var listening atomic.Bool
	go func() { printed.Peek(1); listening.Store(true) }()
	q.Wait("the first event", func() bool {
		far.Run("new", "command", "--project", far.Project, "--command=true")
		return listening.Load()
	})
	q.Exec("sh", "-c", `echo "and the refunds" | "$0" send counter -`, far.Binary)
	rig.WantText(t, far.Run("wait", "counter"), "done\tcounter")
	rig.WantText(t, far.Run("answer", "counter"), "There are two.")
	rig.WantText(t, q.Exec("sh", "-c", `"$0" wait counter --match never --timeout 1s; echo "status $?"`, far.Binary), "status 124")
	far.Run("quit")
	lines, _ := io.ReadAll(printed)
	if err := events.Wait(); err != nil {
		t.Error(err)
	}
	rig.WantText(t, string(lines), `"type":"done"`, `"name":"counter"`)
}
