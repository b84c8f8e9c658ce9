//go:build unix

package term

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"quay/term/input"
	"quay/term/pty"
)

// runProgram starts a real program on a real PTY.
func runProgram(t *testing.T, args ...string) (*Terminal, *pty.Process) {
	t.Helper()
	terminal, process := New(Options{}), startProgram(t, args...)
	connect(t, terminal, process)
	return terminal, process
}

func startProgram(t *testing.T, args ...string) *pty.Process {
	t.Helper()
	env := []string{"PATH=/usr/bin:/bin", "TERM=xterm-256color", "PS1=ready> ", "HOME=" + t.TempDir()}
	process, err := pty.Start(pty.Command{Path: args[0], Args: args, Env: env}, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { process.Close() })
	return process
}

func connect(t *testing.T, terminal *Terminal, process *pty.Process) {
	result := make(chan error)
	go func() { result <- terminal.Run(process) }()
	t.Cleanup(func() {
		process.Close()
		expect(t, "Run's error", <-result, nil)
	})
}

func awaitRow(t *testing.T, terminal *Terminal, prefix string) (row string) {
	t.Helper()
	eventually(t, "a row that starts with "+prefix, func() bool {
		return slices.ContainsFunc(terminal.Screen(), func(r string) bool { row = r; return strings.HasPrefix(r, prefix) })
	})
	return row
}

func TestModesOfAKilledJobAreUndone(t *testing.T) {
	terminal, process := runProgram(t, "/bin/bash", "--norc", "-i")
	awaitRow(t, terminal, "ready>")
	atPrompt := terminal.Modes()
	terminal.Type([]byte(`sh -c 'printf "\033[?1003h\033[>1u\033[?25l\npid $$\n"; exec sleep 100'` + "\r"))
	var job int
	fmt.Sscanf(awaitRow(t, terminal, "pid "), "pid %d", &job)
	expect(t, "the job's tracking", terminal.Modes().Mouse, input.TrackMotion)
	expect(t, "being busy", process.Busy(), true)
	if job <= 0 {
		t.Fatal("the job did not print its id")
	}
	syscall.Kill(job, syscall.SIGKILL)
	eventually(t, "the prompt's own modes", func() bool { return terminal.Modes() == atPrompt })
	expect(t, "the cursor's visibility", terminal.Cursor().Visible, true)
	expect(t, "being busy at the prompt", process.Busy(), false)
}

func TestModesOfAJobFromBeforeARestartAreUndone(t *testing.T) {
	terminal, process := New(Options{}), startProgram(t, "/bin/bash", "--norc", "-i")
	fmt.Fprint(process, `sh -c 'printf "\033[?1003h\npid $$\n"; exec cat'`+"\r")
	var job int
	for output := bufio.NewScanner(process); job <= 0; fmt.Sscanf(output.Text(), "pid %d", &job) {
		if !output.Scan() {
			t.Fatal("the job did not print its id")
		}
		terminal.Restore([]byte(output.Text() + "\r\n"))
	}
	connect(t, terminal, process)
	terminal.Type([]byte("connected\r"))
	awaitRow(t, terminal, "connected")
	expect(t, "the job's tracking", terminal.Modes().Mouse, input.TrackMotion)
	syscall.Kill(job, syscall.SIGKILL)
	eventually(t, "the tracking to end", func() bool { return terminal.Modes().Mouse == 0 })
}

func TestCtrlCStopsAFlood(t *testing.T) {
	terminal, process := runProgram(t, "/usr/bin/yes")
	awaitRow(t, terminal, "y")
	terminal.Key(KeyEvent{Key: 'c', Mods: input.Ctrl})
	expect(t, "the exit code", process.Wait(), 128+int(syscall.SIGINT))
}

func TestCtrlCReachesAProgramThatNeverReads(t *testing.T) {
	terminal, process := runProgram(t, "/bin/sh", "-c", "stty -echo; echo started; exec sleep 100")
	awaitRow(t, terminal, "started")
	terminal.Paste(strings.Repeat("a line\n", 1<<17))
	eventually(t, "the kernel's buffer to fill", func() bool {
		terminal.queue.mu.Lock()
		defer terminal.queue.mu.Unlock()
		return terminal.queue.stuck()
	})
	terminal.Key(KeyEvent{Key: 'c', Mods: input.Ctrl})
	expect(t, "the exit code", process.Wait(), 128+int(syscall.SIGINT))
}

func TestAHugePasteArrivesWhole(t *testing.T) {
	terminal, _ := runProgram(t, "/bin/sh", "-c", "stty raw -echo; echo started; printf '\\rgot '; head -c 1048576 | wc -c | tr -d ' '")
	awaitRow(t, terminal, "got")
	terminal.Paste(strings.Repeat("0123456789abcde\n", 1<<16))
	awaitRow(t, terminal, "got 1048576")
}

func TestNoReadOfASlowProgramEndsInsideThePastesOfAMessage(t *testing.T) {
	const slowReads = `for i in 1 2 3; do sleep 0.2; dd bs=8192 count=1 2>/dev/null | tail -c 5; done`
	terminal, _ := runProgram(t, "/bin/sh", "-c", `stty raw -echo; echo ready; printf '\rread %s' "$(`+slowReads+`)"; sleep 100`)
	awaitRow(t, terminal, "ready")
	terminal.Send(bytes.Repeat(BracketedPaste("a line of a long message\n"), 1000))
	expect(t, "the ends of the reads", awaitRow(t, terminal, "read "), "read [201~[201~[201~")
}

func TestAPasteThatIsNotReadHoldsBackNoSignal(t *testing.T) {
	terminal, _ := runProgram(t, "/bin/sh", "-c", `stty -icanon -echo; trap 'echo signalled' QUIT; echo ready; while :; do sleep 0.1 & wait; done`)
	awaitRow(t, terminal, "ready")
	terminal.Send(BracketedPaste(strings.Repeat("a line\n", 400)))
	terminal.Type([]byte("\x1c"))
	awaitRow(t, terminal, "signalled")
}
