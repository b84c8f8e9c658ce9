package remote_test

import (
	"testing"

	"quay/panels/api"
	. "quay/panels/panelstest"
)

func TestAHostsResultIsUnreadUnderAViewUntilTheViewShowsIt(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	agent, view := j.Far.Agent("builder"), j.Near.User.View
	id := seen(j, "far:"+agent.ID, "the agent", func(*api.Panel) bool { return true }).ID
	view.SetWindowOpen(true)
	view.SetCover(api.Cover{On: true})
	view.Focus(id)
	view.SetInFront(true)
	j.Far.Wait("the visit", j.Far.Core.Shared().View.InFront)
	agent.Begin("build it")
	agent.Answer("Built.")
	seen(j, id, "the mark", func(p *api.Panel) bool { return p.Unread })
	view.SetCover(api.Cover{On: true, Showing: id})
	j.Far.WaitPanel(agent.ID, "to be read", func(p *api.Panel) bool { return !p.Unread })
}
