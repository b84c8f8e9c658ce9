package kit

// Buttons keeps one Button for each key that is still being drawn.
type Buttons struct{ drawn, earlier map[string]*Button }

func (b *Buttons) Get(key string) *Button {
	if b.drawn == nil {
		b.drawn = map[string]*Button{}
	}
	if b.drawn[key] == nil {
		if b.drawn[key] = b.earlier[key]; b.drawn[key] == nil {
			b.drawn[key] = new(Button)
		}
	}
	return b.drawn[key]
}

// Sweep forgets the buttons that were not asked for since the last sweep.
func (b *Buttons) Sweep() {
	clear(b.earlier)
	b.drawn, b.earlier = b.earlier, b.drawn
}
