package memory

import (
	"fmt"
	"strings"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/memory"
	"quay/ui/kit"
	"quay/ui/shell"
)

// cardPane shows one version of a thread's card.
type cardPane struct {
	w       shell.Host
	history shell.Fetched[threadKey, []memory.Card]
	// ready is set while history is that of the selected thread.
	ready bool
	// back counts the versions between the one shown and the current one.
	back   int
	shown  memory.Card
	lines  []cardLine
	scroll kit.Scroll
	talk   talkPane

	continueButton, editButton, copyButton, deleteButton, older, newer kit.Button
}

type threadKey struct {
	sessionID string
	revision  int64
}

// cardLine is a field's heading or one of its lines. Only those in view are laid out, so a card can be long.
type cardLine struct {
	field, text string
	heading     bool
	// turn is set in a conversation, and mask where the line has matches.
	turn int
	mask string
}

func (c *cardPane) update(gtx layout.Context, hit memory.Hit) {
	cards, sessionID := c.w.User().Memory, hit.SessionID
	if c.ready = false; sessionID == "" {
		return
	}
	c.talk.update(gtx, hit)
	c.history.Fresh(c.w, threadKey{sessionID, cards.Revision()}, func(key threadKey) ([]memory.Card, error) { return cards.History(key.sessionID) })
	versions := c.history.Value
	if len(versions) == 0 {
		return
	}
	c.ready = c.history.Key.sessionID == sessionID
	if c.shown.SessionID != c.history.Key.sessionID {
		c.back = 0
		c.scroll.ScrollTo(0)
	}
	switch {
	case c.older.Clicked(gtx):
		c.step(1)
	case c.newer.Clicked(gtx):
		c.step(-1)
	case c.editButton.Clicked(gtx):
		c.edit()
	case c.copyButton.Clicked(gtx):
		c.copy(gtx)
	case c.deleteButton.Clicked(gtx):
		c.delete()
	}
	c.step(0)
	if card := versions[len(versions)-1-c.back]; card != c.shown {
		c.shown, c.lines = card, linesOf(card)
	}
}

func (c *cardPane) step(back int) { c.back = max(0, min(c.back+back, len(c.history.Value)-1)) }

func linesOf(card memory.Card) (lines []cardLine) {
	for _, field := range card.Fields()[1:] {
		lines = appendField(lines, cardLine{field: field.Label}, *field.Text)
	}
	return lines
}

// appendField adds the heading and the lines of a text, each a copy of like. An empty text has neither.
func appendField(lines []cardLine, like cardLine, text string) []cardLine {
	// A label cuts what is longer.
	const maxRunes = 2000
	if text == "" {
		return lines
	}
	heading := like
	heading.text, heading.heading = strings.ToUpper(like.field), true
	lines = append(lines, heading)
	for line := range strings.SplitSeq(text, "\n") {
		runes := []rune(line)
		for ; len(runes) > maxRunes; runes = runes[maxRunes:] {
			like.text = string(runes[:maxRunes])
			lines = append(lines, like)
		}
		like.text = string(runes)
		lines = append(lines, like)
	}
	return lines
}

func (c *cardPane) layout(gtx layout.Context) layout.Dimensions {
	k := c.w.Kit()
	if len(c.history.Value) == 0 {
		return kit.Pad(24, 16, kit.Column(0, k.Problem(c.history.Err)))(gtx)
	}
	byline := c.shown.Byline(gtx.Now)
	head := kit.Column(10,
		kit.Column(3,
			k.Label(c.shown.Title).Title().Lines(3).Layout,
			k.Label(strings.ToUpper(byline[:1])+byline[1:]+" · "+c.shown.SessionID).Small().Muted().Layout),
		kit.BesideOrAbove(kit.Row(6,
			kit.Fit(k.Tip(&c.continueButton, "Start an agent with this card", "Enter", k.Primary(&c.continueButton, "Continue", k.Accent))),
			kit.Fit(k.Tip(&c.editButton, "Edit this card", "F2", k.Button(&c.editButton, "Edit"))),
			kit.Fit(k.IconButton(&c.copyButton, icons.ContentContentCopy, "Copy this card", kit.ShortcutWith("Shift+C"))),
			kit.Fit(k.IconButton(&c.deleteButton, icons.ActionDelete, "Delete this card and its history", kit.ShortcutWith("D"))),
		), c.stepper()),
		kit.If(c.talk.exists(), c.talk.controls()),
	)
	scroll, lines := c.body()
	return kit.Stack(0,
		kit.Fit(kit.Pad(24, 14, head)), kit.Fit(kit.Rule(k.Border)),
		kit.Grow(k.Scroll(scroll, len(lines), func(i int) layout.Widget { return c.line(lines[i], i == len(lines)-1) })))(gtx)
}

// body is the card's fields, or else the conversation.
func (c *cardPane) body() (*kit.Scroll, []cardLine) {
	if c.talk.shown && c.talk.exists() {
		return &c.talk.scroll, c.talk.fetched.Value.lines
	}
	return &c.scroll, c.lines
}

func (c *cardPane) stepper() layout.Widget {
	k, count := c.w.Kit(), len(c.history.Value)
	if count < 2 {
		return kit.Nothing
	}
	label := k.Label(fmt.Sprintf("Version %d of %d", count-c.back, count)).Small().Muted()
	if c.back > 0 {
		label = label.In(k.Warning)
	}
	return kit.Row(4,
		kit.Fit(k.IconButton(&c.older, icons.NavigationChevronLeft, "Older version", kit.ShortcutWith("["))),
		kit.Fit(label.Layout),
		kit.Fit(k.IconButton(&c.newer, icons.NavigationChevronRight, "Newer version", kit.ShortcutWith("]"))))
}

func (c *cardPane) line(line cardLine, last bool) layout.Widget {
	k := c.w.Kit()
	label, inset := k.Label(line.text).Lit(line.mask).Wrap(), layout.Inset{Left: 24, Right: 24, Bottom: 4}
	switch {
	case line.heading && line.field == "Next":
		label, inset.Top = label.Heading().In(k.Accent), 16
	case line.heading:
		label, inset.Top = label.Heading(), 16
	case line.field == "Touched":
		label = label.Small().Mono()
	case line.field == "Keywords":
		label = label.Muted()
	}
	if last {
		inset.Bottom = 20
	}
	// Longer lines are hard to read.
	return kit.Align(layout.W, kit.Inset(inset, kit.Width(720, label.Layout)))
}

func (c *cardPane) copy(gtx layout.Context) {
	kit.CopyText(gtx, c.shown.Text(gtx.Now))
	c.w.Kit().Toast("Copied the card.")
}

func (c *cardPane) delete() {
	card, loss := c.shown, "No agent will find it again."
	if older := len(c.history.Value) - 1; older > 0 {
		loss = "Its history goes with it, and no agent will find it again."
	}
	if c.talk.exists() {
		loss = "Its history and its conversation go with it, and no agent will find them again."
	}
	shell.Confirm(c.w, "Delete this card?", "“"+card.Title+"” cannot be brought back. "+loss, "Delete", func() {
		c.w.Do("Deleting the card", func() error { return c.w.User().Memory.Delete(card.SessionID) })
	})
}
