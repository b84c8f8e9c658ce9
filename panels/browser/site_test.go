package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"quay/panels/browser/browsertest"
)

func TestASitePinCoversOneHostAndItsCookies(t *testing.T) {
	site := pinTo("https://app.example.com/inbox")
	for address, want := range map[string]bool{
		"https://app.example.com/other": true, "HTTPS://App.Example.com:443/": true, Blank: true,
		"https://example.com/": false, "https://mail.example.com/": false, "https://app.example.com:8443/": false, "https://app.example.com.evil.test/": false,
		"https://app.example.com@evil.test/": false, `https://evil.test\@app.example.com/`: false, "http://localhost/": false, "file://app.example.com/x": false, "": false,
	} {
		if got := site.check(address) == nil; got != want {
			t.Errorf("%q may load: %v", address, got)
		}
	}
	for domain, want := range map[string]bool{
		"app.example.com": true, ".app.example.com": true, ".example.com": true,
		"example.com": false, "mail.example.com": false, ".ample.com": false, ".x.app.example.com": false, "localhost": false,
	} {
		if got := site.coversCookie(domain); got != want {
			t.Errorf("a cookie of %q is shared: %v", domain, got)
		}
	}
}

func TestAPanelArmedForOneSiteHoldsNoOtherSignIn(t *testing.T) {
	signedInMail(t)
	bank := strings.Replace(sites.Mail, "mail.test", "bank.test", 1)
	panel := shared.open(t, bank+"/login")
	eval(t, panel, `sessionStorage.step = "2"; localStorage.account = "ada"`)
	reachMail := func(mark string) []browsertest.Hit {
		throughProxy(t, panel).run(fmt.Sprintf(`fetch(%q, {mode: "no-cors", credentials: "include"})`, sites.Mail+mark))
		eventually(t, "the request has arrived", func() bool { return len(sites.Hits(mark)) > 0 })
		return sites.Hits(mark)
	}
	must(t, panel.Navigate(bank+"/account"))
	loaded(t, panel, bank+"/account")

	must(t, panel.Arm(t.Context(), t.Name(), panel.State(), ThisSite))
	loaded(t, panel, bank+"/account")
	p := throughProxy(t, panel)
	if got := p.run(`document.querySelector("p").innerText + sessionStorage.step + localStorage.account`); got != browsertest.MailSecret+"2ada" {
		t.Errorf("its own site shows %q", got)
	}
	if hits := reachMail("/from-one-site"); hits[0].SignedIn {
		t.Error("a request to another site was signed in")
	}
	if reply := p.call("Page.navigate", params{"url": sites.Mail + "/left"}); reply.Error == nil || !strings.Contains(reply.Error.Message, "armed for "+Host(bank)+" only") {
		t.Errorf("leaving gave %+v", reply.Error)
	}
	for _, script := range []string{`location = "/?then=%s"`, `void open(%q)`} {
		earlier := current(panel).refusal.Load()
		p.run(fmt.Sprintf(script, sites.Mail+"/left"))
		eventually(t, "it is stopped", func() bool { return current(panel).refusal.Load() != earlier || len(sites.Hits("/left")) > 0 })
	}
	must(t, panel.Navigate(sites.Mail+"/left"))
	if hits := sites.Hits("/left"); len(hits) > 0 || panel.State().Driver.Agent() == "" {
		t.Errorf("the other site got %v, and the panel is %+v", hits, panel.State())
	}

	must(t, panel.Arm(t.Context(), t.Name(), panel.State(), WholeIdentity))
	loaded(t, panel, bank+"/account")
	if hits := reachMail("/from-the-identity"); !slices.ContainsFunc(hits, func(hit browsertest.Hit) bool { return hit.SignedIn }) {
		t.Error("the whole identity has no sign-in there either, so the pin was not tested")
	}

	must(t, panel.Arm(t.Context(), t.Name(), panel.State(), ThisSite))
	panel.Disarm()
	must(t, panel.Navigate(sites.Mail+"/disarmed"))
	loaded(t, panel, sites.Mail+"/disarmed")
}
