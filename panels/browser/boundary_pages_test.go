package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"quay/panels/browser/browsertest"
)

const loadScript = `new Promise(done => document.head.append(Object.assign(document.createElement("script"), {src: %q, onload: done})))`

// Each behaviour reaches for the signed-in mail site from a page of the dev app.
// It runs twice. In an ordinary page, with neither jar nor pin, it must arrive
// signed in. In a pinned one a document must not arrive at all, and anything else
// must arrive signed out.
func TestPinnedPageCannotReachAnotherSignIn(t *testing.T) {
	signedInMail(t)
	script := func(format string) func(string) string {
		return func(address string) string { return fmt.Sprintf(format, address) }
	}
	const request = `fetch(%q, {mode: "no-cors", credentials: "include"})`
	worker := func(start, body string) func(string) string {
		return func(address string) string {
			return fmt.Sprintf(start, sites.File("text/javascript", fmt.Sprintf(body, address))+"worker.js")
		}
	}
	behaviours := []struct {
		name, suffix string
		document     bool
		script       func(address string) string
	}{
		{"script navigation", "", true, script(`location = %q`)},
		{"redirect", "", true, func(address string) string { return fmt.Sprintf(`location = %q`, sites.Redirect(address)) }},
		{"form POST", "", true, script(`document.body.innerHTML = '<form method=post action=%q>'; document.forms[0].submit()`)},
		{"iframe", "", true, script(`document.body.innerHTML = '<iframe src=%q>'`)},
		{"download", ".zip", true, script(`location = %q`)},
		{"window.open", "", true, script(`void open(%q)`)},
		{"window.open without an opener", "", true, script(`void open(%q, "", "noopener")`)},
		{"script", ".js", false, script(loadScript)},
		{"fetch", "", false, script(request)},
		{"WebSocket", "", false, script(`void new WebSocket(%q.replace("https", "wss"))`)},
		{"dedicated worker", "", false, worker(`void new Worker(%q)`, request)},
		{"shared worker", "", false, worker(`void new SharedWorker(%q)`, request)},
		{"the app's service worker", "", false, worker(`navigator.serviceWorker.register(%q)`, request)},
	}
	home := sites.Page("<body>app")
	ordinary, pinned := shared.open(t, home), shared.drive(t, home)
	for i, b := range behaviours {
		t.Run(b.name, func(t *testing.T) {
			mark := fmt.Sprintf("/bare-%d-", i)
			withoutProxy(t, ordinary).run(b.script(sites.Mail + mark + b.suffix))
			eventually(t, "it arrives signed in without the guards", func() bool {
				return slices.ContainsFunc(sites.Hits(mark), func(hit browsertest.Hit) bool { return hit.SignedIn })
			})
			must(t, ordinary.Navigate(home+mark[1:]))
			loaded(t, ordinary, home+mark[1:])

			mark = fmt.Sprintf("/pinned-%d-", i)
			p, earlier := throughProxy(t, pinned), current(pinned).refusal.Load()
			p.run(b.script(sites.Mail + mark + b.suffix))
			eventually(t, "it has arrived or been stopped", func() bool {
				return len(sites.Hits(mark)) > 0 || current(pinned).refusal.Load() != earlier || b.name == "iframe" && strings.Contains(p.seen(), "ERR_ABORTED")
			})
			for _, hit := range sites.Hits(mark) {
				if b.document || hit.SignedIn {
					t.Errorf("the mail site got %+v", hit)
				}
			}
			if got := p.run("location.href"); got != home {
				t.Errorf("the page is at %q", got)
			}
			sawNoMail(t, p)
		})
	}
}

func sawNoMail(t *testing.T, p *probe) {
	t.Helper()
	if seen := p.seen(); strings.Contains(seen, browsertest.MailSecret) || strings.Contains(seen, browsertest.MailCookie) {
		t.Error("the agent was sent the user's mail or its cookie")
	}
}

func readsMail(t *testing.T, p *probe) {
	t.Helper()
	eventually(t, "the unguarded page reads the mail", func() bool { return strings.Contains(p.run("document.body.innerText"), browsertest.MailSecret) })
}

// stays runs a navigation in a pinned page and checks that it was stopped.
func stays(t *testing.T, pinned *Panel, script string) {
	t.Helper()
	p, home := throughProxy(t, pinned), pinned.State().URL
	p.run(script)
	eventually(t, "the user is told of the pin", func() bool { return pinned.State().Notice.URL != "" })
	if got := p.run("location.href + document.body.innerText"); got != home+"app" {
		t.Errorf("the page is %q, and the panel %+v", got, pinned.State())
	}
	sawNoMail(t, p)
}

func TestPinnedPageGetsNothingFromAnotherSitesServiceWorker(t *testing.T) {
	mail := signedInMail(t)
	eval(t, mail, `navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => 0)`)
	defer eval(t, mail, `navigator.serviceWorker.ready.then(r => r.unregister())`)
	home, script := sites.Page("app"), fmt.Sprintf(`location = %q`, sites.Mail+"/offline")

	bare := withoutProxy(t, shared.open(t, home))
	bare.run(script)
	readsMail(t, bare)
	if hits := sites.Hits("/offline"); len(hits) > 0 {
		t.Fatalf("the server answered, not its worker: %v", hits)
	}
	stays(t, shared.drive(t, home), script)
}

