package shell

import (
	"cmp"
	"fmt"
	"image/color"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gioui.org/layout"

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
	// State is what the mark means: "working", "needs you". It is empty for a panel that has nothing to report.
	State string
	// Now is what matters at present: the question, the error, the tool in use or the answer. It may have several lines.
	Now      string
	NowColor color.NRGBA
	// Since, if set, is when that state began.
	Since time.Time
	// Facts are the row's last line, most important first: the kind, the branch, the lines changed.
	Facts []Fact
	// Link, if it has a text, gets a line of its own in the rail.
	Link PanelLink
	// Subject is what the panel is about: an agent's task, or a program's title.
	Subject string
	// Edge, if set, colours the pane's frame whether or not it has the keyboard.
	Edge color.NRGBA
}

// A PanelLink is a line of a panel's row that goes to the panel and runs a command.
type PanelLink struct{ Text, Tip, Command string }

func statusLook(p *api.Panel, c assets.UIColors) PanelLook {
	look := PanelLook{Color: c.Muted, NowColor: c.Text, State: string(p.Status), Since: p.Since, Subject: cmp.Or(OwnWords(p.OwnTask()), p.Title)}
	look.Facts = append(make([]Fact, 0, 4), Fact{Text: p.KindTitle})
	if p.Kind == agents.CustomCommand {
		look.Facts[0].Text = "Command"
	}
	switch {
	case p.Status == status.Exited:
		look.Mark, look.Now, look.NowColor = kit.MarkSquare, capitalised(cmp.Or(p.Reason, "exited")), c.Muted
		if p.Unread {
			look.Mark, look.Color, look.NowColor = kit.MarkCross, c.Danger, c.Danger
		}
	case p.Status == status.Error:
		look.Mark, look.Color, look.Now, look.NowColor = kit.MarkCross, c.Danger, cmp.Or(p.Reason, "Its turn failed"), c.Danger
	case p.NeedsUser:
		look.Mark, look.Color, look.State = kit.MarkTriangle, c.Warning, "needs you"
		look.Now, look.NowColor = capitalised(cmp.Or(p.Why(), "needs you")), c.Warning
	case p.Status == status.Working:
		look.Mark, look.Color, look.Now = kit.MarkHalf, c.Accent, cmp.Or(p.Doing, p.Running, OwnWords(p.OwnTask()), "Working")
	case p.Unread && p.Completed:
		look.Mark, look.Color, look.State, look.Now = kit.MarkCheck, c.Success, "done", cmp.Or(answerExcerpt(p), "Done")
	case !p.IsAgent() && p.TypedAgent == "":
		programLook(p, c, &look)
	case p.Unread:
		look.Mark, look.Color, look.State, look.Now = kit.MarkDot, c.Accent, "rang", "Rang the bell"
	default:
		restingLook(p, c, &look)
	}
	if p.SkipsPermissions && p.Status != status.Exited {
		look.Facts = append(look.Facts, Fact{Text: "skips permissions"})
	}
	return look
}

// OwnWords is a task without the prefix that the user's own follow-up or reply was typed with.
func OwnWords(task string) string {
	if prefix, words, found := strings.Cut(task, "] "); found && strings.HasPrefix(prefix, "[from "+bus.User.Name+" #") {
		return words
	}
	return task
}

// programLook is for a running panel that is no agent's.
func programLook(p *api.Panel, c assets.UIColors, look *PanelLook) {
	look.Mark, look.State, look.Now = kit.MarkPrompt, "", p.Running
	switch failure := p.Failure; {
	case failure.Code != 0:
		look.State, look.Now, look.NowColor = "failed", strings.TrimSuffix(fmt.Sprintf("Failed (%d): %s", failure.Code, failure.Command), ": "), c.Muted
		if p.Unread {
			look.Mark, look.Color, look.NowColor = kit.MarkCross, c.Danger, c.Danger
		}
	case p.Unread:
		look.Mark, look.Color, look.State = kit.MarkDot, c.Accent, "rang"
	case p.Dormant:
		look.Mark, look.State = kit.MarkDots, "resumes when shown"
	}
	if look.Now == "" {
		look.Since = time.Time{}
	}
}

// restingLook is for an agent that has nothing new.
func restingLook(p *api.Panel, c assets.UIColors, look *PanelLook) {
	switch {
	case p.Dormant:
		look.Mark, look.State = kit.MarkDots, "resumes when shown"
	case p.Status == status.Starting:
		look.Mark = kit.MarkDots
	case p.Status == status.Idle:
		look.Mark = kit.MarkRing
	default:
		look.Mark, look.State = kit.MarkDash, "status unknown"
	}
	look.Now, look.NowColor = cmp.Or(answerExcerpt(p), OwnWords(p.OwnTask()), capitalised(look.State)), c.Muted
}

// answerExcerpt is the start of the latest answer, without blank lines or the commonest marks of Markdown.
func answerExcerpt(p *api.Panel) string {
	const enough = 4
	var lines []string
	for line := range strings.Lines(kit.Excerpt(p.LatestAnswer())) {
		if line = strings.TrimSpace(emphasis.Replace(strings.TrimLeft(line, "#"))); line != "" && len(lines) < enough {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

var emphasis = strings.NewReplacer("**", "", "`", "")

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// NowLine draws what matters about a panel at present on at most so many lines, and says if it has gone quiet.
func NowLine(k *kit.Kit, p *api.Panel, look PanelLook, lines int) layout.Widget {
	label := func(text string) kit.Label {
		if lines == 1 {
			return k.Label(text).Small()
		}
		return k.Label(text)
	}
	if p.QuietSince.IsZero() && lines > 1 {
		return label(strings.ReplaceAll(look.Now, "\n", " ")).In(look.NowColor).Lines(lines).Layout
	}
	first, _, _ := strings.Cut(look.Now, "\n")
	text := label(first).In(look.NowColor).Layout
	if p.QuietSince.IsZero() {
		return text
	}
	return func(gtx layout.Context) layout.Dimensions {
		return kit.WithTail(4, text, label("· quiet "+Age(gtx, p.QuietSince)).Muted().Layout)(gtx)
	}
}

// panelEntry is a panel as a row of a menu.
func panelEntry(w Host, p *api.Panel) kit.Entry {
	look := w.Look(p)
	detail := JoinFacts(append(look.Facts, Fact{Text: look.State}, Fact{Text: look.Subject}))
	return kit.Entry{Title: p.Label, Detail: detail, Mark: w.Kit().Mark(look.Mark, look.Color)}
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
