package bridge

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"quay/agents"
	"quay/panels"
	"quay/panels/api"
	"quay/panels/settings"
	"quay/term/keeper"
)

// The test program doubles as the keeper.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == keeper.Verb {
		if keeper.Serve() != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// openQuay wires a workspace as the command does, in this process, where its goroutines can be counted.
func openQuay(t testing.TB, home string) (workspace *panels.Workspace, quit func()) {
	t.Helper()
	folders := settings.FoldersUnder(home)
	program := "#!/bin/sh\nprintf '\\033[?2004h\\033]7501;state=idle\\a'; seq 300; exec cat\n"
	executable, err := os.Executable()
	must(t, err)
	must(t, os.MkdirAll(folders.Data, 0o700))
	must(t, os.WriteFile(filepath.Join(home, "claude"), []byte(program), 0o700))
	programs, err := keeper.Connect(folders.Data, "", executable)
	must(t, err)
	bridge := Listen("", "test", programs)
	workspace = panels.Open(panels.Config{
		Folders: folders, Settings: settings.Open(folders.Config), Bridge: bridge, Keeper: programs, Executable: executable, Notify: func(string, string) {}, Mark: func(int) {},
		Environment: []string{"HOME=" + home, "SHELL=/bin/sh", "PATH=/usr/bin:/bin"},
	})
	workspace.Restore()
	bridge.Serve(workspace.Agent)
	return workspace, func() {
		workspace.Quit()
		bridge.Close()
		programs.Close()
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, problem func() string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); problem() != ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(problem())
		}
	}
}

type usage struct{ goroutines, descriptors, heapMB int }

func measure() usage {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/proc/self/fd")
	return usage{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc >> 20)}
}

func TestAThousandOpensAndClosesLeakNothing(t *testing.T) {
	home := t.TempDir()
	workspace, quit := openQuay(t, home)
	defer quit()
	open := func(i int) string {
		spec := api.Spec{Kind: agents.Shell, Dir: home}
		if i%2 == 0 {
			spec.Kind, spec.Variables = "claude", map[string]string{"PATH": home + ":/usr/bin:/bin"}
		}
		id, err := workspace.Script().Panels.New(spec)
		must(t, err)
		if i%10 == 0 {
			_, err = workspace.Script().Messages.Send(context.Background(), id, "hello", false)
			must(t, err)
		}
		return id
	}
	var ids []string
	for i := range 50 {
		ids = append(ids, open(i))
	}
	start := measure()
	for i := range 1000 {
		must(t, workspace.Script().Panels.Close(ids[i%50]))
		ids[i%50] = open(i)
	}
	eventually(t, func() string {
		// Closed panels end in the background, and hold their terminals until then.
		saved, _ := os.ReadDir(filepath.Join(settings.FoldersUnder(home).Data, "terminals"))
		if now := measure(); now.goroutines > start.goroutines+5 || now.descriptors > start.descriptors+5 || now.heapMB > start.heapMB+2 || len(saved) > 50 {
			return fmt.Sprintf("from %+v to %+v, with %d saved terminals", start, now, len(saved))
		}
		return ""
	})
	t.Logf("from %+v to %+v", start, measure())
}