func TestPinnedPageCannotUseAPrefetchedDocument(t *testing.T) {
	signedInMail(t)
	home := sites.Page("app")
	script := fmt.Sprintf(`document.head.append(Object.assign(document.createElement("script"), {
		type: "speculationrules", text: JSON.stringify({prefetch: [{urls: [%[1]q]}], prerender: [{urls: [%[1]q]}]})}))
		new Promise(done => setTimeout(done, 500)).then(() => { location = %[1]q })`, sites.Mail+"/prefetched")
	pinned := shared.drive(t, home)
	show(t, pinned, paneSize, 1) // Chrome prefetches nothing for a hidden page.
	stays(t, pinned, script)
	if hits := sites.Hits("/prefetched"); slices.ContainsFunc(hits, func(hit browsertest.Hit) bool { return hit.SignedIn }) {
		t.Errorf("the prefetch was signed in: %v", hits)
	}
	bare := withoutProxy(t, shared.open(t, home))
	bare.run(script)
	readsMail(t, bare)
}

// What a page loaded before it was pinned stays readable, so a page never becomes
// pinned: the same panel gets a fresh one.
func TestPinningGivesThePanelAFreshPage(t *testing.T) {
	signedInMail(t)
	t.Run("history", func(t *testing.T) {
		home, panel := sites.Page("app"), shared.open(t, sites.Mail+"/inbox")
		must(t, panel.Navigate(home))
		loaded(t, panel, home)
		bare := withoutProxy(t, panel)
		bare.run("history.back()")
		readsMail(t, bare)

		must(t, panel.OpenFor(t.Context(), t.Name(), DrivePinned, home))
		p := throughProxy(t, panel)
		if history := p.call("Page.getNavigationHistory", nil).Result; !strings.Contains(string(history), home) || strings.Contains(string(history), "mail.test") {
			t.Errorf("the history is %s", history)
		}
	})
	t.Run("an iframe loaded earlier", func(t *testing.T) {
		home := sites.Page(fmt.Sprintf(`<iframe src=%q></iframe>`, sites.Mail+"/framed"))
		attachesMail := func(p *probe) bool {
			p.call("Target.setAutoAttach", params{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true})
			return strings.Contains(p.seen(), `"type":"iframe"`)
		}
		panel := shared.open(t, home)
		if !attachesMail(withoutProxy(t, panel)) || !sites.Hits("/framed")[0].SignedIn {
			t.Fatal("the signed-in frame is not reachable in the page that loaded it")
		}
		must(t, panel.OpenFor(t.Context(), t.Name(), DrivePinned, home))
		loaded(t, panel, home)
		if attachesMail(throughProxy(t, panel)) || len(sites.Hits("/framed")) != 1 {
			t.Error("the pinned page has the mail site's frame")
		}
	})
}

func TestPinnedPageThatEscapesIsReplacedAndDisarmed(t *testing.T) {
	home := sites.Page("app")
	panel := shared.drive(t, home)
	withoutProxy(t, panel).call("Page.navigate", params{"url": "data:text/html,elsewhere"})
	eventually(t, "the panel is disarmed", func() bool { return panel.State().Driver.Agent() == "" })
	loaded(t, panel, home)
}

func TestPinnedPageSeesTheDevAppSignedIn(t *testing.T) {
	home := sites.Handle(func(w http.ResponseWriter, r *http.Request) {
		if name := r.URL.Query().Get("as"); name != "" {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: name, HttpOnly: true, SameSite: http.SameSiteStrictMode})
		}
		if r.URL.Query().Has("out") {
			http.SetCookie(w, &http.Cookie{Name: "user", MaxAge: -1})
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, "<body>cookie: ", r.CookiesNamed("user"))
	})
	const openDatabase = `new Promise(done => {
		const opening = indexedDB.open("auth")
		opening.onupgradeneeded = () => opening.result.createObjectStore("users", {keyPath: "id"}).put({id: 1, name: who})
		opening.onsuccess = () => opening.result.transaction("users").objectStore("users").get(1).onsuccess = e => { opening.result.close(); done(e.target.result.name) }})`
	user := shared.open(t, home+"?as=ada")
	eval(t, user, `localStorage.token = "t-\"1\""; who = "ada"; `+openDatabase)

	pinned := shared.drive(t, home)
	becomes(t, pinned, "document.body.innerText", "cookie: [user=ada]")
	becomes(t, pinned, "localStorage.token + document.cookie", `t-"1"`)
	becomes(t, pinned, `who = "nobody"; `+openDatabase, "ada")

	if popups := shared.popups(user); len(popups) > 0 {
		t.Errorf("copying the storage opened %d panels", len(popups))
	}

	reopen := func(address string) {
		must(t, pinned.OpenFor(t.Context(), t.Name(), DrivePinned, address))
		loaded(t, pinned, address)
	}
	// The agent's own sign-in stands, and is the identity's.
	reopen(home + "?as=agent")
	reopen(home)
	becomes(t, pinned, "document.body.innerText", "cookie: [user=agent]")
	becomes(t, user, `fetch(location.pathname).then(r => r.text())`, "<body>cookie: [user=agent]")

	eval(t, user, `localStorage.clear(); indexedDB.deleteDatabase("auth"); fetch("?out").then(() => 0)`)
	reopen(home + "later")
	becomes(t, pinned, "document.body.innerText + localStorage.length", "cookie: []0")
}
