package browser

import (
	"math"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"quay/panels/browser/chrome"
)

// gestureLife is how long after a click or key the page's next move still counts
// as the user's. Chrome allows pages the same.
const gestureLife = 5 * time.Second

// Modifiers are the held keys, with the protocol's values.
type Modifiers int

// The modifier keys.
const (
	Alt Modifiers = 1 << iota
	Ctrl
	Meta
	Shift
)

// Buttons are mouse buttons, with the protocol's values.
type Buttons int

// The mouse buttons.
const (
	Left Buttons = 1 << iota
	Right
	Middle
)

// Pointer is the user's mouse at a place in the picture, in its pixels.
type Pointer struct {
	X, Y      float64
	Held      Buttons
	Modifiers Modifiers
}

// Key is a key that types nothing: a named one ("ArrowLeft", "F5"), or a
// character held with Ctrl, Alt or Meta.
type Key struct {
	Name      string // as KeyboardEvent.key
	Modifiers Modifiers
	Released  bool
	// Command is the editing command it stands for where Chrome's own table has
	// none, as on macOS.
	Command string
}

func (p *page) noteUserActed() { p.userActedAt.Store(new(time.Now())) }

func (p *page) userJustActed() bool { return p.sinceUserActed() < gestureLife }

func (p *page) sinceUserActed() time.Duration {
	if at := p.userActedAt.Load(); at != nil {
		return time.Since(*at)
	}
	return math.MaxInt64
}

func (b Buttons) name() input.MouseButton {
	switch {
	case b&Left != 0:
		return "left"
	case b&Right != 0:
		return "right"
	case b&Middle != 0:
		return "middle"
	}
	return "none"
}

func (p *Panel) mouse(at Pointer, event input.DispatchMouseEventParams) {
	event.Buttons, event.Modifiers = int64(at.Held), int64(at.Modifiers)
	p.withLive(func(page *page) {
		event.X, event.Y = page.display.inUnits(at.X), page.display.inUnits(at.Y)
		if event.ClickCount > 0 {
			page.noteUserActed()
			page.clickedAt, page.touched = at, true
			if at.Modifiers != 0 || event.Button == Middle.name() {
				page.tabAskedAt = time.Now()
			}
		}
		chrome.Post(page.session, input.DispatchMouseEvent, event)
	})
}

// Move moves the mouse.
func (p *Panel) Move(at Pointer) {
	p.mouse(at, input.DispatchMouseEventParams{Type: "mouseMoved", Button: at.Held.name()})
}

// Leave takes the mouse off the page.
func (p *Panel) Leave() {
	p.Move(Pointer{X: -1, Y: -1})
	p.with(func(page *page) {
		if page.link != "" || page.tooltip != "" {
			page.link, page.tooltip = "", ""
			page.changed()
		}
	})
}

// Press presses a button; clicks is 2 for the second press of a double click.
func (p *Panel) Press(at Pointer, button Buttons, clicks int) {
	p.mouse(at, input.DispatchMouseEventParams{Type: "mousePressed", Button: button.name(), ClickCount: int64(clicks)})
}

// Release lets a button go.
func (p *Panel) Release(at Pointer, button Buttons, clicks int) {
	p.mouse(at, input.DispatchMouseEventParams{Type: "mouseReleased", Button: button.name(), ClickCount: int64(clicks)})
}

// Scroll turns the wheel by a distance in the picture's pixels.
func (p *Panel) Scroll(at Pointer, x, y float64) {
	p.withLive(func(page *page) {
		scale := page.display.applied.scale
		chrome.Post(page.session, turnWheel, wheel{"mouseWheel", page.display.inUnits(at.X), page.display.inUnits(at.Y), x / scale, y / scale, at.Modifiers})
	})
}

// turnWheel has parameters of its own because cdproto's leave out a distance of
// zero, and Chrome wants both.
var turnWheel = cdp.Command[wheel, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

type wheel struct {
	Type      string    `json:"type"`
	X         float64   `json:"x"`
	Y         float64   `json:"y"`
	DeltaX    float64   `json:"deltaX"`
	DeltaY    float64   `json:"deltaY"`
	Modifiers Modifiers `json:"modifiers"`
}

func (p *Panel) typing(send func(*chrome.Session)) {
	p.withLive(func(page *page) {
		page.noteUserActed()
		page.touched = true
		page.keyOrder.next(func() { send(page.session) })
	})
}

// Key presses or releases a key.
func (p *Panel) Key(key Key) {
	event := keyEvent(key.Name)
	event.Type, event.Modifiers = "rawKeyDown", int64(key.Modifiers)
	switch {
	case key.Released:
		event.Type = "keyUp"
	case key.Command != "":
		event.Commands = []string{key.Command}
	case key.Name == "Enter":
		event.Type, event.Text = "keyDown", "\r"
		if key.Modifiers != 0 {
			p.with(func(page *page) { page.tabAskedAt = time.Now() })
		}
	}
	p.typing(func(s *chrome.Session) { chrome.Post(s, input.DispatchKeyEvent, event) })
}

// Type enters text. One character goes as a key, so that the page's shortcuts see it.
func (p *Panel) Type(text string) {
	if utf8.RuneCountInString(text) != 1 {
		p.Commit(text)
		return
	}
	down := keyEvent(text)
	up := down
	down.Type, down.Text, up.Type = "keyDown", text, "keyUp"
	p.typing(func(s *chrome.Session) {
		chrome.Post(s, input.DispatchKeyEvent, down)
		chrome.Post(s, input.DispatchKeyEvent, up)
	})
}

// Compose shows an input method's unfinished text; "" withdraws it.
func (p *Panel) Compose(text string) {
	end := int64(len(utf16.Encode([]rune(text))))
	p.typing(func(s *chrome.Session) {
		chrome.Post(s, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text, SelectionStart: end, SelectionEnd: end})
	})
}

// Commit inserts text, in place of any unfinished text.
func (p *Panel) Commit(text string) {
	p.typing(func(s *chrome.Session) { chrome.Post(s, input.InsertText, input.InsertTextParams{Text: text}) })
}

// keyEvent fills in the codes that a US keyboard gives a key. It sets no native
// code, which keeps Chrome's own shortcuts out of it.
func keyEvent(name string) input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{Key: name}
	first, size := utf8.DecodeRuneInString(name)
	key := kb.Keys[first]
	if size != len(name) {
		key = nil
		for _, named := range kb.Keys {
			if named.Key == name && !strings.HasPrefix(named.Code, "Numpad") {
				key = named
			}
		}
	}
	if key != nil && key.Key == name {
		event.Code, event.WindowsVirtualKeyCode = key.Code, key.Windows
		if key.Shift {
			event.Modifiers = int64(Shift)
		}
	}
	return event
}
