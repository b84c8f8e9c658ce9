package bridge_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/panels/api"
	. "quay/panels/panelstest"
)

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

// signatures lists a server's tools with their arguments, the required ones starred.
func signatures(t *testing.T, agent *Agent, server string) map[string]string {
	session, err := agent.Peer().Session(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	tools := map[string]string{}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		var schema struct {
			Properties map[string]json.RawMessage
			Required   []string
		}
		text, _ := json.Marshal(tool.InputSchema)
		json.Unmarshal(text, &schema)
		names := slices.Sorted(maps.Keys(schema.Properties))
		for i, name := range names {
			if slices.Contains(schema.Required, name) {
				names[i] += "*"
			}
		}
		tools[tool.Name] = strings.Join(names, " ")
	}
	return tools
}

// Scripts and agents rely on these names.
func TestTheToolsHaveTheirDocumentedNamesAndArguments(t *testing.T) {
	t.Parallel()
	agent := Open(t).Agent("builder")
	if diff := cmp.Diff(map[string]string{
		"panel_list": "", "panel_open_browser": "purpose* url*", "panel_open_shell": "command", "panel_open_agent": "agent brief* placement*",
		"next_add": "content title*", "memory_capture": "decisions gotchas keywords next nothing objective status title* touched",
		"memory_search": "limit other_wordings query* repo", "memory_read": "max_bytes offset session_id* turn",
	}, signatures(t, agent, PanelsServer)); diff != "" {
		t.Error(diff)
	}
	bus := signatures(t, agent, BusServer)
	for _, name := range []string{"machina_submit_work_order", "machina_get_work_order", "machina_submit_deliverable"} {
		if bus[name] == "" {
			t.Errorf("there is no %s", name)
		}
		delete(bus, name)
	}
	if diff := cmp.Diff(map[string]string{
		"quay_list_agents": "", "quay_send_message": "message* target_terminal_id* wait_for_reply", "quay_broadcast": "text*", "quay_get_agent_status": "terminal_id*",
	}, bus); diff != "" {
		t.Error(diff)
	}
	if browser := signatures(t, agent, BrowserServer); len(browser) != 23 || !strings.Contains(browser["browser_click"], "target*") {
		t.Errorf("the browser's tools are %v", browser)
	}
}

func TestBadCallsGetASentenceAndOpenNothing(t *testing.T) {
	t.Parallel()
	w := Open(t)
	agent := w.Agent("builder")
	for _, c := range []struct {
		tool string
		args Args
		want string
	}{
		{"panel_close", Args{"id": agent.ID}, "The user closes their own panels — ask them to close it rather than closing it for them."},
		{"panel_open_shell", Args{"command": "touch ran\n"}, "one line"},
		{"panel_open_shell", Args{"command": "touch ran\r"}, "one line"},
		{"panel_open_shell", Args{"command": "touch ran\x0f"}, "U+000F"},
		{"panel_open_shell", Args{"command": "a\x1b[201~"}, "U+001B"},
		{"panel_open_shell", Args{"command": "ls \u202egpj.sh"}, "U+202E"},
		{"panel_open_shell", Args{"command": strings.Repeat("x", 4001)}, "limit is 4000"},
		{"panel_open_shell", Args{"command": "ls", "run": "true"}, `no argument "run"`},
		{"panel_open_shell", Args{"command": 1}, "must be a string"},
		{"panel_open_agent", Args{"brief": "x"}, `"placement" is required`},
		{"panel_open_agent", Args{"brief": "x", "placement": "here"}, `"worktree" or "checkout"`},
		{"panel_open_agent", Args{"brief": " ", "placement": "checkout"}, "brief is empty"},
		{"panel_open_agent", Args{"brief": "x\U000E0041", "placement": "checkout"}, "could not see"},
		{"panel_open_agent", Args{"brief": "x", "placement": "checkout", "agent": "command"}, "not a kind of agent"},
		{"panel_open_agent", Args{"brief": "x", "placement": "checkout", "skip_permissions": "true"}, "no argument"},
		{"panel_open_agent", Args{"brief": " /add-dir /", "placement": "checkout"}, "take for a command"},
		{"next_add", Args{"title": "!touch ran"}, "take for a command"},
		{"next_add", Args{"title": "a\nb"}, "one line"},
		{"next_add", Args{"title": "a", "content": strings.Repeat("x", 100_001)}, "limit is 100000"},
	} {
		agent.Refused(c.tool, c.args, c.want)
	}
	if panels := w.Snapshot().AllPanels(); len(panels) != 1 {
		t.Errorf("the panels are %v", panels)
	}
}

