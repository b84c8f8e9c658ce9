package windows

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	win "golang.org/x/sys/windows"

	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
)

const patience = 90 * time.Second

// A home is one test's account, with an environment that owes only SystemRoot to the caller's.
// Its paths have a space and an accent, and are longer than a Unix socket's may be.
type home struct {
	t                        *testing.T
	root, bin, project, quay string
	env                      []string
	model                    *model.Server
	// served is the last `quay serve`, and log all that any has printed.
	served *exec.Cmd
	log    *os.File
}

func newHome(t *testing.T) *home {
	t.Helper()
	if os.Getenv("QUAY_TEST_PROGRAMS") == "" {
		t.Fatal("QUAY_TEST_PROGRAMS names no folder with quay.exe and standin.exe; see docs/contributing/windows.md")
	}
	h := &home{t: t, root: filepath.Join(t.TempDir(), "Zoë's home "+strings.Repeat("x", 40)), model: model.Start()}
	t.Cleanup(h.model.Close)
	h.bin, h.project, h.quay = h.in("bin"), h.in("demo"), h.in("quay.exe")
	for _, dir := range []string{h.bin, h.project, h.in("journals"), h.in("tmp")} {
		h.check(os.MkdirAll(dir, 0o700))
	}
	h.install("quay.exe", h.quay)
	system := os.Getenv("SystemRoot")
	h.env = []string{
		"SystemRoot=" + system, "Path=" + h.bin + ";" + filepath.Join(system, "System32"), "PATHEXT=.COM;.EXE;.BAT;.CMD",
		"USERPROFILE=" + h.root, "LOCALAPPDATA=" + h.in("local"), "APPDATA=" + h.in("roaming"), "TEMP=" + h.in("tmp"), "TMP=" + h.in("tmp"),
		"QUAY_HOME=" + h.in("quay"), "STANDIN_JOURNALS=" + h.in("journals"),
	}
	var err error
	h.log, err = os.OpenFile(h.in("log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	h.check(err)
	t.Cleanup(h.finish)
	return h
}

func (h *home) finish() {
	if h.t.Failed() {
		for _, p := range h.tryPanels() {
			screen, _ := h.try("read", p.ID)
			h.t.Logf("%+v\n%s", p, screen)
		}
	}
	h.try("quit")
	h.log.Close()
	if log, _ := os.ReadFile(h.in("log")); h.t.Failed() || bytes.Contains(log, []byte("panic")) {
		h.t.Errorf("Quay printed:\n%s", log)
	}
	// Windows keeps the file of a running program, and the folder that it is in.
	h.wait("every process to end", func() bool { return os.RemoveAll(h.root) == nil })
}

func (h *home) in(name string) string { return filepath.Join(h.root, name) }

func (h *home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *home) write(path, text string) {
	h.t.Helper()
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(os.WriteFile(path, []byte(text), 0o700))
}

// install copies one of the built programs.
func (h *home) install(program, path string) {
	h.t.Helper()
	data, err := os.ReadFile(filepath.Join(os.Getenv("QUAY_TEST_PROGRAMS"), program))
	h.check(err)
	h.write(path, string(data))
}

func (h *home) standIn(name string) { h.install("standin.exe", filepath.Join(h.bin, name+".exe")) }

func (h *home) wait(what string, done func() bool) {
	h.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (h *home) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, h.quay, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.project, h.env, time.Second
	return cmd
}

func (h *home) try(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var said bytes.Buffer
	cmd := h.command(ctx, args...)
	cmd.Stderr = &said
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("quay %.200q: %w: %s", args, err, &said)
	}
	return strings.TrimSpace(string(out)), err
}

func (h *home) run(args ...string) string {
	h.t.Helper()
	out, err := h.try(args...)
	h.check(err)
	return out
}

func (h *home) startServing() *exec.Cmd {
	h.t.Helper()
	cmd := h.command(context.Background(), "serve")
	cmd.Stdout, cmd.Stderr = h.log, h.log
	h.check(cmd.Start())
	return cmd
}

func (h *home) serve() *home {
	h.t.Helper()
	h.served = h.startServing()
	h.waitServing()
	return h
}

func (h *home) waitServing() {
	h.t.Helper()
	h.wait("Quay to answer", func() bool {
		_, err := h.try("list")
		return err == nil
	})
}

type panel struct {
	ID, Kind, Name, Project, Status string
	PID                             int
}

func (h *home) tryPanels() (panels []panel) {
	out, _ := h.try("list", "--json")
	json.Unmarshal([]byte(out), &panels)
	return panels
}

func (h *home) waitText(id, text string) {
	h.t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	h.wait(fmt.Sprintf("%s to show %q", id, text), func() bool { return strings.Contains(squeeze(h.run("read", id)), squeeze(text)) })
}

// open starts the stand-in as an agent, and returns the panel's id.
func (h *home) open(kind, name string, flags ...string) string {
	h.t.Helper()
	args := []string{"new", kind, "--name", name, "--env", "STANDIN_KIND=" + kind, "--env", "STANDIN_MODEL=" + h.model.URL + "/" + kind}
	return h.run(append(args, flags...)...)
}

// launch waits for the nth start of the stand-in in a panel, counting from 1.
func (h *home) launch(id string, n int) peer.Launch {
	h.t.Helper()
	var launches []peer.Launch
	h.wait(fmt.Sprintf("start %d in %s", n, id), func() bool {
		launches = nil
		data, _ := os.ReadFile(filepath.Join(h.in("journals"), id))
		for line := range bytes.Lines(data) {
			if entry := (peer.Entry{}); json.Unmarshal(line, &entry) == nil && entry.Launch != nil {
				launches = append(launches, *entry.Launch)
			}
		}
		return len(launches) >= n
	})
	return launches[n-1]
}

// watch returns a function that waits for a running process to end.
func (h *home) watch(pid int) (awaitEnd func()) {
	h.t.Helper()
	process, err := win.OpenProcess(win.SYNCHRONIZE, false, uint32(pid))
	h.check(err)
	return func() {
		h.t.Helper()
		defer win.CloseHandle(process)
		if event, _ := win.WaitForSingleObject(process, uint32(patience.Milliseconds())); event != win.WAIT_OBJECT_0 {
			h.t.Fatalf("process %d goes on", pid)
		}
	}
}

func (h *home) wantText(got any, want string) {
	h.t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		h.t.Errorf("%q is not in %q", want, got)
	}
}
