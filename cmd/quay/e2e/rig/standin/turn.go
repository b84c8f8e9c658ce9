package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
)

// work starts up, and then runs a turn for each prompt.
func (a *agent) work(launchPrompt string) {
	ctx := context.Background()
	fmt.Print("\x1b[?2004h")
	if a.has(peer.TrustDialog) {
		a.ask(ctx, "Trust this folder?", func() {}, nil)
	}
	if slices.Contains([]string{"claude", "codex", "opencode"}, a.kind) {
		if session, err := a.bridge.Session(ctx, peer.Bus); err == nil {
			_, _ = session.ListTools(ctx, nil) // as with a real CLI, a failure only costs the tools
		}
	}
	a.hook(peer.Hook{Event: "SessionStart"})
	a.say("Stand-in for " + a.kind)
	a.report("idle", "")
	if launchPrompt != "" {
		a.mu.Lock()
		a.record(peer.Entry{Submitted: launchPrompt})
		a.mu.Unlock()
		a.turn(launchPrompt)
	}
	for prompt := range a.prompts {
		a.turn(prompt)
	}
}

func (a *agent) turn(prompt string) {
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	a.mu.Lock()
	a.interrupt = interrupt
	a.mu.Unlock()
	a.report("working", "")
	a.hook(peer.Hook{Event: "UserPromptSubmit", Prompt: prompt})

	var results []string
	for {
		answer, err := model.Ask(ctx, a.modelURL, terminalID(), prompt, results)
		switch {
		case ctx.Err() != nil:
			// No real CLI sends a hook or a notice for an interrupt.
			a.say("Interrupted")
			a.report("idle", "")
			return
		case err != nil:
			a.say("API Error: " + err.Error())
			a.report("error", err.Error())
			return
		case answer.Tool == "":
			a.say("● " + answer.Text)
			a.hook(peer.Hook{Event: "Stop", LastMessage: answer.Text})
			a.report("done", answer.Text)
			a.notify(prompt, answer.Text)
			return
		case strings.EqualFold(answer.Tool, "bash"):
			results = append(results, a.runCommand(ctx, answer.Args, interrupt))
		default:
			results = append(results, a.callTool(ctx, answer.Tool, answer.Args))
		}
	}
}

func (a *agent) callTool(ctx context.Context, tool string, args json.RawMessage) string {
	a.say("● " + tool)
	a.hook(peer.Hook{Event: "PreToolUse", ToolName: tool, ToolInput: args})
	defer a.hook(peer.Hook{Event: "PostToolUse", ToolName: tool, ToolInput: args})
	result, err := a.bridge.Call(ctx, tool, args)
	if err != nil {
		return err.Error()
	}
	return result.Text
}

// runCommand asks first, in the terminal and through the hook at once; the first answer wins.
func (a *agent) runCommand(ctx context.Context, args json.RawMessage, interrupt func()) string {
	var input struct{ Command string }
	if err := json.Unmarshal(args, &input); err != nil {
		return err.Error()
	}
	event := func(name string) peer.Hook { return peer.Hook{Event: name, ToolName: "Bash", ToolInput: args} }
	a.hook(event("PreToolUse"))
	if !slices.ContainsFunc(a.args, func(arg string) bool { return strings.HasPrefix(arg, "--dangerously-") }) {
		fromQuay := make(chan bool, 1)
		shown := func() {
			a.report("blocked:kind=permission", "")
			go func() {
				if decision := a.hook(event("PermissionRequest")); decision != "" {
					fromQuay <- decision == "allow"
				}
			}()
		}
		if !a.ask(ctx, "Run "+input.Command+"?", shown, fromQuay) {
			interrupt()
			return ""
		}
		a.report("working", "")
	}
	defer a.hook(event("PostToolUse"))
	out, err := exec.CommandContext(ctx, "sh", "-c", input.Command).CombinedOutput()
	if err != nil {
		return string(out) + err.Error()
	}
	return string(out)
}

// report prints an OSC 7501 record, if this kind of CLI does.
func (a *agent) report(state, message string) {
	if !slices.Contains([]string{"claude", "codex", "antigravity"}, a.kind) {
		return
	}
	// Only Antigravity puts its answer there.
	if message != "" && (state != "done" || a.kind == "antigravity") {
		state += ":msg=" + base64.StdEncoding.EncodeToString([]byte(fmt.Sprintf("%.200s", strings.ReplaceAll(message, "\n", " "))))
	}
	fmt.Printf("\x1b]7501;state=%s:app=%s\x1b\\", state, a.kind)
}

// hook posts a hook, if this is Claude Code, and returns Quay's decision.
func (a *agent) hook(hook peer.Hook) string {
	if a.kind != "claude" {
		return ""
	}
	hook.SessionID = a.sessionID
	decision, err := a.bridge.Post(context.Background(), hook)
	if err != nil {
		a.say("Hook error: " + err.Error())
	}
	return decision
}

// notify runs the program that Codex's command line names for the end of a turn.
func (a *agent) notify(prompt, answer string) {
	for _, arg := range a.args {
		var argv []string
		if list, ok := strings.CutPrefix(arg, "notify="); !ok || json.Unmarshal([]byte(list), &argv) != nil {
			continue
		}
		notice, _ := json.Marshal(struct { // strings always marshal
			Type    string   `json:"type"`
			Thread  string   `json:"thread-id"`
			Client  string   `json:"client"`
			Prompts []string `json:"input-messages"`
			Answer  string   `json:"last-assistant-message"`
		}{"agent-turn-complete", a.sessionID, "codex-tui", []string{prompt}, answer})
		if err := exec.Command(argv[0], append(argv[1:], string(notice))...).Run(); err != nil {
			a.say("Notify error: " + err.Error())
		}
	}
}
