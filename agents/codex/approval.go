package codex

import (
	"context"
	"encoding/json"

	"quay/agents"
	"quay/agents/status"
)

// hookVerb is the hidden verb that Codex runs as its PermissionRequest hook.
const hookVerb = "quay-codex-hook"

// hookArguments add the hook once the user has taken Quay's offer. Codex then asks them to review it,
// and keeps their trust in its own configuration. Quay never declares that trust. The definition
// must stay the same from one launch to the next, or Codex asks again.
func hookArguments(l *agents.Launch) []string {
	// The hook would put to the user what they have left to a reviewing model.
	if reviewer := readConfig(l, true).Reviewer; !l.ApprovalHook || l.SkipPermissions || reviewer != "" && reviewer != "user" {
		return nil
	}
	program := agents.ShellQuote(l.Host.Executable)
	if l.Host.Windows() {
		program = `"` + l.Host.Executable + `"`
	}
	command := agents.CompactJSON(program + " " + hookVerb)
	return l.Wiring("-c <Quay's approval hook>", "-c", `hooks.PermissionRequest=[{hooks=[{type="command",command=`+command+`,timeout=86400}]}]`)
}

// noApprovals says why a dialog shows in the terminal without having come to Quay.
func noApprovals(offerTaken bool) status.Lack {
	lack := status.Lack{Ability: status.ApprovesInQuay, Missing: "Answer this request in the terminal."}
	if offerTaken {
		lack.Why, lack.Advice = "Codex did not run Quay's hook for it.", "Type /hooks in Codex to review and trust that hook."
	} else {
		lack.Why, lack.Advice = "Codex passes requests to Quay only through a hook that you trust.", "Quay can add one, and Codex will then ask you to review it once."
		lack.Offered = true
	}
	return lack
}

// permissionHook is the payload of that hook.
type permissionHook struct {
	Event     string          `json:"hook_event_name"`
	ToolName  string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
}

func (h permissionHook) request() status.Request {
	request := status.Request{Verb: "Use", Subject: h.ToolName, Detail: status.Indented(h.ToolInput)}
	var input struct{ Command, Description string }
	if json.Unmarshal(h.ToolInput, &input) == nil && input.Command != "" {
		switch h.ToolName {
		case "Bash":
			request = status.Request{Verb: "Run", Subject: input.Command, Detail: input.Command}
		case "apply_patch":
			request = status.Request{Verb: "Apply", Subject: "a patch", Detail: input.Command, IsDiff: true}
		}
	}
	request.TakesReason, request.HidesDialog = true, true
	return request.Legible()
}

type hookReply struct {
	Output struct {
		Event    string `json:"hookEventName"`
		Decision struct {
			Behavior string `json:"behavior"`
			Message  string `json:"message,omitempty"`
		} `json:"decision"`
	} `json:"hookSpecificOutput"`
}

// ask holds the hook, and with it Codex's own dialog, until the user decides or asks for that dialog.
func (d *driver) ask(ctx context.Context, h permissionHook) agents.Reply {
	var await func(context.Context) status.Verdict
	d.program.Update(func(t *status.Tracker) {
		d.hooked = true
		t.Has(status.ApprovesInQuay)
		t.Wait("asks to use " + h.ToolName)
		await = d.program.Ask(string(h.ToolInput), h.request())
	})
	if await == nil {
		return agents.Reply{}
	}
	var reply hookReply
	reply.Output.Event = h.Event
	switch verdict, decision := await(ctx), &reply.Output.Decision; verdict.Decision {
	case status.Undecided:
		return agents.Reply{}
	case status.Allow, status.AllowAlways:
		decision.Behavior = "allow"
	case status.Deny:
		decision.Behavior, decision.Message = "deny", verdict.Denial()
	}
	return agents.Reply{Body: reply}
}
