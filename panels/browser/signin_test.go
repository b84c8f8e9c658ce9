package browser

import (
	"fmt"
	"net/http"
	"testing"
)

// accountPage signs in with ?as=NAME, under a cookie of its own.
func accountPage(cookie string) string {
	return sites.Handle(func(w http.ResponseWriter, r *http.Request) {
		if name := r.URL.Query().Get("as"); name != "" {
			http.SetCookie(w, &http.Cookie{Name: cookie, Value: name, HttpOnly: true, MaxAge: 3600})
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, "<body>", r.CookiesNamed(cookie))
	})
}

const storedName = `new Promise(done => {
	const opening = indexedDB.open("account")
	opening.onupgradeneeded = () => opening.result.createObjectStore("users").put(globalThis.who ?? "nobody", 1)
	opening.onsuccess = () => opening.result.transaction("users").objectStore("users").get(1).onsuccess = e => { opening.result.close(); done(e.target.result) }})`

func TestASignInMadeInAPinnedPageStaysInTheIdentity(t *testing.T) {
	dir, home := t.TempDir(), accountPage("kept")
	w := newWorld(dir)
	defer w.Close()
	signedIn := func(p *Panel, name string) {
		t.Helper()
		if got, want := eval(t, p, storedName+`.then(stored => [document.body.innerText, localStorage.kept, stored].join(" "))`), fmt.Sprintf("[kept=%s] %[1]s ada", name); got != want {
			t.Fatalf("the page has %q, want %q", got, want)
		}
	}
	panel := w.drive(t, home+"?as=ada")
	eval(t, panel, `localStorage.kept = who = "ada"; `+storedName)
	// A public page's cookie that reaches the jar stays there.
	eval(t, panel, fmt.Sprintf(`fetch(%q, {mode: "no-cors", credentials: "include"}).then(() => 0)`, sites.Mail+"/login"))
	for _, outcome := range []Outcome{Display, DrivePinned} {
		must(t, panel.OpenFor(t.Context(), t.Name(), outcome, home))
		loaded(t, panel, home)
		signedIn(panel, "ada")
	}
	eval(t, panel, `localStorage.kept = "bo"; fetch("?as=bo").then(() => 0)`)
	w.Close()

	w = newWorld(dir)
	defer w.Close()
	signedIn(w.open(t, home), "bo")
	becomes(t, w.open(t, sites.Mail+"/after-the-jar"), "document.querySelector('p').innerText", "signed out")
}

func TestAPinnedPageSavesItsSignInWhileItIsOpenAndSparesWhatItWasNotGiven(t *testing.T) {
	home := accountPage("open")
	user := shared.open(t, home)
	const database = `new Promise(done => {
		const opening = indexedDB.open("drawings")
		opening.onupgradeneeded = () => opening.result.createObjectStore("all").put(first, 1)
		opening.onsuccess = () => opening.result.transaction("all").objectStore("all").get(1).onsuccess = e => { opening.result.close(); done(String(e.target.result)) }})`
	eval(t, user, `first = new Uint8Array([1, 2]); `+database) // JSON cannot hold it, so no jar gets it.
	defer eval(t, user, `localStorage.clear(); indexedDB.deleteDatabase("drawings"); 0`)

	pinned := shared.drive(t, home+"?as=ada")
	eval(t, user, `localStorage.theme = "dark"`)
	eval(t, pinned, `first = "empty"; `+database+`.then(() => localStorage.session = "ada")`)
	becomes(t, user, `fetch("").then(r => r.text()).then(text => text + localStorage.session)`, "<body>[open=ada]ada")
	if got := eval(t, user, database+`.then(kept => kept + localStorage.theme)`); got != "1,2dark" {
		t.Errorf("the identity is left with %q", got)
	}
}
