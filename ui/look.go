package ui

import (
	"cmp"
	"fmt"
	"image/color"
	"strings"

	"quay/agents"
	"quay/agents/status"
	"quay/assets"
	"quay/panels"
	"quay/ui/kit"
)

// panelLook is a panel's state in marks and words.
type panelLook struct {
	mark  kit.Mark
	color color.NRGBA
	// facts make the line under the name: "Claude Code · working · Edit".
	facts     []string
	factColor color.NRGBA
	// counts follow the facts, and are the last to be cut: "+42", "−7".
	counts []coloredText
	// subject is what the panel is about: an agent's task, or a program's title.
	subject string
	// edge, if set, colours the pane's frame whether or not it has the keyboard.
	edge color.NRGBA
}

type coloredText struct {
	text  string
	color color.NRGBA
}

func (l panelLook) summary() string { return strings.Join(l.facts, " · ") }

func (w *Window) lookOf(p *panels.Panel) panelLook {
	look := statusLook(p, w.kit.UIColors)
	for _, f := range w.features {
		if f.describe != nil {
			f.describe(p, &look)
		}
	}
	return look
}

func statusLook(p *panels.Panel, c assets.UIColors) panelLook {
	look := panelLook{color: c.Muted, factColor: c.Muted, facts: []string{p.KindTitle}, subject: cmp.Or(p.Task, p.Title)}
	if p.Kind == agents.CustomCommand {
		look.facts[0] = "Command"
	}
	word := string(p.Status)
	switch {
	case p.Dormant:
		look.mark, word = kit.MarkDots, "resumes when shown"
	case p.Status == status.Exited:
		look.mark, word = kit.MarkSquare, cmp.Or(p.Reason, word)
	case p.Status == status.Error:
		look.mark, look.color, look.factColor = kit.MarkCross, c.Danger, c.Danger
		look.subject = cmp.Or(p.Reason, look.subject)
	case p.NeedsUser:
		look.mark, look.color, look.factColor, word = kit.MarkTriangle, c.Warning, c.Warning, "needs you"
		look.subject = cmp.Or(look.subject, p.Reason)
	case p.Status == status.Working:
		look.mark, look.color = kit.MarkHalf, c.Accent
	case p.Unread && p.Finished:
		look.mark, look.color, word = kit.MarkCheck, c.Success, "done"
	case p.Unread:
		look.mark, look.color, word = kit.MarkDot, c.Accent, "rang"
	case p.Level == agents.OffBus:
		look.mark, word = kit.MarkPrompt, ""
	case p.Status == status.Starting:
		look.mark = kit.MarkDots
	case p.Status == status.Idle:
		look.mark = kit.MarkRing
	default:
		look.mark, word = kit.MarkDash, "status unknown"
	}
	if word != "" {
		look.facts = append(look.facts, word)
	}
	if p.Tool != "" && p.Status == status.Working {
		look.facts = append(look.facts, shortToolName(p.Tool))
	}
	if p.SkipsPermissions && p.Status != status.Exited {
		look.facts = append(look.facts, "skips permissions")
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
func (w *Window) panelEntry(p *panels.Panel) kit.Entry {
	look := w.lookOf(p)
	if look.subject != "" {
		look.facts = append(look.facts, look.subject)
	}
	return kit.Entry{Title: p.Label(), Detail: look.summary(), Mark: w.kit.Mark(look.mark, look.color)}
}

// counted is "1 message" or "2 messages".
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