// TestNoToolTakesACredentialOrRunsAnything pins every argument, so that a new
// one is weighed against what the tools must never do.
func TestNoToolTakesACredentialOrRunsAnything(t *testing.T) {
	t.Parallel()
	session, err := Open(t).Agent("builder").Peer().Session(t.Context(), PanelsServer)
	if err != nil {
		t.Fatal(err)
	}
	if got := session.InitializeResult().Instructions; !strings.Contains(got, "never sign in as the user and never run a command") ||
		!strings.Contains(got, "The user closes their own panels") {
		t.Errorf("the instructions are %q", got)
	}
	want := map[string]string{
		"panel_list": "", "panel_open_shell": "command", "panel_open_agent": "agent brief placement", "next_add": "content title",
		"panel_open_browser": "purpose url",
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		var schema struct{ Properties map[string]json.RawMessage }
		text, _ := json.Marshal(tool.InputSchema)
		json.Unmarshal(text, &schema)
		var names []string
		for name := range schema.Properties {
			names = append(names, name)
		}
		slices.Sort(names)
		if arguments, known := want[tool.Name]; !strings.HasPrefix(tool.Name, "memory_") && (!known || arguments != strings.Join(names, " ")) {
			t.Errorf("%s takes %v", tool.Name, names)
		}
	}
}

func TestPanelListShowsOnlyTheCallersProject(t *testing.T) {
	t.Parallel()
	w := OpenWith(t, Options{PlainFolder: true})
	agent := w.Agent("builder")
	w.Start(api.Spec{Kind: "shell", Name: "elsewhere", Dir: w.OpenProject()})
	agent.Call("panel_open_shell", Args{"command": "npm run dev"})
	shell := w.Panel("npm run dev")
	want := fmt.Sprintf(`[{"id":%q,"kind":"claude","title":"builder","url":"","driver":"","you":true},`+
		`{"id":%q,"kind":"shell","title":"npm run dev","url":"","driver":""}]`, agent.ID, shell.ID)
	if got := agent.Call("panel_list", Args{}); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnAgentCannotFloodTheUser(t *testing.T) {
	t.Parallel()
	w := Open(t)
	agent, accepted := w.Agent("builder"), make(chan bool)
	for range 20 {
		go func() {
			result, err := agent.Peer().Call(t.Context(), "panel_open_shell", Args{})
			accepted <- err == nil && !result.IsError
		}()
	}
	shells := 0
	for range 20 {
		if <-accepted {
			shells++
		}
	}
	if panels := w.Snapshot().AllPanels(); shells != 5 || len(panels) != 6 {
		t.Errorf("%d calls were accepted, and the panels are %v", shells, panels)
	}
	var last Result
	for i := 0; i < 12 && !last.IsError; i++ {
		last = Must(agent.Peer().Call(t.Context(), "next_add", Args{"title": fmt.Sprint("item ", i)}))(t)
	}
	if !strings.Contains(last.Text, "too many things") {
		t.Errorf("the last answer was %+v", last)
	}
	w.Agent("other").Call("next_add", Args{"title": "another agent is still heard"})
}

func TestAnAgentCanOnlyProposeReadAndDeliverItsOwn(t *testing.T) {
	t.Parallel()
	w := Open(t)
	lead, stranger := w.Agent("lead"), w.AgentWith(api.Spec{Dir: t.TempDir()})
	order := func(name string, value any) Args {
		args := Args{"title": "T", "objective": "O", "allowed_output_paths": []string{"src"}}
		args[name] = value
		return args
	}
	for want, args := range map[string]Args{
		`no argument "checks"`:     order("checks", []string{"true"}),
		"top of the repository":    order("allowed_output_paths", []string{"../x"}),
		"must be a list":           order("allowed_output_paths", "src"),
		"no local branch":          order("base_branch", "--all"),
		"cannot be the author":     order("author_agent", "shell"),
		"no work order":            order("depends_on", []string{"WO-9"}),
		"the user could not see":   order("objective", "a\u202eb"),
		"corrections must be from": order("max_corrections", 99),
	} {
		lead.Refused("machina_submit_work_order", args, want)
	}
	stranger.Refused("machina_submit_work_order", order("title", "T"), "not a git repository")
	wantText(t, lead.Call("machina_submit_work_order", order("title", "T")), "WO-1 is proposed")
	wantText(t, lead.Call("machina_get_work_order", Args{"work_order_id": "WO-1"}), `"state":"proposed"`, `"base_branch":"main"`, `"max_corrections":3`, `"last_verdict":null`)
	lead.Refused("machina_submit_deliverable", Args{"work_order_id": "WO-1"}, "Only the author")
	stranger.Refused("machina_get_work_order", Args{"work_order_id": "WO-1"}, "no work order")
}
