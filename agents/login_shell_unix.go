//go:build unix

package agents

import (
	"bufio"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

//go:embed ask
var askScripts embed.FS

const (
	// askLine runs them. Fish refuses the first as a whole, and any other shell exits at the end of it.
	askLine   = `eval "$QUAY_ASK_SH"; eval "$QUAY_ASK_FISH"`
	askPrefix = "QUAY_ASK_"
	// folderDescriptor is where the shell reads its folder. A login bash closes all below it at an exec.
	folderDescriptor = 20
	// maxShellOutput bounds what a start-up file that prints without end can cost.
	maxShellOutput = 16 << 20
)

// The sections of a shell's answer.
const (
	startUpSection = iota
	complaintsSection
	aliasesSection
	hooksSection
	definitionsSection
	variablesSection
	sectionCount
)

var errNoVariables = errors.New("it ended without printing them")

// shellStart says how to start the user's shell for a question.
type shellStart struct {
	path string
	env  []string
	// programs are the names whose functions are wanted.
	programs []string
	login    bool
	// onInput also gives the question on the shell's input, for a start-up file that ends in `exec fish`.
	onInput bool
	// forFolder has it wait to be told a folder.
	forFolder bool
	// grace is how long it may take to end once it is closed.
	grace time.Duration
}

// askedShell is one run of the user's shell. It implements FolderShell.
type askedShell struct {
	shellStart
	mark           string
	process        *os.Process
	output, folder *os.File
	ended          chan struct{}
}

func (s shellStart) start() (*askedShell, error) {
	output, printed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer printed.Close()
	told, folder, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	defer told.Close()
	shell := &askedShell{shellStart: s, mark: rand.Text(), output: output, folder: folder, ended: make(chan struct{})}
	cmd := s.command(shell.mark, told)
	if cmd.Stdout = printed; s.forFolder {
		cmd.Stderr = printed // Fish's event handlers write there, however their caller is redirected.
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, folder.Close(), output.Close())
	}
	shell.process = cmd.Process
	go func() {
		_ = cmd.Wait() // Only the output counts.
		close(shell.ended)
	}()
	return shell, nil
}

func (s shellStart) command(mark string, told *os.File) *exec.Cmd {
	env := newEnvironment(Host{}, s.env)
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		script, _ := askScripts.ReadFile("ask/ask." + shell) // They are embedded.
		env.Set(askPrefix+strings.ToUpper(shell), string(script))
	}
	env.Set(askPrefix+"MARK", mark)
	env.Set(askPrefix+"NAMES", strings.Join(s.programs, " "))
	env.Set(askPrefix+"PIPE", "")
	cmd := exec.Command(s.path, "-i", "-c", askLine)
	if s.login {
		if skipsBashrc(s.path, env.Get("HOME")) {
			cmd.Args[3] = "[ -r ~/.bashrc ] && . ~/.bashrc; " + askLine
		}
		cmd.Args = slices.Insert(cmd.Args, 1, "-l")
	}
	if s.onInput {
		cmd.Stdin = strings.NewReader(askLine + "\n")
	}
	if s.forFolder {
		cmd.ExtraFiles = append(make([]*os.File, folderDescriptor-3), told)
		env.Set(askPrefix+"PIPE", fmt.Sprintf("/dev/fd/%d", folderDescriptor))
		env.Set("TERM", "xterm-256color") // Some prompts complain without one.
	}
	// The start-up files run where no repository can supply a program.
	cmd.Env, cmd.Dir = env.list(), "/"
	// An interactive shell would take over the terminal that Quay started from.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// Close implements FolderShell. A shell that waits for a folder ends when it gets none, but one that hangs
// in a start-up file never comes to ask.
func (s *askedShell) Close() {
	s.folder.Close()
	s.output.Close()
	go func() {
		select {
		case <-s.ended:
		case <-time.After(s.grace):
			_ = syscall.Kill(-s.process.Pid, syscall.SIGKILL)
		}
	}()
}

// Enter implements FolderShell.
func (s *askedShell) Enter(dir string, timeout time.Duration) (Login, error) {
	_, _ = s.folder.WriteString(dir + "\x00") // If the shell has gone, so has its answer.
	return s.answer(timeout)
}

func (s *askedShell) answer(timeout time.Duration) (Login, error) {
	defer s.Close()
	if err := s.output.SetReadDeadline(time.Now().Add(timeout)); err != nil {
		return Login{}, err
	}
	output := &io.LimitedReader{R: s.output, N: maxShellOutput}
	sections, err := readSections(output, s.mark)
	if err != nil && (output.N == 0 || !errors.Is(err, errNoVariables)) {
		_ = syscall.Kill(-s.process.Pid, syscall.SIGKILL)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return Login{}, fmt.Errorf("%w %v", ErrSlowShell, timeout)
	} else if err != nil {
		return Login{}, err
	}
	login := Login{
		Env:       slices.DeleteFunc(sections[variablesSection], func(entry string) bool { return entry == "" || strings.HasPrefix(entry, askPrefix) }),
		Aliases:   parseAliases(strings.Join(sections[aliasesSection], "")),
		Complaint: complaintIn(strings.Join(sections[complaintsSection], "")),
		hasHooks:  strings.Contains(strings.Join(sections[hooksSection], ""), "hooks"),
	}
	if len(login.Env) == 0 {
		return Login{}, errNoVariables
	}
	login.Functions = parseFunctions(sections[definitionsSection], s.programs, login.Env)
	return login, nil
}

// readSections gives each section's entries, which a NUL ends. It stops at the last mark, not at the end
// of the output: a daemon started by the shell, such as ssh-agent, may keep the pipe open.
func readSections(output io.Reader, mark string) (sections [sectionCount][]string, err error) {
	reader := bufio.NewReader(output)
	for at := startUpSection; at < sectionCount; {
		entry, err := reader.ReadString(0)
		switch entry = strings.TrimSuffix(entry, "\x00"); {
		case errors.Is(err, io.EOF):
			return sections, errNoVariables
		case err != nil:
			return sections, err
		case entry == mark:
			at++
		case at != startUpSection:
			sections[at] = append(sections[at], entry)
		}
	}
	return sections, nil
}

// complaintIn picks, from what the hooks wrote, the line that says why one did not do its work.
// They also tell of what they did, as direnv does with the names that it exports.
func complaintIn(written string) string {
	for _, words := range []string{"not trusted", "not installed", "not yet installed", "error ", "error:", "missing:"} {
		for line := range strings.Lines(withoutColours(written)) {
			if strings.Contains(strings.ToLower(line), words) {
				return strings.TrimSpace(line)
			}
		}
	}
	return ""
}

func withoutColours(text string) string {
	pieces := strings.Split(text, "\x1b[")
	for i := 1; i < len(pieces); i++ {
		_, pieces[i], _ = strings.Cut(pieces[i], "m")
	}
	return strings.Join(pieces, "")
}
