package swarm

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/agents"
	"quay/agents/catalog"
)

const smallest = "[[agent]]\nname = 'a'\ncli = 'claude'\nrole = '''\nOne.\nTwo.'''\n"

func TestTheSmallestFileGetsDefaultsHoweverItsLinesEnd(t *testing.T) {
	want := Swarm{Name: "mine", Layout: Columns, Agents: []Agent{{Name: "a", CLI: "claude", Placement: Checkout, Role: "One.\nTwo."}}}
	for _, text := range []string{smallest, strings.ReplaceAll(smallest, "\n", "\r\n")} {
		if got, err := parse("mine", []byte(text)); err != nil || !cmp.Equal(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestABadFileSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "this has 0",
		"layout = 'ring'\n" + smallest:      `"ring" is not`,
		smallest + "placement = 'moon'":     "checkout or worktree",
		smallest + smallest:                 "two agents are named a",
		strings.Repeat(smallest, 13):        "this has 13",
		"[[agent]]\nname = '../x'":          "agent 1: the name",
		"[[agent]]\nname = 'a'\ncli = 'pi'": "needs a role",
	} {
		if _, err := parse("mine", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzWhatIsReadIsWrittenBackTheSame(f *testing.F) {
	f.Add([]byte(smallest))
	for _, s := range Shipped() {
		text, _ := s.Format()
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := parse("mine", text)
		if err != nil {
			return
		}
		written, err := s.Format()
		if again, _ := parse("mine", written); err != nil || !cmp.Equal(s, again) {
			t.Errorf("%v\n%s", err, cmp.Diff(s, again))
		}
	})
}

func TestEachPromptNamesTheRoleGoalTeammatesAndTools(t *testing.T) {
	for _, s := range Shipped() {
		var team []Member
		for _, a := range s.Agents {
			cli, err := catalog.BuiltIn().Lookup(a.CLI)
			if err != nil {
				t.Fatal(err)
			}
			team = append(team, Member{Agent: a, Panel: a.Name + "-2", Runs: cli, Dir: "/in/" + a.Name})
		}
		for i, me := range team {
			prompt, mate := Prompt("/clear the cache", team, i), team[(i+1)%len(team)]
			for _, want := range []string{"Goal: /clear the cache\n", me.Role, "address it as " + mate.Panel, mate.Dir, "call quay_send_message"} {
				if !strings.Contains(prompt, want) {
					t.Errorf("the prompt of %s in %s lacks %q", me.Name, s.Name, want)
				}
			}
		}
		team[0].Runs.Level = agents.Listener
		if strings.Contains(Prompt("g", team, 0), "call quay_send_message") || !strings.Contains(Prompt("g", team, 1), "cannot reply") {
			t.Error("a listener is passed off as a full peer")
		}
	}
}
