package browser

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"quay/panels/browser/chrome"
)

var (
	loopbackAddresses = []string{
		"http://localhost", "http://localhost:3000/a?b#c", "HTTP://LOCALHOST/", "https://app.localhost:8443/", "http://a.b_c.localhost/",
		"http://127.0.0.1:5173/", "http://[::1]:80/", "http://user:pass@localhost/", "http://localhost/100%", "http://localhost?@evil.test",
	}
	publicAddresses = []string{
		"http://localhost@evil.test/", "http://evil.test#@localhost/", "http://evil.test/localhost", "http://localhost.evil.test/", "http://evillocalhost/",
		"http://ⓛocalhost/", "http://localhost./", "http://a.localhost./", "http://.localhost/", "http://evil.test／.localhost", "http://\u212a.localhost/",
		"http://127.1/", "http://2130706433/", "http://0x7f.1/", "http://0177.0.0.1/", "http://127.0.0.1./", "http://0127.0.0.1/", "http://0/",
		"http://[0:0:0:0:0:0:0:1]/", "http://[::ffff:127.0.0.1]/", "http://[::1%25.localhost]/",
	}
	refusedAddresses = []string{
		`http://evil.test\@localhost/`, `http://evil.test\.localhost/`, `http://localhost\@evil.test/`, "http://%6cocalhost/", "http://local\thost/", " http://localhost/",
		"http:localhost", "http:///evil.test/", "javascript://localhost/%0a1", "file://localhost/x", "localhost:3000", "http://localhost:99999/",
		"view-source:http://localhost/", "chrome://history", "data:,http://localhost", "",
	}
)

func TestDecideSettlesTheThreeOutcomesOnTheParsedHost(t *testing.T) {
	check := func(addresses []string, driven Outcome) {
		for _, address := range addresses {
			if got, err := Decide("drive", address); got != driven || err != nil {
				t.Errorf("drive %q = %v, %v; want %v", address, got, err, driven)
			}
			if got, err := Decide("display", address); got != Display || err != nil {
				t.Errorf("display %q = %v, %v", address, got, err)
			}
		}
	}
	check(loopbackAddresses, DrivePinned)
	check(publicAddresses, DriveUnarmed)
	for _, address := range append(refusedAddresses, "http://localhost/"+strings.Repeat("a", maxURL)) {
		if got, err := Decide("drive", address); err == nil {
			t.Errorf("drive %.40q = %v, want a refusal", address, got)
		}
	}
	if _, err := Decide("read", "http://localhost/"); err == nil {
		t.Error("an unknown purpose was taken")
	}
}

// Chrome's parser is the judge: what Quay calls loopback, Chrome must too.
func TestWhatQuayCallsLoopbackIsLoopbackToChrome(t *testing.T) {
	pieces := []string{"localhost", "localhost", "localhost", "127.0.0.1", "[::1]", "evil.test", "@", "@", ":", "80", ".", "/", `\`, "#", "?", "%2f", "%40", "\t", " ", "／", "。", ";", "["}
	random := rand.New(rand.NewPCG(7, 7))
	addresses := loopbackAddresses
	for len(addresses) < 3000 {
		address := "http://"
		for range 1 + random.IntN(6) {
			address += pieces[random.IntN(len(pieces))]
		}
		if IsLoopback(address) {
			addresses = append(addresses, address)
		}
	}
	got := eval(t, shared.open(t, sites.Page("")), fmt.Sprintf(
		`%s.filter(a => !/^(.+\.)?localhost$|^127\.0\.0\.1$|^\[::1\]$/.test(URL.parse(a)?.hostname ?? "localhost")).join("\n")`, chrome.Encode(addresses)))
	if got != "" {
		t.Errorf("Chrome reads these as public:\n%s", got)
	}
}

func TestAddressCompletesWhatAPersonTypes(t *testing.T) {
	for typed, want := range map[string]string{
		"": Blank, " localhost:3000/a ": "http://localhost:3000/a", "app.localhost": "http://app.localhost", "[::1]:80": "http://[::1]:80",
		"example.test/a": "https://example.test/a", "box.test:8080": "http://box.test:8080", "192.0.2.1": "http://192.0.2.1", "http://example.test": "http://example.test",
		"two words": "", "file:///etc": "", "chrome://history": "", "javascript:alert(1)": "", "view-source:http://localhost": "",
	} {
		if got, err := Address(typed); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("Address(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func FuzzAddress(f *testing.F) {
	for _, seed := range append(append(refusedAddresses, publicAddresses...), loopbackAddresses...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if address, err := Address(typed); err == nil && (pin{}).check(address) != nil {
			t.Errorf("%q became %q, which no page may load", typed, address)
		}
		if IsLoopback(typed) {
			// Chrome ends the host at a backslash and drops tabs and newlines from it.
			_, rest, _ := strings.Cut(typed, "://")
			if end := strings.IndexAny(rest+"/", "/?#"); strings.ContainsAny(rest[:end], "\\\t\r\n ") {
				t.Errorf("%q counts as loopback", typed)
			}
		}
	})
}

func TestAddressWithoutSecrets(t *testing.T) {
	for address, want := range map[string]string{
		"https://ada:sesame@mail.test:8443/a/b@c?code=1#token": "https://mail.test:8443/a/b@c",
		"http://localhost?next=/inbox":                         "http://localhost",
		"mailto:ada@mail.test":                                 "mailto:",
		Blank:                                                  Blank,
	} {
		if got := WithoutSecrets(address); got != want {
			t.Errorf("%s gave %q, want %q", address, got, want)
		}
	}
}
