package windows

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig/model"
)

func TestPanelsComeBackAfterAnyExit(t *testing.T) {
	for name, end := range map[string]func(*home){
		"quit":    func(h *home) { h.run("quit"); h.check(h.served.Wait()); h.serve() },
		"kill":    func(h *home) { h.check(h.served.Process.Kill()); h.served.Wait(); h.serve() },
		"restart": func(h *home) { h.run("restart"); h.check(h.served.Wait()) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.standIn("claude")
			h.model.On("Begin.", model.Say("Begun."))
			h.model.On("Go on.", model.Say("Going on."))
			id := h.serve().open("claude", "builder", "--prompt=Begin.")
			h.waitText(id, "Begun.")
			first := h.launch(id, 1)
			h.wait("the session to be saved", func() bool { return h.saved(first.SessionID) })
			h.run("next", "add", "Ship it")
			awaitEnd := h.watch(first.PID)

			end(h)
			awaitEnd()
			if panels := h.tryPanels(); len(panels) != 1 || panels[0].ID != id || panels[0].Name != "builder" || panels[0].Project != h.project {
				t.Fatalf("the panels are %+v", panels)
			}
			h.wantText(h.run("next"), "Ship it")
			h.run("send", "builder", "Go on.")
			if args := h.launch(id, 2).Args; !slices.Contains(args, first.SessionID) || slices.Contains(args, "Begin.") {
				t.Errorf("it came back with %q", args)
			}
		})
	}
}

func (h *home) saved(text string) bool {
	data, _ := os.ReadFile(h.in(`quay\data\workspace.json`))
	return strings.Contains(string(data), text)
}

func TestWhyTheBackgroundQuayFailedIsShown(t *testing.T) {
	h := newHome(t)
	h.write(h.in("quay"), "a file, where QUAY_HOME wants a folder")
	_, err := h.try()
	h.wantText(err, "quay: Quay cannot use the folder")
}

func TestASocketThatWasLeftBehindMeansNotRunning(t *testing.T) {
	h := newHome(t)
	for _, left := range []string{"", "GONE", "\x00\x00\x00"} {
		h.write(h.in(`quay\data\control.sock`), left)
		_, err := h.try("list")
		h.wantText(err, "Quay is not running")
	}
	h.serve()
}

func TestTwoLaunchesMakeOneQuay(t *testing.T) {
	h := newHome(t)
	exits := make(chan error, 2)
	for _, launch := range []*exec.Cmd{h.startServing(), h.startServing()} {
		go func() { exits <- launch.Wait() }()
	}
	if <-exits == nil {
		t.Error("the first to exit reports no error")
	}
	h.waitServing()
	h.run("quit")
	h.check(<-exits)
	log, _ := os.ReadFile(h.in("log"))
	h.wantText(string(log), "Quay is already running")
	_, err := h.try("list")
	h.wantText(err, "Quay is not running")
}
