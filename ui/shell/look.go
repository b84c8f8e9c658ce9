package shell

import (
	"cmp"
	"image/color"
	"strings"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/assets"
	"quay/panels/api"
	"quay/ui/kit"
)

// PanelLook is a panel's state in marks and words.
type PanelLook struct {
	Mark  kit.Mark
	Color color.NRGBA
	// Facts make the line under the name: the kind, "working", "Edit".
	Facts     []string
	FactColor color.NRGBA
	// Counts follow the facts, and are the last to be cut: "+42", "−7".
	Counts []ColoredText
	// Branch, if set, gets a line of its own in the rail, and the counts follow it.
	Branch string
	// Link, if it has a text, is the last line in the rail.
	Link PanelLink
	// Subject is what the panel is about: an agent's task, or a program's title.
	Subject string
	// Edge, if set, colours the pane's frame whether or not it has the keyboard.
	Edge color.NRGBA
}

// A PanelLink is a line of a panel's row that runs a command.
type PanelLink struct{ Text, Tip, Command string }

type ColoredText struct {
	Text  string
	Color color.NRGBA
}

func (l PanelLook) summary() string { return strings.Join(l.Facts, " · ") }

func statusLook(p *api.Panel, c assets.UIColors) PanelLook {
	look := PanelLook{Color: c.Muted, FactColor: c.Muted, Facts: []string{p.KindTitle}, Subject: cmp.Or(p.Task, p.Title)}
	if p.Kind == agents.CustomCommand {
		look.Facts[0] = "Command"
	}
	word := string(p.Status)
	switch {
	case p.Dormant:
		look.Mark, word = kit.MarkDots, "resumes when shown"
	case p.Status == status.Exited:
		look.Mark, word = kit.MarkSquare, cmp.Or(p.Reason, word)
	case p.Status == status.Error:
		look.Mark, look.Color, look.FactColor = kit.MarkCross, c.Danger, c.Danger
		look.Subject = cmp.Or(p.Reason, look.Subject)
	case p.NeedsUser:
		look.Mark, look.Color, look.FactColor, word = kit.MarkTriangle, c.Warning, c.Warning, "needs you"
		look.Subject = cmp.Or(look.Subject, p.Reason)
	case p.Status == status.Working:
		look.Mark, look.Color = kit.MarkHalf, c.Accent
	case p.Unread && p.Finished:
		look.Mark, look.Color, word = kit.MarkCheck, c.Success, "done"
	case p.Unread:
		look.Mark, look.Color, word = kit.MarkDot, c.Accent, "rang"
	case p.Level == agents.OffBus:
		look.Mark, word = kit.MarkPrompt, ""
	case p.Status == status.Starting:
		look.Mark = kit.MarkDots
	case p.Status == status.Idle:
		look.Mark = kit.MarkRing
	default:
		look.Mark, word = kit.MarkDash, "status unknown"
	}
	if word != "" {
		look.Facts = append(look.Facts, word)
	}
	if p.Tool != "" && p.Status == status.Working {
		look.Facts = append(look.Facts, shortToolName(p.Tool))
	}
	if p.SkipsPermissions && p.Status != status.Exited {
		look.Facts = append(look.Facts, "skips permissions")
	}
	return look
}

// shortToolName drops the server from an MCP tool's name, which would fill the rail.
func shortToolName(tool string) string {
	if at := strings.LastIndex(tool, "__"); at >= 0 && strings.HasPrefix(tool, "mcp__") {
		return tool[at+2:]
	}
	return tool
}

// panelEntry is a panel as a row of a menu.
func panelEntry(w Host, p *api.Panel) kit.Entry {
	look := w.Look(p)
	if look.Subject != "" {
		look.Facts = append(look.Facts, look.Subject)
	}
	return kit.Entry{Title: p.Label, Detail: look.summary(), Mark: w.Kit().Mark(look.Mark, look.Color)}
}

func IsLiveAgent(p *api.Panel) bool { return p.Level != agents.OffBus && p.Status != status.Exited }

// MessageAnswers names what delivering and dropping a queued message do.
func MessageAnswers(m bus.Message) (deliver, drop string) {
	switch m.Gate {
	case bus.Escalation:
		return "Allow", "Deny"
	case bus.LongChain:
		return "Continue", "Drop"
	default:
		return "Deliver", "Drop"
	}
}
