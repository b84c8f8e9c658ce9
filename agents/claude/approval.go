package claude

import (
	"encoding/json"
	"slices"
	"strings"

	"quay/agents/status"
)

// request describes a PermissionRequest hook. Questions and plans have more
// answers than yes and no, so they stay in the terminal.
func (h hook) request() (status.Request, bool) {
	if h.Event != hookPermissionRequest || h.ToolName == "AskUserQuestion" || h.ToolName == "ExitPlanMode" {
		return status.Request{}, false
	}
	request := status.Request{Verb: "Use", Subject: h.ToolName, Detail: status.Indented(h.ToolInput)}
	if input, ok := h.input(); ok {
		switch h.ToolName {
		case "Bash", "PowerShell":
			request = status.Request{Verb: "Run", Subject: input.Command, Detail: input.Command}
			if input.NoSandbox {
				request.Verb = "Run outside the sandbox"
			}
		case "Edit":
			request = status.FileChange("Edit", input.FilePath, input.OldString, input.NewString)
			if input.ReplaceAll {
				request.Verb = "Edit every match in"
			}
		case "Write":
			request = status.FileChange("Write", input.FilePath, "", input.Content)
		}
	}
	request.Always, request.TakesReason = describeSuggestions(h.Suggestions), true
	return request.Legible(), true
}

// lifetime says how long a suggestion holds, by its destination.
func lifetime(destination string) string {
	switch destination {
	case "session":
		return "for this session"
	case "localSettings":
		return "from now on in this project"
	case "projectSettings":
		return "from now on for everyone in this project"
	case "userSettings":
		return "from now on in every project"
	}
	return ""
}

// describeSuggestions returns "" unless it can put every suggestion into words:
// the user must not grant what they were not shown.
func describeSuggestions(suggestions []json.RawMessage) string {
	var grants []string
	for _, raw := range suggestions {
		var suggestion struct {
			Type, Mode, Behavior, Destination string
			Directories                       []string
			Rules                             []struct{ ToolName, RuleContent string }
		}
		if json.Unmarshal(raw, &suggestion) != nil || lifetime(suggestion.Destination) == "" {
			return ""
		}
		var grant string
		switch {
		case suggestion.Type == "addRules" && suggestion.Behavior == "allow":
			var rules []string
			for _, rule := range suggestion.Rules {
				if rule.RuleContent == "" {
					rules = append(rules, "every use of "+rule.ToolName)
				} else {
					rules = append(rules, rule.ToolName+"("+rule.RuleContent+")")
				}
			}
			grant = strings.Join(rules, " and ")
		case suggestion.Type == "addDirectories":
			grant = "access to " + strings.Join(suggestion.Directories, " and ")
		case suggestion.Type == "setMode" && suggestion.Mode == "acceptEdits":
			grant = "all file edits and file commands, rm included,"
		case suggestion.Type == "setMode":
			grant = suggestion.Mode + " mode"
		default:
			return ""
		}
		// A mode grants most, so it goes first, where a narrow pane does not cut it off.
		if grant += " " + lifetime(suggestion.Destination); suggestion.Type == "setMode" {
			grants = slices.Insert(grants, 0, grant)
		} else {
			grants = append(grants, grant)
		}
	}
	return strings.Join(grants, "; ")
}

// reply is the body that answers a hook. Its zero value decides nothing.
type reply struct {
	Output *output `json:"hookSpecificOutput,omitempty"`
}

type output struct {
	Event    string         `json:"hookEventName"`
	Decision wordedDecision `json:"decision,omitzero"`
	Context  string         `json:"additionalContext,omitempty"`
}

// withContext answers a prompt's hook with text that the model gets beside the prompt.
func withContext(text string) reply {
	if text == "" {
		return reply{}
	}
	return reply{Output: &output{Event: hookPrompt, Context: text}}
}

type wordedDecision struct {
	Behavior    string            `json:"behavior"`
	Message     string            `json:"message,omitempty"`
	Permissions []json.RawMessage `json:"updatedPermissions,omitempty"`
}

// reply words the user's decision on a PermissionRequest hook.
func (h hook) reply(verdict status.Verdict) reply {
	var worded wordedDecision
	switch verdict.Decision {
	case status.Undecided:
		return reply{}
	case status.Allow:
		worded = wordedDecision{Behavior: "allow"}
	case status.AllowAlways:
		worded = wordedDecision{Behavior: "allow", Permissions: h.Suggestions}
	case status.Deny:
		worded = wordedDecision{Behavior: "deny", Message: verdict.Denial()}
	}
	return reply{Output: &output{Event: hookPermissionRequest, Decision: worded}}
}
