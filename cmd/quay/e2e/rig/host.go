package rig

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/gofrs/flock"
)

// HostPassword is that of the account on every host. hostPasswordHash is from `openssl passwd -6`.
const (
	HostPassword     = "made-up"
	hostPasswordHash = "$6$rig$XJbSUEZWTKAjvO1DTK4hiwHLdfv..W//WZTjZL//.hqTsVmI2PMdmBetyCfPRpUFOOZYLwB6bW6K2N7y6XKX/0"
)

// HostOptions say how a host differs from the usual.
type HostOptions struct {
	// Shell is the account's, by default bash.
	Shell string
	// Setup is shell text that runs first in the host's namespaces, in its home, and may mount.
	Setup string
	// Server and Client are lines for sshd_config and for the host's entry in ssh's. They come before the rig's.
	Server, Client string
	// OwnNetwork gives the host a loopback of its own. Its agents then cannot reach the mock model.
	OwnNetwork bool
	// SharesHomeWith makes it another machine with the same home folder.
	SharesHomeWith *Host
}

// A Host is a machine that `ssh NAME` reaches: a real sshd, which forbids forwarding and opens no socket, in
// user, mount and UTS namespaces of its own. Its account is "far", whoever runs the test.
//
// Its Quay is the rig as it is there. Real, StandIns, WriteFile and Exec act on the host's home, and every verb,
// as in Run, Open and Agent, goes through `quay --host NAME`. There a verb's project is by default the home
// folder, so give it --project.
type Host struct {
	*Quay
	Name string
	// Data is the data folder of the host's Quay, which has no QUAY_HOME.
	Data string

	near  *Quay
	enter []string
}

// hostBuild puts the program for hosts where the rig's Quay looks for it.
var hostBuild = sync.OnceValue(func() error {
	binary, err := quayBinary()
	if err != nil {
		return err
	}
	dir := filepath.Join(filepath.Dir(binary), "hosts")
	building := flock.New(dir + ".lock")
	if err := building.Lock(); err != nil {
		return err
	}
	defer building.Close()
	if out, err := exec.Command(filepath.Join(repository(), ".ci", "host-build"), dir, "linux-"+runtime.GOARCH, "-ldflags=-s").CombinedOutput(); err != nil {
		return fmt.Errorf("building for hosts: %w\n%s", err, out)
	}
	return nil
})

// Host adds a host to the ssh configuration. Nothing of Quay's is on it yet.
func (q *Quay) Host(name string, options HostOptions) *Host {
	q.t.Helper()
	if said, err := exec.Command("unshare", "--user", "--map-root-user", "--mount", "true").CombinedOutput(); err != nil {
		q.t.Skipf("A host needs user namespaces, which this system refuses: %s", said)
	}
	q.check(hostBuild())
	home, err := NewHome(q.Model.URL)
	q.check(err)
	// A process can lower its mark, and the host's descend from this machine's.
	home.mark = q.mark - 1 - newMark()%(1<<30)
	h := &Host{Quay: &Quay{Home: home, Model: q.Model, t: q.t}, Name: name, near: q}
	q.t.Cleanup(h.finish)
	if other := options.SharesHomeWith; other != nil {
		h.Dir, h.Project, h.Env["HOME"] = other.Dir, other.Project, other.Dir
	}
	delete(h.Env, "QUAY_HOME")
	h.Env["SHELL"] = cmp.Or(options.Shell, h.Env["SHELL"])
	h.Data = filepath.Join(h.Dir, ".local/share/quay")
	h.makeNamespaces(options)
	h.configureSSH(options)
	h.Use(q.Binary)
	return h
}

// Use makes the host's verbs go through another copy of the program on this machine.
func (h *Host) Use(binary string) {
	h.Binary = h.in("quay-through-ssh")
	h.WriteFile(h.Binary, fmt.Sprintf("#!/bin/sh\nexec /usr/bin/env -i %s \"$@\"\n", shellQuote(append(h.near.Environ(), binary, "--host", h.Name)...)))
}

func (h *Host) in(name string) string { return filepath.Join(h.Root, name) }

