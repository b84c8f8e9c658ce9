package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// closeRefusal is in the instructions too, since the CLIs never call a tool that is not listed.
const closeRefusal = "The user closes their own panels — ask them to close it rather than closing it for them."

var panelsServer = Server{
	Name: "quay-panels", Path: "/mcp/panels",
	instructions: func(c caller) string {
		return "With these tools you can create, propose, record and recall your own work; they never sign in as the user and never run a command. " +
			"Call panel_list before opening a browser panel, since one may already be open. " +
			"Use panel_open_shell for what you cannot hold open, such as a dev server. " +
			"When other work comes up, stay on your task: hand it to panel_open_agent if it should start now, or to next_add if it can wait. " +
			"The user answers those in their own time and you are not told how, so propose a thing once. " +
			closeRefusal + " " + c.memoryInstructions()
	},
	tools: func(c caller) []tool {
		return slices.Concat(
			c.panelTools(),
			c.browserTools(),
			c.memoryTools(),
		)
	},
	refusals: map[string]string{
		"panel_close": closeRefusal,
	},
}

func (c caller) panelTools() []tool {
	openAgent := newTool("panel_open_agent",
		"Proposes a second agent for a tangent. The user sees your brief, may edit it, and confirms before the panel exists. "+
			"The call returns as soon as they have been asked: you never learn what they chose, so do not wait for it or propose it again.",
		c.openAgent)
	openAgent.InputSchema.(*jsonschema.Schema).Properties["placement"].Enum = []any{"worktree", "checkout"}
	return []tool{
		newTool("panel_list",
			"Lists the panels open in this project: each one's id, kind, title, URL, and which agent drives it, and the ports on which a terminal's processes listen. "+
				"Call it before opening a browser panel, since one may already be open.",
			c.listPanels).readOnly(),
		newTool("panel_open_shell",
			"Opens a shell in your folder, types a command at its prompt and stops. The user runs it, edits it or deletes it; "+
				"you never see its output. It is for things that you cannot hold open for them, such as a dev server.",
			c.openShell),
		openAgent,
		newTool("next_add",
			"Proposes an item for the user's Next list: work that came up and should not be lost, but is not the job at hand. "+
				"Nothing is saved until they confirm. The call returns as soon as they have been asked, and you never learn what they chose.",
			c.addNext),
	}
}

func (c caller) listPanels(context.Context, struct{}) (string, error) {
	listed, err := c.Panels.List()
	if err != nil {
		return "", err
	}
	return asJSON(listed)
}

type shellArguments struct {
	Command string `json:"command,omitempty" jsonschema:"One line of visible characters, with no newlines or tabs. Typed, never run. Leave it out for an empty shell."`
}

func (c caller) openShell(_ context.Context, in shellArguments) (string, error) {
	id, err := c.Shells.Open(in.Command)
	if in.Command == "" {
		return fmt.Sprintf("Opened an empty shell for the user, panel %s.", id), err
	}
	return fmt.Sprintf("Opened a shell, panel %s, which gets the command at its prompt. It has not run: pressing Return is the user's choice, "+
		"so tell them what it is for.", id), err
}

// asked is the whole answer to a proposal, whatever becomes of it.
const asked = "The user has been asked. You will not be told what they decide, so carry on with your own work and do not propose this again."

type agentArguments struct {
	Brief     string `json:"brief" jsonschema:"The tangent in your own words: what it is and why it matters. It is all that the new agent starts from, so name the files and what you have ruled out. Its first line names the panel and the branch."`
	Placement string `json:"placement" jsonschema:"worktree for parallel work on a branch of its own, or checkout to share your files."`
	Agent     string `json:"agent,omitempty" jsonschema:"Which agent to start, such as claude, codex or opencode. Defaults to your own."`
}

func (c caller) openAgent(_ context.Context, in agentArguments) (string, error) {
	if in.Placement != "worktree" && in.Placement != "checkout" {
		return "", fmt.Errorf(`The placement must be "worktree" or "checkout", not %.60q.`, in.Placement)
	}
	return asked, c.Proposals.Agent(in.Brief, in.Agent, in.Placement == "worktree")
}

type nextArguments struct {
	Title   string `json:"title" jsonschema:"The thing to do, in one line. This is the item."`
	Content string `json:"content,omitempty" jsonschema:"Constraints, files, what has already been ruled out. It becomes the briefing if the user runs the item."`
}

func (c caller) addNext(_ context.Context, in nextArguments) (string, error) {
	return asked, c.Proposals.Next(in.Title, in.Content)
}
