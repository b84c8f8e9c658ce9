package onhost

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"quay/bridge/remote/link"
	"quay/term/pty"
)

// inputVariable holds the id of the process to signal when a verb first reads its input.
const inputVariable = "QUAY_LINK_INPUT"

// Input is the standard input for a verb. Under a link, the first read asks for it to be sent.
func Input(stdin io.Reader) io.Reader {
	parent, _ := strconv.Atoi(os.Getenv(inputVariable))
	file, isFile := stdin.(*os.File)
	if os.Unsetenv(inputVariable) != nil || parent <= 1 || parent != os.Getppid() || !isFile {
		return stdin
	}
	return askingInput{file, sync.OnceFunc(func() { _ = syscall.Kill(parent, syscall.SIGUSR1) })} // The link may have gone.
}

type askingInput struct {
	file *os.File
	ask  func()
}

func (a askingInput) Fd() uintptr { return a.file.Fd() }

func (a askingInput) Read(into []byte) (int, error) {
	a.ask()
	return a.file.Read(into)
}

// command is one run of this program for the other end, as link.Command describes it.
type command struct {
	conn                        *link.Conn
	talk, input, output, errors *link.Stream
	sizes                       *json.Decoder
	argv, env                   []string
	wantInput                   func()
}

func (h *host) runCommand(conn *link.Conn) (err error) {
	// If this process died of a lost link, the verb would take its input for complete.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGPIPE)
	c := command{conn: conn, argv: []string{h.own}, env: append(os.Environ(), fmt.Sprint(inputVariable, "=", os.Getpid()))}
	for _, stream := range []**link.Stream{&c.talk, &c.input, &c.output, &c.errors} {
		if *stream, err = conn.Accept(); err != nil {
			return err
		}
	}
	var line link.CommandLine
	c.sizes = json.NewDecoder(c.talk)
	if err := c.sizes.Decode(&line); err != nil {
		return err
	}
	for _, arg := range line.Args {
		c.argv = append(c.argv, string(arg))
	}
	status, err := h.carryOut(&c, line)
	if err != nil {
		status = 1
		fmt.Fprintln(c.errors, "quay:", err)
	}
	c.output.Close()
	c.errors.Close()
	_, err = c.talk.Write([]byte{link.Exited, byte(status)})
	<-conn.Done() // The client hangs up when it has read everything.
	return err
}

func (h *host) carryOut(c *command, line link.CommandLine) (status int, err error) {
	if len(line.Args) == 0 {
		return 0, nil
	}
	if line.NeedsQuay {
		h.pointAgentSocket(false)
		connection, _, err := h.reach()
		if err != nil {
			return 0, err
		}
		connection.Close()
		if h.warning != "" {
			fmt.Fprintln(c.errors, "quay:", h.warning)
		}
	}
	c.wantInput = sync.OnceFunc(func() { _, _ = c.talk.Write([]byte{link.WantsInput}) }) // The link may have gone.
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() { <-asked; c.wantInput() }()
	if slices.ContainsFunc(c.argv, namesInput) {
		c.wantInput()
	}
	if line.Size != nil {
		return c.runOnTerminal(*line.Size, line.Term)
	}
	return c.runOnPipes()
}

// namesInput finds input that a verb opens as a file, which Input does not see.
func namesInput(arg string) bool {
	return slices.Contains([]string{"-", "/dev/stdin", "/dev/fd/0"}, arg[strings.LastIndexByte(arg, '=')+1:])
}

func (c *command) runOnPipes() (int, error) {
	verb := exec.CommandContext(c.conn.Context(), c.argv[0], c.argv[1:]...)
	verb.Env, verb.Stdout, verb.Stderr = c.env, c.output, c.errors
	verb.Cancel = func() error { return verb.Process.Signal(os.Interrupt) }
	input, err := verb.StdinPipe()
	if err == nil {
		err = verb.Start()
	}
	if err != nil {
		return 0, err
	}
	go func() {
		// Input that was cut off gets no end, so that half a message is not sent as if it were whole.
		if _, err := io.Copy(input, c.input); err == nil {
			input.Close()
		}
	}()
	if err := verb.Wait(); verb.ProcessState == nil {
		return 0, err
	}
	return pty.ExitCode(verb.ProcessState.Sys().(syscall.WaitStatus)), nil
}

func (c *command) runOnTerminal(size link.Size, term string) (int, error) {
	verb, err := pty.Start(pty.Command{Path: c.argv[0], Args: c.argv, Env: append(c.env, "TERM="+term)}, size.Cols, size.Rows)
	if err != nil {
		return 0, err
	}
	go func() { _, _ = io.Copy(verb, c.input) }() // It ends with either.
	go func() {
		for c.sizes.Decode(&size) == nil {
			_ = verb.Resize(size.Cols, size.Rows) // The verb may have exited.
		}
		verb.Close()
	}()
	go c.awaitRawMode(verb)
	if _, err := io.Copy(c.output, verb); err != nil {
		return 0, errors.Join(err, verb.Close())
	}
	return verb.Wait(), nil
}

// awaitRawMode asks for the keyboard once the verb takes it. Until then the user's terminal stays as it
// is, with its Ctrl+C, its Ctrl+Z and what has been typed ahead.
func (c *command) awaitRawMode(verb *pty.Process) {
	for pause := 5 * time.Millisecond; ; pause = min(pause+time.Millisecond, 250*time.Millisecond) {
		select {
		case <-verb.Done():
			return
		case <-time.After(pause):
		}
		terminal, err := unix.Open(fmt.Sprintf("/proc/%d/fd/0", verb.Pid()), unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		modes, err := unix.IoctlGetTermios(terminal, unix.TCGETS)
		unix.Close(terminal)
		if err == nil && modes.Lflag&unix.ICANON == 0 {
			c.wantInput()
			return
		}
	}
}
