package remote_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"quay/memory"
	"quay/panels/api"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
)

func TestAHostsMemoryIsFilledSearchedEditedAndResumed(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	cards := j.Near.User.Memory
	line := func(kind, content string) string {
		return fmt.Sprintf(`{"type":%q,"cwd":%q,"timestamp":"2026-05-01T09:30:00Z","message":{"content":%s}}`+"\n", kind, j.Far.Project, content)
	}
	const session = "7b0c1f52-5d0e-4c57-9d36-0a41c2f0a001"
	gittest.Write(t, j.Far.Home, ".claude/projects/any/"+session+".jsonl", line("user", `"/etc/hosts breaks the rounding"`)+
		line("assistant", fmt.Sprintf(`[{"type":"tool_use","name":"Edit","input":{"file_path":%q}}]`, filepath.Join(j.Far.Project, "total.go")))+
		line("assistant", `[{"type":"text","text":"/tmp is full"}]`))
	if outside := Must(cards.Outside(j.Project))(t); outside != 1 {
		t.Fatalf("%d conversations are outside", outside)
	}
	if added := Must(cards.AddHistory(j.Project))(t); added.Turns != 1 {
		t.Fatalf("it added %+v", added)
	}
	j.Near.Wait("the revision", func() bool { return cards.Revision() > 0 && cards.Revision() == j.Far.User.Memory.Revision() })

	found := Must(cards.Browse(j.Project, memory.Query{Text: "rounding", Limit: 5}, 5))(t)
	if len(found.Hits) != 1 || found.Repo.Path != j.Project || Must(cards.RepoOf(j.Project))(t).Cards != 1 || len(Must(cards.Repos())(t)) != 1 {
		t.Fatalf("the search found %+v", found)
	}
	thread := found.Hits[0].SessionID
	if touched := Must(cards.Touching(j.Project, j.Project+"/total.go"))(t); len(touched.Hits) != 1 {
		t.Errorf("the file was touched by %+v", touched)
	}
	if turn := Must(cards.Conversation(thread))(t).Turns[0]; turn.Prompt != "/etc/hosts breaks the rounding" || turn.Answer != "/tmp is full" {
		t.Errorf("the turn is %+v", turn)
	}
	notes := memory.Notes{Title: "Rounding", Touched: "/etc/hosts"}
	Check(t, cards.Edit(thread, notes))
	history := Must(cards.History(thread))(t)
	if card := history[len(history)-1]; card.Touched != notes.Touched || cards.ContinueIn(found.Repo.Path, card) != j.Project {
		t.Errorf("the card is %+v, and goes on in %q", card, cards.ContinueIn(found.Repo.Path, card))
	}

	id := Must(cards.Resume(thread))(t)
	if p := snapshot(j).Panel(id); p == nil || p.Project != j.Project || Must(cards.Resume(thread))(t) != id {
		t.Fatalf("it was resumed in %s: %+v", id, p)
	}
	j.Far.WaitPanel(strings.TrimPrefix(id, "far:"), "to run", func(p *api.Panel) bool { return p.PID != 0 })
	Check(t, cards.Delete(thread))
	if _, err := j.Far.User.Memory.Read(thread); err == nil {
		t.Error("the host still has the card")
	}

	j.Near.Agent("local").Call("memory_capture", Args{"title": "Of this machine"})
	if j.Near.User.View.ShowProject(j.Near.Project); len(Must(cards.Latest(5))(t)) != 1 || len(Must(cards.Search(j.Project, memory.Query{Text: "machine"}))(t).Hits) != 0 {
		t.Error("the two machines' memories are mixed")
	}
}
