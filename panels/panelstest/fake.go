package panelstest

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"quay/cmd/quay/e2e/rig/peer"
)

// fakes takes the call of each fake's process.
type fakes struct {
	listener net.Listener

	mu sync.Mutex
	// latest is by panel id.
	latest map[string]*fake
}

func listenForFakes(t testing.TB) *fakes {
	f := &fakes{listener: Must(net.Listen("tcp4", "127.0.0.1:0"))(t), latest: map[string]*fake{}}
	t.Cleanup(func() { f.listener.Close() })
	go func() {
		for {
			process, err := f.listener.Accept()
			if err != nil {
				return
			}
			go f.serve(process)
		}
	}()
	return f
}

func (f *fakes) address() string { return f.listener.Addr().String() }

func (f *fakes) of(panel string) *fake {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest[panel]
}

func (f *fakes) serve(process net.Conn) {
	defer process.Close()
	input, a := bufio.NewReader(process), &fake{process: process, session: uuid.NewString()}
	if line, err := input.ReadBytes('\n'); err != nil || json.Unmarshal(line, &a.greeting) != nil {
		return
	}
	a.peer = peer.New(a.Getenv)
	defer a.peer.Close()
	var end context.CancelFunc
	a.alive, end = context.WithCancel(context.Background())
	defer end()
	a.start()
	f.mu.Lock()
	f.latest[a.Getenv("QUAY_TERMINAL_ID")] = a
	f.mu.Unlock()
	a.takeKeys(input)
}

// fake is one life of a program that speaks to Quay as Claude Code does: by OSC 7501 and by hooks.
// It begins a turn at each prompt, and leaves the rest to its test.
type fake struct {
	greeting
	process net.Conn
	peer    *peer.Peer
	session string
	alive   context.Context
	// statusReplies counts the terminal's replies to a query for its status.
	statusReplies atomic.Int32

	mu sync.Mutex
	// prompts are all that were submitted, and Prompt has returned the first so many as taken says.
	prompts []string
	taken   int
	reply   func(prompt string) string
}

// Getenv reads a variable of the agent's process.
func (a *fake) Getenv(name string) string {
	for _, entry := range a.Env {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

func (a *fake) argumentAfter(flag string) string {
	if i := slices.Index(a.Args, flag); i >= 0 && i+1 < len(a.Args) {
		return a.Args[i+1]
	}
	return ""
}

// launchPrompt is the argument that is no flag and no flag's value.
func (a *fake) launchPrompt() string {
	if prompt := a.argumentAfter("--"); prompt != "" {
		return prompt
	}
	for i := 0; i < len(a.Args); i++ {
		if arg := a.Args[i]; !strings.HasPrefix(arg, "-") {
			return arg
		} else if !strings.Contains(arg, "=") && !strings.HasPrefix(arg, "--dangerously-") {
			i++
		}
	}
	return ""
}

func (a *fake) start() {
	for _, flag := range []string{"--session-id", "--resume"} {
		if id := a.argumentAfter(flag); id != "" {
			a.session = id
		}
	}
	a.Print("\x1b[?2004h> ")
	a.hook(peer.Hook{Event: "SessionStart"})
	if prompt := a.launchPrompt(); prompt != "" {
		a.begin(prompt)
	} else {
		a.Report("idle", "")
	}
}

// takeKeys is an input box, until the process ends.
func (a *fake) takeKeys(input *bufio.Reader) {
	var box []rune
	var echo strings.Builder
	for pasting := false; ; {
		if input.Buffered() == 0 {
			a.Print(echo.String())
			echo.Reset()
		}
		key, _, err := input.ReadRune()
		switch {
		case err != nil:
			return
		case key == '\x1b':
			if next, _ := input.Peek(min(5, input.Buffered())); string(next) == "[200~" || string(next) == "[201~" {
				pasting = string(next) == "[200~"
				_, _ = input.Discard(5) // They are in the buffer.
			} else if strings.HasPrefix(string(next), "[0n") {
				_, _ = input.Discard(3)
				a.statusReplies.Add(1)
			}
		case key == '\x7f' && len(box) > 0:
			box = box[:len(box)-1]
			echo.WriteString("\b \b")
		case key == '\r' && !pasting && len(box) > 0:
			a.Print(echo.String())
			echo.Reset()
			a.begin(string(box))
			box = nil
		case key == '\r' && pasting:
			box = append(box, '\n')
			echo.WriteByte('\n')
		case key >= ' ' && key != '\x7f' || key == '\n' || key == '\t':
			box = append(box, key)
			echo.WriteRune(key)
		}
	}
}

func (a *fake) begin(prompt string) {
	prompt = strings.TrimSpace(prompt)
	a.Print("\n> ")
	a.Report("working", "")
	a.hook(peer.Hook{Event: "UserPromptSubmit", Prompt: prompt})
	a.mu.Lock()
	a.prompts = append(a.prompts, prompt)
	reply := a.reply
	a.mu.Unlock()
	if reply != nil {
		a.finish(reply(prompt))
	}
}

func (a *fake) finish(answer string) {
	a.Print("\r\x1b[K" + answer + "\n> ")
	a.hook(peer.Hook{Event: "Stop", LastMessage: answer})
	a.Report("done", "")
}

// hook returns Quay's decision, if it made one. A CLI goes on when a hook fails.
func (a *fake) hook(hook peer.Hook) string {
	hook.SessionID = a.session
	decision, err := a.peer.Post(a.alive, hook)
	if err != nil {
		a.Print("Hook error: " + err.Error() + "\n")
	}
	return decision
}

func (a *fake) tell(next instruction) {
	_ = json.NewEncoder(a.process).Encode(next) // takeKeys notices a process that has ended.
}

// Print writes to the agent's terminal. It does not wait for Quay to read it.
func (a *fake) Print(text string) { a.tell(instruction{Print: text}) }

// Run has the agent's process run a program, whose output goes to the terminal. It does not wait.
func (a *fake) Run(argv ...string) { a.tell(instruction{Run: argv}) }

// Report prints an OSC 7501 state, such as "blocked:kind=question". It does not wait for Quay to read it.
func (a *fake) Report(state, message string) {
	if message != "" {
		state += ":msg=" + base64.StdEncoding.EncodeToString([]byte(message))
	}
	a.Print("\x1b]7501;state=" + state + "\x1b\\")
}

// Prompts are all that have been submitted to the agent.
func (a *fake) Prompts() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.prompts)
}

// AnswerAll has the agent answer each later prompt at once. reply is called on another goroutine.
func (a *fake) AnswerAll(reply func(prompt string) string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reply = reply
}
