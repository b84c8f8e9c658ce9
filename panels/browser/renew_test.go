package browser

import (
	"fmt"
	"image"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// listener is where a script left in a page reports to.
type listener struct {
	address string
	heard   atomic.Int64
}

func newListener() *listener {
	l := &listener{}
	l.address = sites.Handle(func(http.ResponseWriter, *http.Request) { l.heard.Add(1) })
	return l
}

// beacon is a script that reports all the time.
func (l *listener) beacon() string {
	return fmt.Sprintf(`setInterval(() => fetch('%s', {cache: 'no-store'}), 10)`, l.address)
}

func (l *listener) hears(t *testing.T) {
	t.Helper()
	from := l.heard.Load()
	eventually(t, "the script reports", func() bool { return l.heard.Load() > from+3 })
}

// fallsSilent holds once a page's own timer has made 20 reports, and the script none.
func (l *listener) fallsSilent(t *testing.T, clock *Panel) {
	t.Helper()
	ticks := newListener()
	eval(t, clock, ticks.beacon())
	last, since := int64(-1), int64(0)
	eventually(t, "the script is silent", func() bool {
		if heard := l.heard.Load(); heard != last {
			last, since = heard, ticks.heard.Load()
		}
		return ticks.heard.Load() > since+20
	})
}

func TestWhatAnAgentLeftInAPageEndsWithItsArming(t *testing.T) {
	useNode(t)
	for name, leave := range map[string]func(script, elsewhere string) string{
		"a timer": func(script, _ string) string { return script },
		"a worker": func(script, _ string) string {
			return fmt.Sprintf(`window.w = new Worker(URL.createObjectURL(new Blob([%q])))`, script)
		},
		"a page that objects to leaving": func(script, _ string) string {
			return script + `; onbeforeunload = e => e.preventDefault(); onmessage = () => { alert(); postMessage(1) }`
		},
		"a popup": func(script, elsewhere string) string {
			return fmt.Sprintf(`const w = open(%q); w.onload = () => w.eval(%q)`, elsewhere, script)
		},
		"a popup with no opener": func(script, _ string) string {
			return fmt.Sprintf(`open(URL.createObjectURL(new Blob([%q], {type: "text/html"})), "", "noopener")`, "<script>"+script+"</script>")
		},
	} {
		t.Run(name, func(t *testing.T) {
			home, l := sites.Page("app"), newListener()
			panel := shared.open(t, home)
			must(t, arm(panel, t.Name()))
			driver{agent: t.Name()}.gets(t, "evaluate", params{"function": "() => {" + leave(l.beacon(), sites.Page("other")) + "}"}, "")
			l.hears(t)
			if eval(t, panel, "postMessage(1); !!onmessage") == "true" {
				eventually(t, "the page stands still in a dialog", func() bool { return panel.State().Prompt != nil })
			}
			panel.Disarm()
			loaded(t, panel, home)
			show(t, panel, image.Pt(400, 300), 1)
			l.fallsSilent(t, panel)
			if state := panel.State(); state.CanGoBack || !strings.HasSuffix(state.Notice.Text, "that the agent ran in it.") {
				t.Errorf("the panel is %+v", state)
			}
		})
	}
}

func TestAFreshPageKeepsWhatWasTypedAndTheSignIn(t *testing.T) {
	useNode(t)
	frame := sites.Page(`<textarea id=framed></textarea>`)
	var posts atomic.Int64
	home := sites.Handle(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posts.Add(1)
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<!doctype html><script>atStart = sessionStorage.token + " " + document.cookie.includes("made=here")</script>
			<form method=post><input id=who name=who><input id=pass type=password><input id=gift type=checkbox><button id=send>Send</button></form>
			<div id=rich contenteditable style="height: 30px"></div><input class=row><input class=row>
			<iframe src=%q></iframe><p style="height: 3000px">
			<script>setTimeout(() => document.body.insertAdjacentHTML("afterbegin", "<input id=late oninput='told = value'>"), 300)</script>`, frame)
	})
	panel := shared.drive(t, home)
	show(t, panel, image.Pt(900, 700), 1)
	d := driver{agent: t.Name()}
	d.gets(t, "click", params{"target": "#send"}, "")
	becomes(t, panel, "!!window.late", "true")
	for _, field := range [][2]string{{"#who", "Ada"}, {"#pass", "sesame"}, {"#rich", "Dear all"}, {".row", "first row"}, {"#late", "drawn late"}} {
		click(t, panel, field[0])
		becomes(t, panel, fmt.Sprintf("document.activeElement.matches(%q)", field[0]), "true")
		panel.Paste(field[1])
		becomes(t, panel, "(e => e.value ?? e.innerText)(document.activeElement)", field[1])
	}
	click(t, panel, "#gift")
	becomes(t, panel, "gift.checked", "true")
	d.gets(t, "type", params{"target": "iframe >> internal:control=enter-frame >> #framed", "text": "in a frame"}, "")

	// Playwright's own scripts are not the agent's, and cost the user nothing.
	before := current(panel)
	if panel.Disarm(); current(panel) != before {
		t.Fatal("a page in which the agent ran no script was replaced")
	}
	must(t, arm(panel, t.Name()))
	d.gets(t, "evaluate", params{"function": `() => { window.left = 1; sessionStorage.token = "t0"; document.cookie = "made=here"; scrollTo(0, 500) }`}, "")
	panel.Disarm()
	loaded(t, panel, home)
	becomes(t, panel, `[window.left, atStart, who.value, pass.value, gift.checked, rich.innerText, window.told, scrollY >= 500, document.querySelector(".row").value].join("|")`,
		"|t0 true|Ada|sesame|true|Dear all|drawn late|true|")
	panel.CopyTyped()
	if got := panel.TakeCopied(); got != "drawn late\n\nAda\n\nDear all\n\nfirst row\n\nin a frame" || posts.Load() != 1 || panel.State().Pin == "" {
		t.Errorf("the copy is %q, the form was posted %d times, and the panel is %+v", got, posts.Load(), panel.State())
	}

	eval(t, panel, `sessionStorage.token = "t1"; window.left = 2`)
	panel.Reload(false)
	becomes(t, panel, "[window.left, window.atStart].join()", ",t1 true")
}

func TestAPasswordThatIsShownIsNotCopied(t *testing.T) {
	useNode(t)
	home := sites.Page(`<input id=who><input id=pin type=password><input id=shown autocomplete=new-password><input type=range><input type=color>`)
	panel := shared.drive(t, home)
	show(t, panel, image.Pt(900, 300), 1)
	for _, id := range []string{"who", "pin", "shown"} {
		click(t, panel, "#"+id)
		becomes(t, panel, "document.activeElement.id", id)
		panel.Paste("typed in " + id)
		becomes(t, panel, id+".value", "typed in "+id)
	}
	driver{agent: t.Name()}.gets(t, "evaluate", params{"function": `() => { pin.type = "text" }`}, "")
	panel.Disarm()
	loaded(t, panel, home)
	becomes(t, panel, "who.value", "typed in who")
	if typed := panel.State().Notice.Typed; typed != "typed in who" {
		t.Errorf("the notice offers to copy %q", typed)
	}
}

func TestAnAgentMovedToItsPopupLeavesNoScriptBehind(t *testing.T) {
	useNode(t)
	home, other, l := sites.Page("app"), sites.Page("the popup"), newListener()
	panel, d := shared.open(t, home), driver{agent: t.Name()}
	must(t, arm(panel, t.Name()))
	d.gets(t, "evaluate", params{"function": fmt.Sprintf("() => { %s; open(%q) }", l.beacon(), other)}, "")
	l.hears(t)
	eventually(t, "the popup opens", func() bool { return len(shared.popups(panel)) == 1 })
	popup := shared.popups(panel)[0]
	loaded(t, popup, other)
	must(t, arm(popup, t.Name()))
	d.gets(t, "snapshot", nil, "the popup")
	l.fallsSilent(t, popup)
	scripted := current(popup)
	if popup.Disarm(); current(popup) == scripted {
		t.Error("the popup, which the script could reach, was kept")
	}
}

func TestAPageStuckInALoopIsStillReplaced(t *testing.T) {
	useNode(t)
	home := sites.Page("app")
	panel := shared.drive(t, home)
	driver{agent: t.Name()}.gets(t, "evaluate", params{"function": "() => { onmessage = () => { for (;;); } }"}, "")
	eval(t, panel, "postMessage(1)")
	panel.Disarm()
	loaded(t, panel, home)
	becomes(t, panel, "document.body.innerText", "app")
}

func TestAnAddressThatCannotBeOpenedAgainGivesWayToThePageBeforeIt(t *testing.T) {
	home := sites.Page(`<a id=view target=_blank>view</a><script>view.href = URL.createObjectURL(new Blob(["report"], {type: "text/plain"}))</script>`)
	panel := shared.open(t, home)
	show(t, panel, image.Pt(400, 300), 1)
	click(t, panel, "#view")
	eventually(t, "the popup opens", func() bool { return len(shared.popups(panel)) == 1 })
	eval(t, panel, "location = view.href")
	for _, p := range []*Panel{panel, shared.popups(panel)[0]} {
		eventually(t, "the blob shows", func() bool { return strings.HasPrefix(p.State().URL, "blob:") })
		if got := p.State().Lasting; got != home {
			t.Errorf("it would open again at %q", got)
		}
	}
}
