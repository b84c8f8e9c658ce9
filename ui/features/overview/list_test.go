package overview

import (
	"slices"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
)

func TestAnAnsweredAgentKeepsItsPlaceUnderAHeadingOfItsOwn(t *testing.T) {
	agent := func(id string, since int64) *api.Panel {
		return &api.Panel{ID: id, Level: agents.FullPeer, State: status.State{Status: status.Waiting}, NeedsUser: true, Since: time.Unix(since, 0)}
	}
	first, second := agent("first", 1), agent("second", 2)
	o := &overview{chosen: choice{first.ID, placeOf(first)}}
	first.Status, first.NeedsUser, first.Since = status.Working, false, time.Unix(3, 0)
	o.rows = listAgents(&api.Snapshot{Projects: []*api.Project{{Panels: []*api.Panel{second, first}}}}, "", &o.chosen)
	if got := []string{o.rows[0].panel.ID, o.heading(o.rows[0]), o.heading(o.rows[1])}; !slices.Equal(got, []string{"first", "ANSWERED", "NEEDS YOU · 1"}) {
		t.Errorf("got %q", got)
	}
}
