// Package counterpane is the window's side of the kind of panel in package counter.
package counterpane

import (
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/panelstest/counter"
	"quay/ui/shell"
)

// Feature gives a counter a pane in which the up arrow raises it.
func Feature(host shell.Host) shell.Feature {
	return shell.Feature{Kinds: []shell.PanelKind{{Kind: counter.Kind, NewBody: func(string) shell.PaneBody { return &body{host} }}}}
}

type body struct{ host shell.Host }

func (b *body) Layout(gtx layout.Context, p *api.Panel) {
	event.Op(gtx.Ops, b)
	for {
		e, ok := gtx.Event(key.FocusFilter{Target: b}, key.Filter{Focus: b, Name: key.NameUpArrow})
		if !ok {
			return
		}
		if pressed, isKey := e.(key.Event); isKey && pressed.State == key.Press {
			b.host.Surface(p.ID).(counter.Surface).Raise()
		}
	}
}

func (b *body) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: b}) }
func (b *body) Release()                 {}
