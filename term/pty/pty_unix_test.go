//go:build unix

package pty

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(t *testing.T, script string) *Process {
	t.Helper()
	p, err := Start(Command{Path: "/bin/sh", Args: []string{"name", "-c", script}, Env: []string{"PATH=/usr/bin:/bin", "A=b"}, Dir: "/"}, 100, 30)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func output(t *testing.T, r io.Reader) string {
	t.Helper()
	all, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(string(all)), " ")
}

func alive(pid int) bool {
	return slices.ContainsFunc(processes(), func(row process) bool { return row.pid == pid })
}

func TestTheProgramGetsItsCommandAndTerminal(t *testing.T) {
	t.Setenv("LEAKED", "yes")
	p := shell(t, `echo $0 $A $LEAKED $PWD; stty size </dev/tty; read line; stty size; exit 3`)
	lines := bufio.NewReader(p)
	for _, want := range []string{"name b /\r\n", "30 100\r\n"} {
		if got, _ := lines.ReadString('\n'); got != want {
			t.Fatalf("it printed %q, want %q", got, want)
		}
	}
	p.Resize(50, 10)
	io.WriteString(p, "\r")
	if got := output(t, lines); got != "10 50" {
		t.Errorf("after the resize it printed %q", got)
	}
	if code := p.Wait(); code != 3 {
		t.Errorf("the exit code is %d", code)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	_, err := Start(Command{Path: "/no/such/program"}, 80, 24)
	if err == nil || !strings.Contains(err.Error(), "/no/such/program could not be started") {
		t.Errorf("the error is %v", err)
	}
}

func TestTheLastOutputIsNotLost(t *testing.T) {
	for range 20 {
		if got := output(t, shell(t, "seq 3000; printf end")); !strings.HasSuffix(got, "2999 3000 end") {
			t.Fatalf("the output ends in %q", got[max(len(got)-20, 0):])
		}
	}
}

func TestOutputEndsThoughAChildKeepsTheTerminal(t *testing.T) {
	p := shell(t, `trap "" HUP; sleep 100 & echo $!`)
	p.Wait()
	time.Sleep(2 * lingerTime) // a reader that comes late still gets the output
	var child int
	fmt.Sscan(output(t, p), &child)
	if !alive(child) {
		t.Fatalf("child %d is not running", child)
	}
	if p.End(0); alive(child) {
		t.Error("the child outlived End")
	}
}

func TestARunningProgramNeedsNoFurtherDescriptor(t *testing.T) {
	const size = 1 << 18 // enough for reads and writes both to have to wait
	p := shell(t, fmt.Sprint("stty raw -echo; echo ready; sleep 0.1; head -c ", size, " | wc -c"))
	lines := bufio.NewReader(p)
	lines.ReadString('\n')

	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 3, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual)
	if n, err := p.Write(bytes.Repeat([]byte("a"), size)); n != size || err != nil {
		t.Fatalf("%d bytes were written: %v", n, err)
	}
	if got := output(t, lines); got != fmt.Sprint(size) {
		t.Errorf("it got %q bytes", got)
	}
}

func TestEndHangsUpFirstAndKillsWhatIgnoresIt(t *testing.T) {
	p := shell(t, `set -m
		sh -c 'trap "" HUP; sh -c "echo \$\$; exec sleep 100" & wait' &
		trap 'exit 7' HUP; echo $!; wait`)
	var child, grandchild int
	if _, err := fmt.Fscan(p, &child, &grandchild); err != nil {
		t.Fatal(err)
	}
	go io.Copy(io.Discard, p)
	p.End(time.Second)
	if alive(child) || alive(grandchild) {
		t.Errorf("after End the child is alive: %v, the grandchild: %v", alive(child), alive(grandchild))
	}
	if code := p.Wait(); code != 7 {
		t.Errorf("the exit code is %d, so the shell had no time to tidy up", code)
	}
}

// Agents start their tools in sessions of their own.
func TestEndFindsAChildInAnotherSession(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("setsid is not installed")
	}
	p := shell(t, `setsid sh -c 'trap "" HUP; echo $$; exec sleep 100' & wait`)
	var child int
	if _, err := fmt.Fscan(p, &child); err != nil {
		t.Fatal(err)
	}
	if p.End(50 * time.Millisecond); alive(child) {
		t.Error("the child outlived End")
	}
}

// macOS has no /proc, and answers this in a way of its own.
func TestTheFolderIsWhereTheProgramHasGot(t *testing.T) {
	p := shell(t, "cd /usr/bin && pwd -P && read line")
	printed, _ := bufio.NewReader(p).ReadString('\n')
	if got := p.Folder(); got == "" || got != strings.TrimSpace(printed) {
		t.Errorf("it is said to be in %q, and printed %q", got, printed)
	}
}