func (h *Host) makeNamespaces(options HostOptions) {
	h.t.Helper()
	h.WriteFile(h.in("passwd"), fmt.Sprintf("far:%s:1000:1000::%s:%s\n", hostPasswordHash, h.Dir, h.Env["SHELL"]))
	spaces, setup := []string{"--user", "--mount", "--uts"}, options.Setup
	if options.OwnNetwork {
		spaces, setup = append(spaces, "--net"), "ip link set lo up\n"+setup
	}
	script := fmt.Sprintf("cd; mount --bind %s /etc/passwd; hostname %s\n%s\necho up; exec sleep infinity", shellQuote(h.in("passwd")), h.Name, setup)
	holder := h.Command("unshare", slices.Concat(spaces, []string{"--map-user=1000", "--map-group=1000", "--keep-caps", "sh", "-ec", script})...)
	said, err := holder.StdoutPipe()
	q := h.near
	q.check(err)
	holder.Stderr = holder.Stdout
	q.check(holder.Start())
	if line, _ := bufio.NewReader(said).ReadString('\n'); line != "up\n" {
		q.t.Fatalf("making the host: %s", line)
	}
	go func() { _ = holder.Wait() }() // It is killed with the home's other processes.
	h.enter = slices.Concat([]string{"/usr/bin/nsenter", "--preserve-credentials", "--target", strconv.Itoa(holder.Process.Pid)}, spaces)
}

func (h *Host) configureSSH(options HostOptions) {
	h.t.Helper()
	q := h.near
	for _, key := range []string{"host-key", "user-key"} {
		h.Exec("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", h.in(key))
	}
	h.WriteFile(h.in("known_hosts"), h.Name+" "+h.Exec("cat", h.in("host-key.pub"))+"\n")
	var variables string
	for _, name := range []string{"PATH", "TMPDIR", "LANG", "DBUS_SESSION_BUS_ADDRESS"} {
		variables += fmt.Sprintf(` "%s=%s"`, name, h.Env[name])
	}
	h.WriteFile(h.in("sshd_config"), fmt.Sprintf("%s\nHostKey %s\nAuthorizedKeysFile %s\nStrictModes no\nUsePAM no\nAllowTcpForwarding no\n"+
		"AllowStreamLocalForwarding no\nKexAlgorithms curve25519-sha256\nLogLevel QUIET\nSetEnv%s\n", options.Server, h.in("host-key"), h.in("user-key.pub"), variables))
	server := slices.Concat(h.marker(), h.enter, []string{"/usr/bin/env", "-i", "/usr/sbin/sshd", "-i", "-f", h.in("sshd_config")})
	h.WriteFile(h.in("proxy"), fmt.Sprintf("#!/bin/sh\n[ ! -e %[1]s/down ] || { echo 'No route to host' >&2; exit 1; }\necho $PPID >>%[1]s/clients\nexec %[2]s\n", h.Root, shellQuote(server...)))

	// ssh takes the home folder from the account and not from HOME, and would read the developer's own files.
	config := filepath.Join(q.Dir, ".ssh", "config")
	client, err := exec.LookPath("ssh")
	q.check(err)
	q.check(q.installCommand("ssh", nil, client, "-F", config))
	others, _ := os.ReadFile(config) // The first host makes it.
	q.WriteFile(config, fmt.Sprintf("%sHost %s\n%s\nUser far\nIdentityFile %s\nIdentitiesOnly yes\nUserKnownHostsFile %s\nProxyCommand %s\n",
		others, h.Name, options.Client, h.in("user-key"), h.in("known_hosts"), h.in("proxy")))
}

// There prepares a program to run inside the host's namespaces, past the link.
func (h *Host) There(program string, args ...string) *exec.Cmd {
	return h.Command(h.enter[0], slices.Concat(h.enter[1:], []string{"/usr/bin/env", "-C", h.Project, program}, args)...)
}

func (h *Host) clients() []string {
	clients, _ := os.ReadFile(h.in("clients")) // absent until the first
	return strings.Fields(string(clients))
}

// Logins is how many times ssh has reached the host.
func (h *Host) Logins() int { return len(h.clients()) }

// Cut ends every connection to the host, with no word to either end.
func (h *Host) Cut() {
	ours := slices.Concat(h.near.Processes(), h.Processes())
	for _, client := range h.clients() {
		if pid, _ := strconv.Atoi(client); slices.Contains(ours, pid) {
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Signal(syscall.SIGKILL) // It may have just exited.
				_ = process.Release()
			}
		}
	}
}

// Down cuts, and makes new connections fail until Up.
func (h *Host) Down() {
	h.WriteFile(h.in("down"), "")
	h.Cut()
}

// Up undoes Down.
func (h *Host) Up() { h.check(os.Remove(h.in("down"))) }

func (h *Host) finish() {
	h.WriteFile(h.in("down"), "")
	h.killAll()
	if report, _ := os.ReadFile(filepath.Join(h.Data, "crash.log")); len(report) > 0 {
		h.t.Errorf("Quay crashed on %s:\n%s", h.Name, report)
	}
	if log, _ := os.ReadFile(filepath.Join(h.Data, "quay.log")); h.t.Failed() {
		h.t.Logf("Quay on %s logged:\n%s", h.Name, log)
	}
	if err := h.Close(); err != nil {
		h.t.Error(err)
	}
}
