package ui

import "quay/ui/kit"

// buttons keeps one Button for each key that is still being drawn.
type buttons struct{ drawn, earlier map[string]*kit.Button }

func (b *buttons) get(key string) *kit.Button {
	if b.drawn == nil {
		b.drawn = map[string]*kit.Button{}
	}
	if b.drawn[key] == nil {
		if b.drawn[key] = b.earlier[key]; b.drawn[key] == nil {
			b.drawn[key] = new(kit.Button)
		}
	}
	return b.drawn[key]
}

// sweep forgets the buttons that were not asked for since the last sweep.
func (b *buttons) sweep() {
	clear(b.earlier)
	b.drawn, b.earlier = b.earlier, b.drawn
}
