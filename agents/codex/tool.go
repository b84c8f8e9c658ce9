package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
)

// toolCall is a call as the conversation's file has it. A function has Arguments, which are JSON, and any other tool has Input.
type toolCall struct {
	Type, Name, Arguments, Input string
	ID                           string `json:"call_id"`
}

// addCall takes any line of the file. Codex writes a call before it runs it.
func (r *record) addCall(line []byte) {
	head := line[:min(len(line), 300)] // No string can hold the bare quotes that are looked for.
	if bytes.Contains(head, []byte(`_call_output",`)) {
		r.calls = slices.DeleteFunc(r.calls, func(c toolCall) bool { return bytes.Contains(line, []byte(`"call_id":"`+c.ID+`"`)) })
		return
	}
	var item struct{ Payload toolCall }
	if bytes.Contains(head, []byte(`_call",`)) && json.Unmarshal(line, &item) == nil && (item.Payload.Type == "function_call" || item.Payload.Type == "custom_tool_call") {
		r.calls = append(r.calls, item.Payload)
	}
}

func (r *record) showTool(t *status.Tracker) {
	if len(r.calls) == 0 || !t.InTurn() {
		t.UseTool("", nil)
		return
	}
	name, input := r.calls[len(r.calls)-1].inCommonTerms()
	t.UseTool(name, json.RawMessage(agents.CompactJSON(input)))
}

type toolInput struct {
	Command  string `json:"command"`
	FilePath string `json:"file_path"`
}

// inCommonTerms gives a command or an edit the name and the argument that other CLIs use.
func (c toolCall) inCommonTerms() (string, toolInput) {
	var arguments struct{ Cmd, Command string }
	_ = json.Unmarshal([]byte(c.Arguments), &arguments) // Arguments of other types are left out.
	command, text := cmp.Or(arguments.Cmd, arguments.Command), c.Input
	// Newer models call their tools from a script: tools.exec_command({cmd: "make"}).
	if _, call, found := strings.Cut(text, "tools.exec_command("); found && c.Name == "exec" {
		_, member, _ := strings.Cut(call, "cmd")
		_, value, _ := strings.Cut(member, ":")
		_ = json.NewDecoder(strings.NewReader(value)).Decode(&command) // Any other kind of string is left out.
	}
	if _, file, found := strings.Cut(text, " File: "); found && strings.Contains(text, "*** Begin Patch") {
		file, _, _ = strings.Cut(file, "\n")
		file, _, _ = strings.Cut(file, `\n`) // as in a script's string
		return "edit", toolInput{FilePath: file}
	} else if command != "" && (c.Name == "exec" || c.Name == "exec_command" || c.Name == "shell_command") {
		return "shell", toolInput{Command: command}
	}
	return c.Name, toolInput{}
}
