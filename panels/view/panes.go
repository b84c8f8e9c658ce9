package view

import (
	"slices"

	"quay/panels/layout"
)

// crowded is the number of panes beside which a group has no room.
const crowded = 3

// show gives a panel the keyboard and a pane: its own among those that were set aside, or else the focused one.
func (p *project) show(id string) {
	if at := slices.IndexFunc(p.Aside, func(n *layout.Node) bool { return n.Shows(id) }); at >= 0 {
		p.Layout, p.Aside, p.Zoomed = p.Aside[at], append(slices.Concat(p.Aside[:at], p.Aside[at+1:]), p.Layout), false
	} else if !p.Layout.Shows(id) {
		if p.displaced == nil {
			p.displaced = map[string]string{}
		}
		p.Layout, p.displaced[id] = p.Layout.Replace(p.Focused, id), p.Focused
	}
	if id != p.Focused {
		p.focusedBefore = append(without(p.focusedBefore, p.Focused), p.Focused)
	}
	p.Focused = id
}

func without(ids []string, gone string) []string {
	return slices.DeleteFunc(ids, func(id string) bool { return id == gone })
}

// takeFromAside makes a new list, as copies of the view share the old one.
func (p *project) takeFromAside(id string) {
	var kept []*layout.Node
	for _, n := range p.Aside {
		if n = n.Remove(id); n != nil {
			kept = append(kept, n)
		}
	}
	p.Aside = kept
}

func (p *project) hasPlace(id string) bool {
	return p.Layout.Shows(id) || slices.ContainsFunc(p.Aside, func(n *layout.Node) bool { return n.Shows(id) })
}

// remove gives a panel's pane, and the keyboard, back to whoever had them before it. Otherwise its neighbours
// grow. The last pane gives way to the panes that were last set aside, or else to a hidden panel.
func (p *project) remove(id string) {
	position, former := slices.Index(p.Layout.Panels(), id), p.displaced[id]
	p.panels, p.focusedBefore = without(p.panels, id), without(p.focusedBefore, id)
	p.takeFromAside(id)
	delete(p.displaced, id)
	for taker, taken := range p.displaced {
		if taken == id {
			p.displaced[taker] = former
		}
	}
	if slices.Contains(p.panels, former) && !p.hasPlace(former) {
		p.Layout = p.Layout.Replace(id, former)
	}
	switch p.Layout = p.Layout.Remove(id); {
	case p.Layout != nil:
	case len(p.Aside) > 0:
		last := len(p.Aside) - 1
		p.Layout, p.Aside = p.Aside[last], slices.Clip(p.Aside[:last])
	case len(p.panels) > 0:
		p.Layout = &layout.Node{Panel: p.panels[len(p.panels)-1]}
	}
	if p.Focused == id {
		p.refocus(position - 1)
	}
}

// refocus gives the keyboard to the shown panel that last had it, or else to the pane at that position.
func (p *project) refocus(position int) {
	p.Focused, p.Zoomed = "", false
	if shown := p.Layout.Panels(); len(shown) > 0 {
		p.Focused = shown[max(0, position)]
	}
	for _, id := range p.focusedBefore {
		if p.Layout.Shows(id) {
			p.Focused = id
		}
	}
}

// SwapPanes implements api.View.
func (v *View) SwapPanes(id, other string) {
	v.inShownProject(func(p *project) { p.Layout, p.Zoomed = p.Layout.Swap(id, other), false })
}

// MovePane implements api.View.
func (v *View) MovePane(id, target string, side layout.Direction) {
	v.inShownProject(func(p *project) { p.Layout, p.Zoomed = p.Layout.Move(id, target, side), false })
}

// ShowGroup shows a group of a project's panels, as arrange lays out those that are still open. The user's own
// panes are never lost to it. With the focus they are set aside whole, and come back when one of them is
// shown. Without it they stay, beside the group if there is room, and otherwise the group is set aside.
func (v *View) ShowGroup(ids []string, arrange func(ids []string) *layout.Node, focus bool) {
	v.update(func() {
		ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return v.projectOf(id) == nil })
		if len(ids) == 0 {
			return
		}
		p, group := v.projectOf(ids[0]), arrange(ids)
		own := p.Layout
		for _, id := range ids {
			own = own.Remove(id)
			p.takeFromAside(id)
		}
		switch {
		case own == nil:
			p.Layout = group
		case focus:
			p.Layout, p.Aside = group, append(p.Aside, own)
		case len(own.Panels()) < crowded || slices.Contains(ids, p.Focused):
			p.Layout = &layout.Node{Ratio: 1.0 / 3, First: own, Second: group}
		default:
			p.Layout, p.Aside = own, append(p.Aside, group)
		}
		if focus {
			p.Zoomed = false
			v.focus(p, ids[0])
		}
	})
}

// Announce is for a panel that an agent has put something in. If the user cannot see it, it is marked as
// unread, and Announce reports false.
func (v *View) Announce(id string) (onScreen bool) {
	if onScreen = slices.Contains(v.OnScreen(), id); !onScreen {
		v.SetUnread(id, true)
	}
	return onScreen
}
