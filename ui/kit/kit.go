// Package kit is the set of controls that Quay's views are built from.
//
// A control's state is a plain struct with a useful zero value, kept by its view. A method of Kit
// turns that state into a layout.Widget for one frame. Everything but the text inside a Field is
// drawn as rectangles and cached images, because Gio redraws vector paths in every frame.
// Nothing here is safe for use outside the frame loop's goroutine.
package kit

import (
	"gioui.org/layout"

	"quay/assets"
	"quay/ui/fonts"
	"quay/ui/relay"
)

// Kit draws controls in one theme. Its colours are at hand as k.Text, k.Accent and so on.
type Kit struct {
	assets.UIColors
	Theme *assets.Theme
	Fonts *fonts.Set
	// Selection is nil where the desktop has no primary selection.
	Selection PrimarySelection

	sprites spriteCache
	tip     tooltip
	toasts  []*toast
	drag    drag

	// submitted carries Enter from a one-line Field to the Modal around it.
	submitted bool
	// enterBreaksLine tells that Modal that a Field of several lines has the keyboard.
	enterBreaksLine bool
	// modal is the one that has the keyboard, and modalDrawn is set once this layout has drawn it.
	modal      *Modal
	modalDrawn bool
}

// PrimarySelection is the text that was last selected in any program, which a middle click pastes.
type PrimarySelection interface {
	Set(text string)
	// Read asks for the text. The function that it returns blocks until that has come.
	Read() func() (string, error)
}

// New returns a Kit that draws with theme and set.
func New(theme *assets.Theme, set *fonts.Set) *Kit {
	k := &Kit{Fonts: set}
	k.SetTheme(theme)
	return k
}

// SetTheme changes the colours of all that is drawn from now on.
func (k *Kit) SetTheme(theme *assets.Theme) {
	k.Theme, k.UIColors = theme, theme.UI
}

// Overlay draws the toasts and the tooltip. The window calls it last in each layout, over its whole area.
// The toasts stay below toastsBelow, in pixels from the top.
func (k *Kit) Overlay(gtx layout.Context, toastsBelow int, hand relay.Hand) {
	if !k.modalDrawn {
		k.modal = nil
	}
	k.modalDrawn = false
	k.layoutToasts(gtx, toastsBelow)
	k.layoutTooltip(gtx, hand)
}
