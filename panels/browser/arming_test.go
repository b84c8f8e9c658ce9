package browser

import (
	"encoding/gob"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/pelletier/go-toml/v2"
)

func TestArmingCannotBeSerialised(t *testing.T) {
	panel := shared.drive(t, sites.Page("app"))
	state := panel.State()
	if state.Driver.Agent() != t.Name() {
		t.Fatalf("the driver is %q", state.Driver.Agent())
	}
	encoders := map[string]func(any) error{
		"JSON": json.NewEncoder(io.Discard).Encode, "TOML": toml.NewEncoder(io.Discard).Encode, "gob": gob.NewEncoder(io.Discard).Encode,
	}
	for format, encode := range encoders {
		for what, value := range map[string]any{"state": state, "driver": struct{ D Driver }{state.Driver}, "arming": struct{ A *arming }{armingOf(t, panel)}} {
			if err := encode(value); err == nil || !strings.Contains(err.Error(), errNotSaved.Error()) {
				t.Errorf("%s of the %s: %v", format, what, err)
			}
		}
	}
}

func TestArmingEnds(t *testing.T) {
	home := sites.Page("app")
	for name, end := range map[string]func(t *testing.T, p *Panel){
		"when the user disarms":             func(_ *testing.T, p *Panel) { p.Disarm() },
		"when the panel closes":             func(_ *testing.T, p *Panel) { p.Close() },
		"when the identity switches":        func(t *testing.T, p *Panel) { must(t, p.SwitchIdentity("Other")) },
		"when the agent exits":              func(t *testing.T, _ *Panel) { shared.Disarm(t.Name()) },
		"when the agent gets another panel": func(t *testing.T, _ *Panel) { must(t, arm(shared.open(t, home), t.Name())) },
		"when another agent gets the panel": func(t *testing.T, p *Panel) { must(t, arm(p, "another")) },
		"when the agent shows a page in it": func(t *testing.T, p *Panel) { must(t, p.OpenFor(t.Context(), t.Name(), Display, home)) },
	} {
		t.Run(name, func(t *testing.T) {
			panel := shared.open(t, home)
			must(t, arm(panel, t.Name()))
			p, address := throughProxy(t, panel), armingOf(t, panel).endpoint.URL()
			if got := p.run("document.body.innerText"); got != "app" {
				t.Fatalf("armed, the agent read %q", got)
			}
			end(t, panel)
			if got := p.run("document.body.innerText"); got != "" || !p.isCut() {
				t.Errorf("the open connection still read %q", got)
			}
			if conn, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(address, "ws:"), "/")); err == nil {
				_ = conn.Close()
				t.Error("the port is still bound")
			}
			if panel.State().Driver.Agent() == t.Name() {
				t.Error("the panel still names the agent")
			}
		})
	}
}

func TestEarlierArmingDoesNotCarryOverToTheAgentsNextPage(t *testing.T) {
	panel := shared.panel(t)
	must(t, panel.OpenFor(t.Context(), t.Name(), DriveUnarmed, sites.Mail+"/first"))
	if state := panel.State(); state.Driver.Agent() != "" || state.Pin != "" {
		t.Fatalf("a public page opened as %+v", state)
	}
	must(t, arm(panel, t.Name()))
	armed := current(panel)
	must(t, panel.OpenFor(t.Context(), t.Name(), DriveUnarmed, sites.Mail+"/second"))
	if panel.State().Driver.Agent() != "" || current(panel) == armed {
		t.Error("the next page is the armed one")
	}
	must(t, arm(panel, t.Name()))
	armed = current(panel)
	panel.Disarm()
	must(t, panel.OpenFor(t.Context(), t.Name(), DriveUnarmed, sites.Mail+"/second#third"))
	if current(panel) == armed {
		t.Error("the next page is the one that was armed, with whatever the agent left in it")
	}
}

func TestConsentToAPinnedPageDoesNotArmTheOneThatReplacedIt(t *testing.T) {
	panel := shared.drive(t, sites.Page("app"))
	panel.Disarm()
	shown := panel.State()
	must(t, panel.OpenFor(t.Context(), t.Name(), Display, sites.Mail+"/swapped"))
	if err := panel.Arm(t.Context(), t.Name(), shown, WholeIdentity); err == nil || panel.State().Driver.Agent() != "" {
		t.Errorf("the user's session was armed: %v", err)
	}
}

func TestConsentToOneSiteDoesNotArmTheOneThatReplacedIt(t *testing.T) {
	panel := shared.panel(t)
	must(t, panel.OpenFor(t.Context(), t.Name(), Display, sites.Page("app")))
	shown := panel.State()
	must(t, panel.OpenFor(t.Context(), t.Name(), Display, sites.Mail+"/swapped"))
	if err := panel.Arm(t.Context(), t.Name(), shown, WholeIdentity); err == nil || panel.State().Driver.Agent() != "" {
		t.Errorf("the mail site was armed: %v", err)
	}
}

func TestUsersClickDoesNotVouchForTheAgentsDownload(t *testing.T) {
	panel := inView(t, "app")
	click(t, panel, "body")
	must(t, panel.OpenFor(t.Context(), t.Name(), Display, sites.Mail+"/unasked.zip"))
	eventually(t, "the user is asked", func() bool {
		if notice := panel.State().Notice.Text; strings.HasPrefix(notice, "Saved") {
			t.Fatal(notice)
		}
		return panel.State().Prompt != nil
	})
}

func TestEndpointOpensOnlyToItsOwnToken(t *testing.T) {
	first, second := shared.drive(t, sites.Page("one")), shared.open(t, sites.Page("two"))
	must(t, arm(second, "another"))
	own, other := armingOf(t, first).endpoint, armingOf(t, second).endpoint
	for name, header := range map[string]http.Header{
		"no token":              {},
		"another panel's token": {"Authorization": {other.Authorization()}},
		"a web page":            {"Authorization": {own.Authorization()}, "Origin": {"http" + strings.TrimSuffix(own.URL(), "/")[2:]}},
	} {
		_, response, err := websocket.Dial(t.Context(), own.URL(), &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial owns it
		if err == nil || response.StatusCode != http.StatusForbidden {
			t.Errorf("%s: %v", name, err)
		}
	}
}
