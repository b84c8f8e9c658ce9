package browser

import (
	"context"
	"fmt"
	"image"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"quay/memory/secret"
	"quay/panels/browser/browsertest"
	"quay/panels/browser/chrome"
	"quay/panels/browser/playwright"
)

const patience = 60 * time.Second

// The tests share these, and so one Chrome.
var (
	sites  *browsertest.Sites
	shared *world
)

// world is a Manager with the events it has reported.
type world struct {
	*Manager
	mu     sync.Mutex
	events []Event
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "quay-browser-test-")
	if err != nil {
		panic(err)
	}
	// Without third-party cookies, many leaks would be absent for the wrong reason.
	profile := filepath.Join(dir, "identities", DefaultIdentity, "Default")
	_ = os.MkdirAll(profile, 0o700)
	if err := os.WriteFile(filepath.Join(profile, "Preferences"), []byte(`{"profile":{"cookie_controls_mode":0},"net":{"network_prediction_options":0}}`), 0o600); err != nil {
		panic(err)
	}
	sites = browsertest.Serve()
	shared = newWorld(dir)
	code := m.Run()
	shared.Close()
	sites.Close()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func newWorld(dir string) *world {
	w := &world{}
	w.Manager = NewManager(Options{
		Dir: filepath.Join(dir, "identities"), Downloads: filepath.Join(dir, "downloads"),
		Program:     func() (string, []string) { return "", browsertest.Flags() },
		Playwright:  &playwright.Installation{Dir: browsertest.PlaywrightDir(), Environ: os.Environ, LookPath: findIfWanted},
		AgentFolder: func(agent string) string { return filepath.Join(dir, "agents", url.PathEscape(agent)) },
		Mask:        secret.Mask,
		Notify: func(e Event) {
			w.mu.Lock()
			defer w.mu.Unlock()
			if e.Kind != Changed {
				w.events = append(w.events, e)
			}
		},
	})
	return w
}

// popups returns the panels that a panel has opened.
func (w *world) popups(opener *Panel) (popups []*Panel) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, e := range w.events {
		if e.Opener == opener {
			popups = append(popups, e.Panel)
		}
	}
	return popups
}

func (w *world) closedItself(p *Panel) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Contains(w.events, Event{Kind: ClosedItself, Panel: p})
}

// nodeWanted spares the many tests that arm a panel, but call no tool, a Node process each.
var nodeWanted atomic.Bool

func findIfWanted(program string) (string, error) {
	if !nodeWanted.Load() {
		return "", exec.ErrNotFound
	}
	return browsertest.LookPath(program)
}

func useNode(t testing.TB) {
	nodeWanted.Store(true)
	t.Cleanup(func() { nodeWanted.Store(false) })
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *world) panel(t testing.TB) *Panel {
	t.Helper()
	p := w.NewPanel()
	t.Cleanup(func() {
		for _, popup := range w.popups(p) {
			popup.Close()
		}
		p.Close()
	})
	return p
}

// open opens an address as the user does.
func (w *world) open(t testing.TB, address string) *Panel {
	t.Helper()
	p := w.panel(t)
	must(t, p.Navigate(address))
	loaded(t, p, address)
	return p
}

// drive opens an address as an agent named after the test does.
func (w *world) drive(t testing.TB, address string) *Panel {
	t.Helper()
	p := w.panel(t)
	must(t, p.OpenFor(t.Context(), t.Name(), DrivePinned, address))
	loaded(t, p, address)
	return p
}

// arm arms a page as it is, pinned or not.
func arm(p *Panel, agent string) error {
	if p.State().Pin != "" {
		return p.Arm(context.Background(), agent, p.State(), ThisSite)
	}
	return p.Arm(context.Background(), agent, p.State(), WholeIdentity)
}

func current(p *Panel) *page {
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	return p.page
}

func loaded(t testing.TB, p *Panel, address string) {
	t.Helper()
	eventually(t, address+" has loaded", func() bool {
		p.m.mu.Lock()
		defer p.m.mu.Unlock()
		return p.page.committed == address && p.page.progress == 1
	})
}

// eval runs JavaScript over Quay's own session, as a stand-in for the page's own code.
func eval(t testing.TB, p *Panel, expression string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	result, err := cdp.Call(ctx, current(p).session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)})
	must(t, err)
	if result.ExceptionDetails != nil {
		t.Fatalf("%s threw %s", expression, result.ExceptionDetails.Exception.Description)
	}
	if text, err := chrome.Decode[string](result.Result.Value); err == nil {
		return text
	}
	return string(result.Result.Value)
}

func becomes(t testing.TB, p *Panel, expression, want string) {
	t.Helper()
	got := ""
	defer func() {
		if got != want {
			t.Logf("it was %q", got)
		}
	}()
	eventually(t, fmt.Sprintf("%s is %q", expression, want), func() bool {
		got = eval(t, p, expression)
		return got == want
	})
}

// show gives a panel a view and waits for its picture. It returns a count of redraws.
func show(t testing.TB, p *Panel, size image.Point, scale float64) *atomic.Int64 {
	t.Helper()
	redraws := new(atomic.Int64)
	p.Show(View{Size: size, Scale: scale, Redraw: func() { redraws.Add(1) }})
	defer func() {
		if frame := p.Frame(); frame != nil && frame.Rect.Size() != size {
			t.Logf("the last picture is %v, not %v", frame.Rect.Size(), size)
		}
	}()
	eventually(t, "a picture fills the view", func() bool { return p.Frame() != nil && p.Frame().Rect.Size() == size })
	return redraws
}

// centre is where an element is in the picture.
func centre(t testing.TB, p *Panel, selector string) Pointer {
	t.Helper()
	var at Pointer
	_, err := fmt.Sscan(eval(t, p, fmt.Sprintf(`(r => (r.x + r.width / 2) + " " + (r.y + r.height / 2))(document.querySelector(%q).getBoundingClientRect())`, selector)), &at.X, &at.Y)
	must(t, err)
	scale := drivenPage{current(p)}.UnitsPerPoint() * float64(current(p).instance.scale)
	return Pointer{X: at.X * scale, Y: at.Y * scale}
}

func click(t testing.TB, p *Panel, selector string) {
	t.Helper()
	clickAt(p, centre(t, p, selector), Left)
}

func clickAt(p *Panel, at Pointer, button Buttons) {
	p.Move(at)
	held := at
	held.Held = button
	p.Press(held, button, 1)
	p.Release(at, button, 1)
}

func press(p *Panel, name string, modifiers Modifiers) {
	p.Key(Key{Name: name, Modifiers: modifiers})
	p.Key(Key{Name: name, Modifiers: modifiers, Released: true})
}

// signedInMail opens the mail site as its signed-in user.
func signedInMail(t testing.TB) *Panel {
	t.Helper()
	p := shared.open(t, sites.Mail+"/login")
	if !strings.Contains(eval(t, p, "document.body.innerText"), browsertest.MailSecret) {
		t.Fatal("the mail site did not sign in")
	}
	return p
}
