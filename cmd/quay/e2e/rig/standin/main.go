// Standin is a very small coding agent for tests, installed under a real CLI's name. Like the
// real ones it has an input box, asks the mock model what to do, calls Quay's tools, asks before
// it runs a command, and reports as its kind does. Unlike them it is ready in milliseconds and
// keeps a journal of all that reached it.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/term"
	"github.com/google/uuid"

	"quay/cmd/quay/e2e/rig/peer"
)

type agent struct {
	kind, modelURL string
	args           []string
	sessionID      string
	bridge         *peer.Peer
	journal        *json.Encoder
	prompts        chan string

	mu sync.Mutex
	// draft is the text in the input box.
	draft string
	// dialog, while one shows, takes the user's yes or no.
	dialog chan bool
	// interrupt ends the running turn.
	interrupt context.CancelFunc
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "stand-in:", err)
		os.Exit(1)
	}
}

func run() error {
	a := &agent{
		kind: os.Getenv("STANDIN_KIND"), modelURL: os.Getenv("STANDIN_MODEL"), args: os.Args[1:],
		bridge: peer.New(os.Getenv), prompts: make(chan string, 1024), interrupt: func() {},
	}
	if slices.Contains(a.args, "--version") {
		fmt.Println("1.0.0 (stand-in)")
		return nil
	}
	prompt, resumed := parseArguments(a.args)
	if a.sessionID = resumed; resumed == "" {
		a.sessionID = uuid.NewString()
	}
	if err := a.openJournal(); err != nil {
		return err
	}
	cooked, err := term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return err
	}
	defer term.Restore(os.Stdin.Fd(), cooked) //nolint:errcheck // the terminal may be gone

	go a.work(prompt)
	a.readKeys()
	a.hook(peer.Hook{Event: "SessionEnd"})
	a.report("clear", "")
	return nil
}

// openJournal appends to the panel's journal, so a relaunch adds to what came before.
func (a *agent) openJournal() error {
	name := cmp.Or(terminalID(), a.kind)
	file, err := os.OpenFile(filepath.Join(os.Getenv("STANDIN_JOURNALS"), name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	a.journal = json.NewEncoder(file)
	launch := peer.Launch{PID: os.Getpid(), Args: a.args, Env: map[string]string{}, SessionID: a.sessionID}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		launch.Env[name] = value
	}
	if launch.Dir, err = os.Getwd(); err != nil {
		return err
	}
	return a.journal.Encode(peer.Entry{Launch: &launch})
}

func (a *agent) record(entry peer.Entry) {
	if err := a.journal.Encode(entry); err != nil {
		panic(err)
	}
}

func terminalID() string { return os.Getenv("QUAY_TERMINAL_ID") }

func (a *agent) has(quirk peer.Quirk) bool { return slices.Contains(a.args, quirk) }

// parseArguments finds the launch prompt and the session to resume in any CLI's command line.
func parseArguments(args []string) (prompt, resumed string) {
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		takeValue := func() string {
			if !joined && i+1 < len(args) {
				i++
				return args[i]
			}
			return value
		}
		switch name {
		case "--", "-i", "--prompt", "--prompt-interactive", "--interactive":
			prompt = takeValue()
		case "resume", "--resume", "--session":
			resumed = takeValue()
		case "-c", "--mcp-config", "--model", "--port", "--session-id":
			takeValue()
		default:
			if !strings.HasPrefix(name, "-") && name != "chat" && name != "copilot" {
				prompt = args[i]
			}
		}
	}
	return prompt, resumed
}
