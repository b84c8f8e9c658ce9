package api

import "slices"

// InOrderOfAttention makes a snapshot's Attention from its panels.
func InOrderOfAttention(panels []*Panel) (ids []string) {
	waiting := Filter(panels, func(p *Panel) bool { return p.NeedsUser || p.Unread })
	slices.SortStableFunc(waiting, func(a, b *Panel) int {
		switch {
		case a.NeedsUser == b.NeedsUser:
			return a.Since.Compare(b.Since)
		case a.NeedsUser:
			return -1
		}
		return 1
	})
	for _, p := range waiting {
		ids = append(ids, p.ID)
	}
	return ids
}
