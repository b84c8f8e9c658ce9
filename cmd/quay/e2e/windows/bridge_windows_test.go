package windows

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	win "golang.org/x/sys/windows"

	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
)

func TestTypeReadListAndClose(t *testing.T) {
	h := newHome(t)
	h.standIn("aider")
	h.model.On("héllo", model.Say("Привет"))
	id := h.serve().open("aider", "helper")
	h.waitText(id, "Stand-in for aider")
	h.run("type", "helper", "héllo\r")
	h.waitText(id, "Привет")
	panels := h.tryPanels()
	if want := (panel{id, "aider", "helper", h.project, panels[0].Status, h.launch(id, 1).PID}); len(panels) != 1 || panels[0] != want {
		t.Fatalf("the list is %+v, want %+v", panels, want)
	}
	awaitEnd := h.watch(panels[0].PID)
	h.run("close", id)
	awaitEnd()
}

func TestAnAgentCallsToolsAndPostsHooks(t *testing.T) {
	h := newHome(t)
	h.standIn("claude")
	h.standIn("codex")
	h.model.On("Is it done?", model.Say("It is."))
	h.serve()
	asker, reviewer := h.open("claude", "asker"), h.open("codex", "reviewer", "--prompt=Begin.")
	env := h.launch(asker, 1).Env
	bridge := peer.New(func(name string) string { return env[name] })
	defer bridge.Close()

	agents, err := bridge.Call(t.Context(), "quay_list_agents", struct{}{})
	h.check(err)
	h.wantText(agents.Text, reviewer)
	// The reply comes back through Codex's notify program, which is quay.exe.
	reply, err := bridge.Call(t.Context(), "quay_send_message", map[string]string{"target_terminal_id": reviewer, "message": "Is it done?"})
	h.check(err)
	h.wantText(reply.Text, "It is.")

	env["QUAY_A2A_TOKEN"] = "made up"
	stranger := peer.New(func(name string) string { return env[name] })
	defer stranger.Close()
	_, err = stranger.Call(t.Context(), "quay_list_agents", struct{}{})
	h.wantText(err, "Unauthorized")
}

// TestMain lets the test program play an agent that calls `quay list`, first as its child and
// then from a daemon whose parent has gone.
func TestMain(m *testing.M) {
	self, _ := os.Executable()
	play := func(role string) *exec.Cmd {
		cmd := exec.Command(self)
		cmd.Env, cmd.SysProcAttr = append(os.Environ(), "ROLE="+role), &syscall.SysProcAttr{CreationFlags: win.DETACHED_PROCESS}
		return cmd
	}
	list := func(file string) {
		said, _ := exec.Command(os.Getenv("PROGRAM"), "list").CombinedOutput()
		os.WriteFile(file, said, 0o600)
	}
	switch os.Getenv("ROLE") {
	case "":
		os.Exit(m.Run())
	case "agent":
		list("child")
		play("parent").Run()
		os.WriteFile("orphaned", nil, 0o600)
		time.Sleep(time.Hour)
	case "parent":
		play("daemon").Start()
	case "daemon":
		for _, err := os.Stat("orphaned"); err != nil; _, err = os.Stat("orphaned") {
			time.Sleep(10 * time.Millisecond)
		}
		list("daemon")
	}
}

func TestTheCommandLineRefusesAnAgentAndItsDaemons(t *testing.T) {
	h := newHome(t)
	self, _ := os.Executable()
	program, err := os.ReadFile(self)
	h.check(err)
	h.write(filepath.Join(h.bin, "aider.exe"), string(program))
	h.serve().open("aider", "agent", "--env", "ROLE=agent", "--env", "PROGRAM="+h.quay)
	for _, caller := range []string{"child", "daemon"} {
		var said []byte
		h.wait("an answer to the "+caller, func() bool {
			said, _ = os.ReadFile(filepath.Join(h.project, caller))
			return len(said) > 0
		})
		h.wantText(string(said), "refused inside an agent's panel")
	}
}

func TestManyCallersAtOnce(t *testing.T) {
	h := newHome(t).serve()
	var callers sync.WaitGroup
	for n := range 12 {
		callers.Go(func() {
			if _, err := h.try("next", "add", fmt.Sprint("item ", n)); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	if list := h.run("next"); strings.Count(list, "item ") != 12 {
		t.Errorf("the list is:\n%s", list)
	}
}

func TestMemoryWithAndWithoutQuay(t *testing.T) {
	h := newHome(t)
	var cards strings.Builder
	cards.WriteString("\uFEFF")
	// More than a pipe holds, so that the export takes several writes.
	for n := range 1000 {
		fmt.Fprintf(&cards, `{"session_id":"s%d","repo":"shop","title":"Tidy the checkout, part %d"}`+"\r\n", n, n)
	}
	h.write(h.in("cards.jsonl"), cards.String())
	h.write(h.in("more.jsonl"), `{"session_id":"rounding","repo":"shop","title":"Fix the rounding of totals"}`)
	search := func() string {
		return h.run("memory", "search", "--repo", "shop", "--limit", "1", "--json", "rounding totals")
	}

	h.run("memory", "import", h.in("cards.jsonl"))
	h.serve().run("memory", "import", h.in("more.jsonl"))
	h.wantText(search(), `"rounding"`)
	if lines := strings.Count(h.run("memory", "export"), "\n") + 1; lines != 1001 {
		t.Errorf("the export has %d lines", lines)
	}
	h.run("quit")
	h.wantText(search(), `"rounding"`)
}
