// Package model is a scriptable stand-in for the model services that agent CLIs call.
//
// A script is chosen by the prompt of the turn, and plays one step for each request of that
// turn. Both are read from the request itself, so retries, subagents and several agents at
// once need no bookkeeping.
package model

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// Ack is the answer to a prompt that has no script, and what follows a script's last tool call.
const Ack = "ACK"

// A Step is the model's answer to one request: text, a tool call, both, or a failure.
type Step struct {
	Text string `json:"text"`
	// Tool is a tool's own name, such as quay_send_message, without the CLI's prefix for its server.
	Tool string `json:"tool"`
	Args any    `json:"args"`
	// Shell is a command for the CLI's own shell tool, whatever that is called.
	Shell string `json:"shell"`
	// Status, if set, is the HTTP status to fail with.
	Status int `json:"status"`
	// ResetsAt, if set, makes that failure a plan's usage limit, which ends then.
	ResetsAt time.Time `json:"resets_at"`
	// Pace is the pause after each word of Text.
	Pace time.Duration `json:"pace"`
	// Until, if set, holds the answer open after Text until it is closed or the CLI hangs up.
	Until <-chan struct{} `json:"-"`
}

// Say ends the turn with text.
func Say(text string) Step { return Step{Text: text} }

// Call calls a tool; args is anything that marshals to its arguments.
func Call(tool string, args any) Step { return Step{Tool: tool, Args: args} }

// Shell runs a command in a way that makes the CLI ask for approval, if it ever does.
func Shell(command string) Step { return Step{Shell: command} }

// Fail answers with an error that the CLIs do not back off from.
func Fail() Step { return Step{Status: http.StatusBadRequest} }

// Limited refuses the request because the plan's allowance is used up.
func Limited(resetsAt time.Time) Step {
	return Step{Status: http.StatusTooManyRequests, ResetsAt: resetsAt}
}

// Stall starts an answer and never finishes it.
func Stall() Step { return Step{Text: "Thinking ", Until: make(chan struct{})} }

// Send calls quay_send_message and waits for the reply.
func Send(target, message string) Step {
	return Call("quay_send_message", Message{Target: target, Message: message, Wait: true})
}

// Message is the arguments of quay_send_message.
type Message struct {
	Target  string `json:"target_terminal_id"`
	Message string `json:"message"`
	Wait    bool   `json:"wait_for_reply"`
}

// Held returns the step held open, and the function that lets it finish.
func (s Step) Held() (held Step, release func()) {
	gate := make(chan struct{})
	s.Until = gate
	return s, func() { close(gate) }
}

type rule struct {
	trigger string
	answer  func(Request) Step
}

// On plays steps in every turn whose prompt contains trigger. Later rules win.
func (s *Server) On(trigger string, steps ...Step) {
	s.OnFunc(trigger, func(r Request) Step {
		if len(r.Results) < len(steps) {
			return steps[len(r.Results)]
		}
		return Say(Ack)
	})
}

// OnFunc lets answer decide each request of the turns whose prompt contains trigger.
func (s *Server) OnFunc(trigger string, answer func(Request) Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, rule{trigger, answer})
}

// shellCall spells a command for the shell tool of the CLI that is asking.
func shellCall(r Request, command string) (tool string, args any) {
	type described struct {
		Command     string `json:"command"`
		Description string `json:"description"`
	}
	if r.Agent == "codex" {
		return "exec_command", struct {
			Cmd           string `json:"cmd"`
			Permissions   string `json:"sandbox_permissions"`
			Justification string `json:"justification"`
		}{command, "require_escalated", "May I run this?"}
	}
	names := map[string]string{"claude": "Bash", "gemini": "run_shell_command", "grok": "run_terminal_command"}
	if slices.Contains(r.Tools, "shell") { // OpenCode 2
		names[r.Agent] = "shell"
	}
	return cmp.Or(names[r.Agent], "bash"), described{command, "Run a command"}
}
