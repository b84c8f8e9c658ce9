package rig

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestNoAgentIsOnPathUntilOneIsInstalled(t *testing.T) {
	q := New(t)
	found := func() string {
		return q.Exec("bash", "-lc", "command -v "+strings.Join(agentCommands, " ")+"; true")
	}
	if got := found(); got != "" {
		t.Fatalf("a login shell finds %s", got)
	}
	q.Real("codex")
	if got, want := found(), q.Bin+"/codex"; got != want {
		t.Fatalf("a login shell finds %q, want %q", got, want)
	}
}

func TestKillAllEndsDaemonsAndNothingElse(t *testing.T) {
	q := New(t)
	bystander := exec.Command("sleep", "600")
	q.check(bystander.Start())
	defer bystander.Wait()
	defer bystander.Process.Kill()
	daemon, err := strconv.Atoi(q.Exec("sh", "-c", "env -i /usr/bin/setsid /bin/sleep 600 >/dev/null 2>&1 & echo $!"))
	q.check(err)

	if got := q.Processes(); !slices.Equal(got, []int{daemon}) {
		t.Fatalf("Processes() = %v, want only %d", got, daemon)
	}
	q.killAll()
	if Alive(daemon) || !Alive(bystander.Process.Pid) {
		t.Errorf("daemon alive: %v; bystander alive: %v", Alive(daemon), Alive(bystander.Process.Pid))
	}
}
