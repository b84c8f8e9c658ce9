package terminal_test

import (
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"quay/agents/agentstest/parrot"
	"quay/agents/bus"
	"quay/agents/catalog"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/panelstest"
)

func init() {
	catalog.CLIs = append(catalog.CLIs, parrot.CLI()) // The one line.

	// The test program doubles as that CLI.
	if len(os.Args) > 1 && os.Args[1] == "parrot" {
		if err := parrot.Main(os.Args[2:]); err != nil {
			log.Fatal(err)
		}
		os.Exit(0)
	}
}

func TestANewFullPeerIsOneFolderAndOneLine(t *testing.T) {
	w := panelstest.Open(t)
	w.Install("parrot", `stty raw -echo; exec "$TEST" parrot "$@"`)
	id := w.Start(api.Spec{Kind: "parrot", Name: "polly", Dir: w.Project, Variables: map[string]string{"TEST": panelstest.Must(os.Executable())(t)}})
	w.WaitStatus(id, status.Idle)

	for decision, want := range map[status.Decision]string{status.Allow: "allowed: true", status.Deny: "allowed: false"} {
		results := make(chan bus.Result, 1)
		go func() {
			result, _ := w.Script.Messages.Send(t.Context(), id, "build it", true)
			results <- result
		}()
		panel := w.WaitStatus(id, status.Waiting)
		if len(panel.Approvals) != 1 || panel.Approvals[0].Subject != "make" || !strings.HasSuffix(panel.Task, "build it") {
			t.Fatalf("its task is %q and it asks for %+v", panel.Task, panel.Approvals)
		}
		panelstest.Check(t, w.User.Approvals.Decide(panel.Approvals[0].ID, decision))
		if reply := (<-results).Reply; !strings.HasPrefix(reply, want) || !strings.Contains(reply, "polly") {
			t.Fatalf("it answered %q, want %q and its name from Quay's tool", reply, want)
		}
		w.WaitStatus(id, status.Idle)
	}

	session := w.WaitStatus(id, status.Idle).SessionID
	if _, err := w.Script.Terminals.Type(id, []byte("\x04")); err != nil {
		t.Fatal(err)
	}
	w.WaitStatus(id, status.Exited)
	panelstest.Check(t, w.User.Terminals.Relaunch(id, true))
	w.WaitStatus(id, status.Idle)
	rows, err := w.Script.Terminals.Read(id, true)
	panelstest.Check(t, err)
	if named := slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return strings.TrimSpace(row) != "conversation "+session }); len(named) != 2 {
		t.Errorf("the second program is not in %q: %q", session, rows)
	}
}
