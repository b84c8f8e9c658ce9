package proxy

import (
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"
)

var (
	errPaste     = errors.New("Pasting is refused, because the clipboard can hold what the user copied elsewhere. Type the text with browser_type.")
	errHostFiles = errors.New("Dragging files from this computer is refused. Use browser_drop or browser_file_upload with a file inside the project.")
)

const (
	modifierShift = 8
	buttonsMiddle = 4
	keyCodeInsert = 45
	keyCodeV      = 86
)

func (c *client) checkKey(p *input.DispatchKeyEventParams) error {
	if pastes(p) {
		return errPaste
	}
	// With a native code Chrome also runs its own shortcuts: new tab, view source.
	p.NativeVirtualKeyCode = 0
	c.target.Page.NoteAgentActed()
	return nil
}

// pastes covers each way Blink maps a key to Paste: by key code, by key name and
// by an explicit editing command.
func pastes(p *input.DispatchKeyEventParams) bool {
	// Chrome keeps the code in an int and compares its low 16 bits.
	code := uint16(p.WindowsVirtualKeyCode)
	return code == keyCodeV && p.Modifiers&^modifierShift != 0 ||
		code == keyCodeInsert && p.Modifiers != 0 ||
		p.Key == "Paste" ||
		slices.ContainsFunc(p.Commands, func(command string) bool {
			return strings.Contains(strings.ToLower(command), "paste")
		})
}

func (c *client) checkMouse(p *input.DispatchMouseEventParams) error {
	// On Linux the middle button pastes the last selection.
	if p.Button == "middle" || p.Buttons&buttonsMiddle != 0 {
		return errPaste
	}
	// Unlike a drag, the mouse is not placed in CSS pixels.
	scale := c.target.Page.UnitsPerPoint()
	p.X, p.Y = p.X*scale, p.Y*scale
	c.target.Page.NoteAgentActed()
	return nil
}

func (c *client) checkDrag(p *input.DispatchDragEventParams) error {
	if p.Data == nil {
		return errors.New("A drag needs its data.")
	}
	if len(p.Data.Files) > 0 {
		return errHostFiles
	}
	// Chrome opens a link that is dropped where nothing takes it.
	p.Data.Items = slices.DeleteFunc(p.Data.Items, func(item *input.DragDataItem) bool {
		return item == nil || item.MimeType == "text/uri-list" && c.target.Page.CheckURL(item.Data) != nil
	})
	return nil
}
