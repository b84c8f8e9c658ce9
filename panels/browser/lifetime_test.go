package browser

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"quay/panels/browser/browsertest"
	"quay/panels/browser/chrome"
)

func TestIdentitiesKeepTheirOwnSignInsAcrossARestart(t *testing.T) {
	dir, inbox := t.TempDir(), sites.Mail+"/restart-inbox"
	before := newWorld(dir)
	defer before.Close()
	// The mail site sets session cookies, which Chrome forgets by default.
	mail := before.open(t, sites.Mail+"/login")
	must(t, mail.Navigate(inbox))
	loaded(t, mail, inbox)
	must(t, arm(mail, "agent"))
	p := throughProxy(t, mail)
	if _, err := os.Stat(filepath.Join(dir, "identities", DefaultIdentity, "DevToolsActivePort")); err == nil {
		t.Error("Chrome opened a debugging port")
	}
	process := current(mail).instance
	before.Close()
	if p.run("'read'") != "" || !closed(process.Exited()) {
		t.Error("the arming or Chrome outlived Quay")
	}

	after := newWorld(dir)
	defer after.Close()
	mail = after.open(t, inbox)
	becomes(t, mail, `document.querySelector("p").textContent`, browsertest.MailSecret)
	if hits := sites.Hits("/restart-inbox"); len(hits) != 2 || mail.State().Driver.Agent() != "" {
		t.Errorf("after the restart: requests %v, state %+v", hits, mail.State())
	}
	must(t, mail.SwitchIdentity("Work"))
	loaded(t, mail, inbox)
	becomes(t, mail, `document.querySelector("p").textContent`, "signed out")
	if names := after.Identities(); !slices.Equal(names, []string{DefaultIdentity, "Work"}) {
		t.Errorf("the identities are %q", names)
	}
}

func TestPanelsRecoverFromACrashDisarmed(t *testing.T) {
	w := newWorld(t.TempDir())
	defer w.Close()
	home := sites.Page("app")
	for name, crash := range map[string]func(*page){
		"of the page": func(p *page) { chrome.Post(p.session, cdppage.Crash, cdp.Empty{}) },
		"of Chrome": func(p *page) {
			process, _ := os.FindProcess(p.instance.PID())
			_ = process.Kill()
		},
	} {
		t.Run(name, func(t *testing.T) {
			panel := w.drive(t, home)
			crash(current(panel))
			eventually(t, "the user is told", func() bool { return strings.Contains(panel.State().Notice.Text, "crashed") })
			loaded(t, panel, home)
			if state := panel.State(); state.Driver.Agent() != "" || state.Pin == "" {
				t.Errorf("it came back as %+v", state)
			}
			becomes(t, panel, "document.body.innerText", "app")
		})
	}
}

func TestSignInWindowRunsOnTheSameProfileWithNothingAttached(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the window is closed with an interrupt")
	}
	w := newWorld(t.TempDir())
	defer w.Close()
	// Headless here only because the test has no display.
	w.options.Program = func() (string, []string) { return "", append(browsertest.Flags(), "--headless") }
	panel := w.open(t, sites.Mail+"/window")
	must(t, arm(panel, "agent"))
	headless := current(panel).instance
	panel.SignInWithWindow()
	if state := panel.State(); state.Problem != ErrSigningIn.Error() || state.Driver.Agent() != "" {
		t.Errorf("meanwhile the panel is %+v", state)
	}
	eventually(t, "the window has loaded the page", func() bool { return len(sites.Hits("/window")) == 2 })
	if !closed(headless.Exited()) {
		t.Error("two browsers share the profile")
	}
	panel.EndSignIn()
	loaded(t, panel, sites.Mail+"/window")
}

func TestChromeWaitsForTheLastOneToLeaveItsProfile(t *testing.T) {
	dir, home := t.TempDir(), sites.Page("app")
	old, next := newWorld(dir), newWorld(dir)
	defer old.Close()
	defer next.Close()
	old.open(t, home)
	log := filepath.Join(dir, "identities", DefaultIdentity, "output.log")
	must(t, os.Remove(log))
	panel := next.panel(t)
	must(t, panel.Navigate(home))
	eventually(t, "the second Chrome has met the first", func() bool {
		said, _ := os.ReadFile(log)
		return strings.Contains(string(said), "ProcessSingleton")
	})
	old.Close()
	loaded(t, panel, home)
}

func TestMessageThatIsNotStrictJSONCostsOnlyItself(t *testing.T) {
	panel := shared.drive(t, sites.Page("app"))
	p := throughProxy(t, panel)
	// Both names decode to the replacement character, and so repeat.
	p.send(&cdproto.Message{ID: 999, SessionID: p.session, Method: "Runtime.evaluate", Params: chrome.Encode(params{"expression": `({"\ud800": 1, "\ud801": 2})`, "returnByValue": true})})
	if got := p.run("'alive'"); got != "alive" {
		t.Errorf("afterwards the page gave %q", got)
	}
}

func TestMissingBrowserIsASentenceInThePanel(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := chrome.Find(""); err == nil {
		t.Skip("a browser is installed outside PATH")
	}
	w := newWorld(t.TempDir())
	defer w.Close()
	panel := w.panel(t)
	err := panel.OpenFor(t.Context(), "agent", DrivePinned, sites.App)
	if want := chrome.ErrNotInstalled.Error(); err == nil || err.Error() != want || panel.State().Problem != want {
		t.Errorf("got %v and %+v", err, panel.State())
	}
}

func TestIdentityNamesAreFolderNames(t *testing.T) {
	for name, valid := range map[string]bool{"Work": true, "Büro 2": true, "": false, "..": false, "a/b": false, " a": false, strings.Repeat("a", 33): false} {
		if err := CheckIdentityName(name); (err == nil) != valid {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestClosingTheLastPanelKeepsTheSignInAndReopensNothing(t *testing.T) {
	w, inbox := newWorld(t.TempDir()), sites.Mail+"/reopened-inbox"
	defer w.Close()
	for round, address := range []string{sites.Mail + "/login", inbox, inbox} {
		mail := w.open(t, address)
		becomes(t, mail, `document.querySelector("p").textContent`, browsertest.MailSecret)
		if hits := sites.Hits("/reopened-inbox"); len(hits) != round {
			t.Fatalf("the inbox was loaded %d times, want %d", len(hits), round)
		}
		mail.Close()
		time.Sleep(time.Second) // Chrome gives no sign of having tidied up after its last window.
	}
}
