package overview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
	"quay/panels/api"
)

// A group is how much an agent asks of the user, most first.
type group int

const (
	needsYou group = iota
	done
	working
	idle
)

var headings = [...]string{"NEEDS YOU", "DONE", "WORKING", "IDLE"}

// A place says where an agent comes in the list.
type place struct {
	group group
	since time.Time
}

func placeOf(p *api.Panel) place {
	switch {
	case p.NeedsUser || p.Unread && p.Status == status.Exited:
		return place{needsYou, p.Since}
	case p.Status == status.Working || p.Status == status.Starting && !p.Completed:
		return place{working, p.Since}
	case p.Unread:
		return place{done, p.Since}
	}
	return place{idle, p.Since}
}

// compare puts whoever has waited longest first, but among idle agents the one last heard from.
func (a place) compare(b place) int {
	if a.group == idle && b.group == idle {
		return b.since.Compare(a.since)
	}
	return cmp.Or(cmp.Compare(a.group, b.group), a.since.Compare(b.since))
}

// A row is an agent in the list.
type row struct {
	place
	panel   *api.Panel
	project string
}

// A choice is the agent that is shown. It keeps its place while it is chosen, or reading or answering it would move
// it from under the user and the next key would go somewhere else. Only a more urgent group takes it away.
type choice struct {
	panel string
	place place
}

// isAnswered reports whether the row is the chosen one, and only keeps its place among those that need the user.
func (r row) isAnswered() bool { return r.group == needsYou && placeOf(r.panel).group != needsYou }

// listAgents returns those that hold every word of the filter, in order.
func listAgents(snapshot *api.Snapshot, filter string, chosen *choice) (rows []row) {
	words := strings.Fields(strings.ToLower(filter))
	for _, project := range snapshot.Projects {
		for _, p := range project.Panels {
			r := row{placeOf(p), p, project.Name}
			if p.ID == chosen.panel {
				if r.group < chosen.place.group {
					chosen.place = r.place
				}
				r.place = chosen.place
			}
			if p.IsAgent() && r.matches(words) {
				rows = append(rows, r)
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.compare(b.place) })
	return rows
}

func (r row) matches(words []string) bool {
	if len(words) == 0 {
		return true
	}
	p := r.panel
	text := strings.ToLower(strings.Join([]string{p.Name, r.project, p.Host, p.KindTitle, p.Git.Branch, p.OwnTask(), p.Request, p.Reason, p.Answer, headings[r.group]}, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
