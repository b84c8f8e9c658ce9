package status

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// ClaudeHook is the payload of a Claude Code hook.
type ClaudeHook struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	// PID is the Claude Code that ran the hook, if that is known.
	PID int `json:"-"`
	// Cwd is the folder that relative paths are read from. It follows a `cd` of the agent's.
	Cwd string `json:"cwd"`
	// Source says how a session started, and Reason why it ended.
	Source string `json:"source"`
	Reason string `json:"reason"`
	// TurnID names the running turn, even on a prompt that is queued behind it.
	TurnID string `json:"prompt_id"`
	// AgentID is set on events from inside a subagent.
	AgentID         string            `json:"agent_id"`
	PermissionMode  string            `json:"permission_mode"`
	Prompt          string            `json:"prompt"`
	ToolName        string            `json:"tool_name"`
	ToolInput       json.RawMessage   `json:"tool_input"`
	Suggestions     []json.RawMessage `json:"permission_suggestions"`
	LastMessage     string            `json:"last_assistant_message"`
	BackgroundTasks []BackgroundTask  `json:"background_tasks"`
}

// BackgroundTask is a command or a subagent that Claude Code has left running.
type BackgroundTask struct {
	ID string `json:"id"`
}

// The hook events that mean something to Quay.
const (
	HookSessionStart      = "SessionStart"
	HookPrompt            = "UserPromptSubmit"
	HookBeforeTool        = "PreToolUse"
	HookPermissionRequest = "PermissionRequest"
	HookAfterTool         = "PostToolUse"
	HookToolFailed        = "PostToolUseFailure"
	HookStop              = "Stop"
	HookStopFailure       = "StopFailure"
	HookSessionEnd        = "SessionEnd"
)

// ClaudeBypassMode is the permission mode in which Claude Code asks nothing.
const ClaudeBypassMode = "bypassPermissions"

// OwnsClaudeHook reports whether a hook is from the terminal's own Claude Code. Any other is to be ignored.
func (t *Tracker) OwnsClaudeHook(hook ClaudeHook) bool {
	if !t.owner.admits(hook.PID, hook.Event == HookSessionStart) {
		return false
	}
	t.owner.Leaving = hook.Event == HookSessionEnd && hook.Reason != "clear" && hook.Reason != "resume"
	return true
}

// ClaudeHook takes one of Claude Code's hook events.
func (t *Tracker) ClaudeHook(hook ClaudeHook) {
	if t.state.Status == Exited {
		return
	}
	if hook.Event == HookAfterTool {
		t.touched(hook.editedFile())
	}
	if hook.AgentID != "" {
		return
	}
	if hook.PermissionMode != "" {
		t.Approvals.ByMode = hook.PermissionMode == ClaudeBypassMode
	}
	switch hook.Event {
	case HookSessionStart:
		if t.EnterSession(hook.SessionID); hook.Source == "resume" {
			t.Recognised(hook.SessionID, "") // It has turns already.
		}
		if t.unready() {
			t.rest(false)
		}
	case HookPrompt:
		t.EnterSession(hook.SessionID)
		t.claudePrompt(hook.Prompt, hook.TurnID)
	case HookBeforeTool:
		if t.inTurn() {
			t.state.Tool = Headline(shortToolName(hook.ToolName))
		}
	case HookPermissionRequest:
		if t.state.Status != Waiting && !t.reportsRest() {
			t.wait("asks to use " + shortToolName(hook.ToolName))
		}
	case HookAfterTool, HookToolFailed:
		t.state.Tool = ""
		t.ApprovalSettled()
	case HookStop:
		t.claudeStop(hook)
	case HookStopFailure:
		t.fail(hook.LastMessage)
	case HookSessionEnd:
		// After /clear the old conversation's end can trail the new one's start.
		if hook.SessionID == t.session.ID {
			t.endSession()
		}
	}
}

// ApprovalSettled says that the approval which the agent waited for has been answered.
func (t *Tracker) ApprovalSettled() {
	if t.state.Status == Waiting && t.inTurn() && t.reported != Waiting {
		t.work()
	}
}

// taskNotification opens the prompt by which a background task's result goes on with the turn that started the task.
const taskNotification = "<task-notification>"

func (t *Tracker) claudePrompt(prompt, turnID string) {
	if strings.HasPrefix(prompt, taskNotification) {
		t.turnID = turnID
	} else {
		if t.promptsStale {
			t.prompts, t.earlierTasks = nil, t.tasks
		}
		if t.prompts = append(t.prompts, prompt); len(t.prompts) == 1 {
			t.turnID = turnID
		}
		t.Prompted(prompt)
	}
	t.promptsStale = false
	if t.reported != Waiting && !t.reportsRest() {
		t.work()
	}
}

// reportsRest is true where a hook must not begin a turn. If the hook is early, a report is about to.
// If it is late, or a restarted Quay finds the same report as before, nothing would end that turn.
func (t *Tracker) reportsRest() bool { return t.reported == Idle || t.reported == Error }

// claudeStop answers the oldest prompt: one typed during a turn is announced at
// once, but gets a Stop of its own.
func (t *Tracker) claudeStop(hook ClaudeHook) {
	// A server that an earlier turn left running says nothing about this one.
	isOwn := func(task BackgroundTask) bool { return task.ID == "" || !slices.Contains(t.earlierTasks, task) }
	t.tasks = hook.BackgroundTasks
	answer := Answer{Text: hook.LastMessage, Provisional: slices.ContainsFunc(t.tasks, isOwn)}
	if len(t.prompts) > 1 && t.turnID != "" && hook.TurnID != t.turnID {
		// Esc goes straight on to a queued prompt, with no Stop and no report.
		t.prompts, t.turnID = t.prompts[1:], hook.TurnID
	}
	if len(t.prompts) > 0 {
		answer.Prompts = []string{t.prompts[0]}
		if !answer.Provisional {
			t.prompts, t.turnID = t.prompts[1:], ""
		}
	}
	t.Answered(answer)
	if t.inTurn() && !answer.Provisional && t.reported != Working && t.reported != Waiting {
		t.rest(true)
	}
}

// claudeToolInput holds the arguments of Claude Code's own tools that Quay reads.
type claudeToolInput struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Content      string `json:"content"`
	OldString    string `json:"old_string"`
	NewString    string `json:"new_string"`
	ReplaceAll   bool   `json:"replace_all"`
	NoSandbox    bool   `json:"dangerouslyDisableSandbox"`
}

func (h ClaudeHook) input() (input claudeToolInput, ok bool) {
	err := json.Unmarshal(h.ToolInput, &input)
	return input, err == nil
}

func (h ClaudeHook) editedFile() string {
	switch h.ToolName {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		input, _ := h.input()
		return cmp.Or(input.FilePath, input.NotebookPath)
	}
	return ""
}

// shortToolName drops the "mcp__server__" before an MCP tool's name.
func shortToolName(name string) string {
	if parts := strings.SplitN(name, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		return parts[2]
	}
	return name
}
