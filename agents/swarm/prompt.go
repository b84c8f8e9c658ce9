package swarm

import (
	"fmt"
	"strings"

	"quay/agents"
)

// Member is an agent as it is about to start.
type Member struct {
	Agent
	// Panel is the name that reaches it: Name, unless another panel has that.
	Panel string
	Runs  agents.CLI
	// Dir is where it works, and Branch is set for a worktree.
	Dir, Branch string
}

func (m Member) whereabouts() string {
	if m.Branch != "" {
		return fmt.Sprintf("the git worktree %s, on the branch %s", m.Dir, m.Branch)
	}
	return "the shared checkout " + m.Dir
}

// Prompt is the launch prompt of team[self]. The goal comes first, because a
// panel shows its prompt's first line, and after a label, so that it cannot be a slash command.
func Prompt(goal string, team []Member, self int) string {
	me := team[self]
	var text strings.Builder
	fmt.Fprintf(&text, "Goal: %s\n\nYou are %s, in a team of agents that the user has started in Quay. You work in %s.\n\n", goal, me.Name, me.whereabouts())
	fmt.Fprintf(&text, "Your role:\n%s\n\n", me.Role)
	if len(team) > 1 {
		text.WriteString("Your teammates:\n")
	}
	for i, mate := range team {
		if i == self {
			continue
		}
		fmt.Fprintf(&text, "- %s (%s), in %s", mate.Name, mate.Runs.Title, mate.whereabouts())
		if mate.Panel != mate.Name {
			fmt.Fprintf(&text, "; address it as %s", mate.Panel)
		}
		if mate.Runs.Level < agents.Responder {
			text.WriteString("; it receives messages and cannot reply")
		}
		text.WriteString("\n")
	}
	text.WriteString("\nA prompt that begins [from NAME #N] is a teammate's message. ")
	switch me.Runs.Level {
	case agents.FullPeer:
		text.WriteString("Your final reply to it goes back to them. " +
			"To ask a teammate something, call quay_send_message with its name; quay_broadcast tells everyone, and quay_list_agents and quay_get_agent_status show what they are doing. " +
			"To hand a separate piece of work to a new agent, propose it to the user with machina_submit_work_order. ")
	case agents.Responder:
		text.WriteString("Your final reply to it goes back to them. They have the quay_* tools, such as quay_send_message, and you do not. ")
	default:
		text.WriteString("They have the quay_* tools, such as quay_send_message; you do not, and they cannot see your replies, so leave your results in files. ")
	}
	text.WriteString("When you are waiting for a teammate, end your turn: its message starts your next one. Never poll or sleep.")
	return text.String()
}
