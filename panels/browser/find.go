package browser

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"

	"quay/panels/browser/chrome"
)

//go:embed find.js
var findScript string

// Found is the outcome of a search in the page. Index counts from 1, and is 0 with no match.
type Found struct {
	Text         string
	Index, Count int
}

type search struct {
	page *page
	text string
	step int
}

// Find marks text in every frame, whatever its case, and shows the first match. For the same text it moves on
// by step matches, wrapping around. Empty text takes the marks away. The outcome shows as State.Found.
func (p *Panel) Find(text string, step int) {
	p.withLive(func(page *page) {
		if p.searches == nil {
			p.searches = chrome.NewQueue(search.run)
		}
		page.sought = text
		p.searches.Push(search{page, text, step})
	})
}

func (s search) run() {
	p := s.page
	p.m.mu.Lock()
	last, top, overtaken := p.found, p.top, p.sought != s.text
	frames := slices.DeleteFunc(slices.Collect(maps.Values(p.contexts)), func(c scriptContext) bool { return c == top })
	p.m.mu.Unlock()
	if overtaken {
		return
	}
	slices.SortFunc(frames, func(a, b scriptContext) int {
		return cmp.Or(cmp.Compare(a.session.ID, b.session.ID), cmp.Compare(a.id, b.id))
	})
	frames = slices.Insert(frames, 0, top)

	ctx, cancel := context.WithTimeout(context.Background(), readLimit)
	defer cancel()
	found, counts := Found{Text: s.text}, make([]int, len(frames))
	for i, frame := range frames {
		counts[i], _ = evaluate[int](ctx, frame, "quayFind("+string(chrome.Encode(s.text))+")") // A frame that has gone has none.
		found.Count += counts[i]
	}
	if found.Count > 0 {
		at := 0
		if last.Text == s.text && last.Index > 0 {
			at = ((last.Index-1+s.step)%found.Count + found.Count) % found.Count
		}
		found.Index = at + 1
		for i, frame := range frames {
			if at >= 0 && at < counts[i] {
				_, _ = evaluate[int](ctx, frame, fmt.Sprintf("quayShowMatch(%d)", at))
			}
			at -= counts[i]
		}
	}
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	p.found = found
	p.changed()
}
