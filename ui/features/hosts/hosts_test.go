package hosts

import (
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/panels/settings"
	"quay/term"
	"quay/ui/parts/pathdialog"
	"quay/ui/shell"
	"quay/ui/uitest"
)

func TestAProjectIsOpenedOnAHostWhosePanesThenSayWhenItIsOffline(t *testing.T) {
	j := panelstest.OpenJoined(t)
	j.Hosts.Disconnect("far")
	j.Far.Command("sh", "-c", "seq 5000; echo there; exec cat")
	w := uitest.On(t, j.Near, Feature)
	w.Press("H", key.ModCtrl|key.ModAlt|key.ModShift)
	w.DrawUntil(func() bool { return w.Dialog() != nil })
	w.Dialog().(*connectDialog).names = nil // They are the developer's own.
	w.TypeText("far\n")
	w.DrawUntil(func() bool { _, asks := w.Dialog().(*pathdialog.Dialog); return asks })
	w.TypeText(j.Far.Project)
	w.ConfirmUntil(func() bool { return w.Project().ID == j.Project && w.Dialog() == nil })

	p := w.FocusedPanel()
	shows := func(text string) func() bool {
		return func() bool { return strings.Contains(strings.Join(w.Terminal(p.ID).Screen(), "\n"), text) }
	}
	w.DrawUntil(shows("there"))
	w.Press("F", key.ModCtrl|key.ModShift)
	w.TypeText("1234")
	w.DrawUntil(func() bool {
		var view term.Snapshot
		w.Terminal(p.ID).Snapshot(&view)
		return !view.Scroll.AtBottom()
	})
	w.Press(key.NameEscape, 0)
	w.TypeText("typed")
	w.DrawUntil(shows("typed"))
	j.Link.Stall() // Frames and keys go on while the host says nothing.
	w.TypeText("more")
	j.Link.Down()
	w.DrawUntil(func() bool { return w.Snapshot().Host("far").Phase == api.HostOffline })
	if look := w.Look(w.FocusedPanel()); look.State != "offline" || !shows("typed")() {
		t.Errorf("the pane is %+v", look)
	}
}

func TestASignInThatReturnsToLocalhostIsKnown(t *testing.T) {
	for address, want := range map[string]bool{
		"https://auth.example/oauth?redirect_uri=http%3A%2F%2Flocalhost%3A1455%2Fcallback": true,
		"https://auth.example/oauth?redirect_uri=https%3A%2F%2Fapp.example":                false,
		"mailto:someone@example.com?body=http://localhost/":                                false,
	} {
		if returnsToLoopback(address) != want {
			t.Errorf("%s: not %v", address, want)
		}
	}
}

func TestWhatCouldNotBeReadOfflineIsReadWhenTheHostIsBack(t *testing.T) {
	j := panelstest.OpenJoined(t)
	w := uitest.On(t, j.Near, Feature)
	var list shell.Fetched[string, api.NextList]
	j.Link.Down()
	w.DrawUntil(func() bool { return w.Snapshot().Host("far").Phase == api.HostOffline })
	w.DrawUntil(func() bool { return list.Fresh(w, j.Project, w.User().Next.Read) })
	panelstest.Refused(t, list.Err, "far is offline")
	j.Link.Up()
	w.DrawUntil(func() bool { return list.Fresh(w, j.Project, w.User().Next.Read) && list.Err == nil })
}

func TestALinkBackToLocalhostOpensInAPanelOfTheHost(t *testing.T) {
	j := panelstest.OpenJoined(t)
	w := uitest.On(t, j.Near, Feature)
	j.Near.Install("no-chrome", "exit 1")
	j.Near.Configure(func(s *settings.Settings) { s.BrowserProgram = filepath.Join(j.Near.Home, "bin", "no-chrome") })
	w.Draw()
	w.OpenURL("http://localhost:1/oauth?redirect_uri=http%3A%2F%2Flocalhost%3A1455%2Fcallback")
	w.DrawUntil(func() bool { return len(w.Project().Panels) > 0 })
	if p := w.Project().Panels[0]; p.Kind != api.BrowserKind || p.Host != "far" {
		t.Errorf("it opened %+v", p)
	}
}
