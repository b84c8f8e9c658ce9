package status

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
)

// Request is something that an agent asks the user's permission for.
type Request struct {
	// Verb and Subject make one line: "Run", "go test ./...".
	Verb, Subject string
	// Detail is the whole command, diff or input. Nothing is cut from it, and
	// characters that would not show are spelled out.
	Detail string
	IsDiff bool
	// Always says what always-allow would grant; it is empty where the CLI offers none.
	Always string
}

// Decision is the user's answer to a Request.
type Decision int

const (
	// Undecided leaves the request to the CLI's own dialog.
	Undecided Decision = iota
	Allow
	AllowAlways
	Deny
)

// Request describes a PermissionRequest hook. Questions and plans have more
// answers than yes and no, so they stay in the terminal.
func (h ClaudeHook) Request() (Request, bool) {
	if h.Event != HookPermissionRequest || h.ToolName == "AskUserQuestion" || h.ToolName == "ExitPlanMode" {
		return Request{}, false
	}
	request := Request{Verb: "Use", Subject: h.ToolName, Detail: indented(h.ToolInput)}
	if input, ok := h.input(); ok {
		switch h.ToolName {
		case "Bash", "PowerShell":
			request = Request{Verb: "Run", Subject: input.Command, Detail: input.Command}
			if input.NoSandbox {
				request.Verb = "Run outside the sandbox"
			}
		case "Edit":
			request = fileChange("Edit", input.FilePath, input.OldString, input.NewString)
			if input.ReplaceAll {
				request.Verb = "Edit every match in"
			}
		case "Write":
			request = fileChange("Write", input.FilePath, "", input.Content)
		}
	}
	request.Always = describeSuggestions(h.Suggestions)
	return request.legible(), true
}

func fileChange(verb, path, before, after string) Request {
	wholeLines := func(text string) string {
		if text == "" || strings.HasSuffix(text, "\n") {
			return text
		}
		return text + "\n"
	}
	return Request{Verb: verb, Subject: path, IsDiff: true, Detail: udiff.Unified(path, path, wholeLines(before), wholeLines(after))}
}

func indented(input json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, input, "", "  ") != nil {
		return string(input)
	}
	return text.String()
}

// describeSuggestions returns "" unless it can put every suggestion into words:
// the user must not grant what they were not shown.
func describeSuggestions(suggestions []json.RawMessage) string {
	var grants []string
	for _, raw := range suggestions {
		var suggestion struct {
			Type, Mode  string
			Directories []string
			Rules       []struct{ ToolName, RuleContent string }
		}
		if json.Unmarshal(raw, &suggestion) != nil {
			return ""
		}
		switch suggestion.Type {
		case "addRules":
			for _, rule := range suggestion.Rules {
				grants = append(grants, strings.TrimSpace(rule.ToolName+" "+rule.RuleContent))
			}
		case "addDirectories":
			grants = append(grants, "access to "+strings.Join(suggestion.Directories, ", "))
		case "setMode":
			grants = append(grants, suggestion.Mode+" mode")
		default:
			return ""
		}
	}
	return strings.Join(grants, "; ")
}

func (r Request) legible() Request {
	r.Subject = strings.ReplaceAll(spellOut(r.Subject), "\n", " ⏎ ")
	r.Detail, r.Always = spellOut(r.Detail), spellOut(r.Always)
	return r
}

// spellOut shows characters that could hide or reorder part of a command.
func spellOut(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// ClaudeReply is the body that answers a hook. Its zero value decides nothing.
type ClaudeReply struct {
	Output *claudeOutput `json:"hookSpecificOutput,omitempty"`
}

type claudeOutput struct {
	Event    string         `json:"hookEventName"`
	Decision claudeDecision `json:"decision,omitzero"`
	Context  string         `json:"additionalContext,omitempty"`
}

// ClaudeContext answers a prompt's hook with text that the model gets beside the prompt.
func ClaudeContext(text string) ClaudeReply {
	if text == "" {
		return ClaudeReply{}
	}
	return ClaudeReply{Output: &claudeOutput{Event: HookPrompt, Context: text}}
}

type claudeDecision struct {
	Behavior    string            `json:"behavior"`
	Message     string            `json:"message,omitempty"`
	Permissions []json.RawMessage `json:"updatedPermissions,omitempty"`
}

// Reply words the user's decision on a PermissionRequest hook.
func (h ClaudeHook) Reply(decision Decision) ClaudeReply {
	var worded claudeDecision
	switch decision {
	case Undecided:
		return ClaudeReply{}
	case Allow:
		worded = claudeDecision{Behavior: "allow"}
	case AllowAlways:
		worded = claudeDecision{Behavior: "allow", Permissions: h.Suggestions}
	case Deny:
		worded = claudeDecision{Behavior: "deny", Message: "The user denied this in Quay."}
	}
	return ClaudeReply{Output: &claudeOutput{Event: HookPermissionRequest, Decision: worded}}
}
