package claude

import (
	"cmp"
	"encoding/json"
	"strings"
)

// hook is the payload of a Claude Code hook.
type hook struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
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
	BackgroundTasks []backgroundTask  `json:"background_tasks"`
}

// backgroundTask is a command or a subagent that Claude Code has left running.
type backgroundTask struct {
	ID string `json:"id"`
}

// The hook events that mean something to Quay.
const (
	hookSessionStart      = "SessionStart"
	hookPrompt            = "UserPromptSubmit"
	hookBeforeTool        = "PreToolUse"
	hookPermissionRequest = "PermissionRequest"
	hookAfterTool         = "PostToolUse"
	hookToolFailed        = "PostToolUseFailure"
	hookStop              = "Stop"
	hookStopFailure       = "StopFailure"
	hookSessionEnd        = "SessionEnd"
)

// bypassMode is the permission mode in which Claude Code asks nothing.
const bypassMode = "bypassPermissions"

// toolInput holds the arguments of Claude Code's own tools that Quay reads.
type toolInput struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Content      string `json:"content"`
	OldString    string `json:"old_string"`
	NewString    string `json:"new_string"`
	ReplaceAll   bool   `json:"replace_all"`
	NoSandbox    bool   `json:"dangerouslyDisableSandbox"`
}

func (h hook) input() (input toolInput, ok bool) {
	err := json.Unmarshal(h.ToolInput, &input)
	return input, err == nil
}

func (h hook) editedFile() string {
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
