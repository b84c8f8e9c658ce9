package browser

import (
	"fmt"
	"net"
	"strings"
	"unicode"
)

// pin is the addresses that a page is confined to: loopback, or one site. The zero value confines it to
// nothing. A pinned page lives in a jar, which holds only the sign-ins of those addresses.
type pin struct {
	loopback bool
	site     string // as siteOf gives it
}

var loopbackPin = pin{loopback: true}

// pinTo is the narrowest pin under which an address loads. An agent can have all of loopback for the asking.
func pinTo(address string) pin {
	if IsLoopback(address) {
		return loopbackPin
	}
	return pin{site: siteOf(address)}
}

// siteOf is an address's host and port as Chrome writes them, or "" if Chrome might read it as another.
func siteOf(address string) string {
	origin, err := parseOrigin(address)
	if err != nil || strings.ContainsFunc(origin.Host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return ""
	}
	usualPort := ":443"
	if origin.Scheme == "http" {
		usualPort = ":80"
	}
	return strings.TrimSuffix(strings.ToLower(origin.Host), usualPort)
}

func (p pin) isSet() bool { return p != pin{} }

// String names the pin for people, and is empty for none.
func (p pin) String() string {
	if p.loopback {
		return "loopback"
	}
	return p.site
}

// check refuses an address that a page with this pin may not load.
func (p pin) check(address string) error {
	switch {
	case address == Blank:
		return nil
	case p.isSet() && pinTo(address) != p:
		return p.refusal()
	}
	_, err := parseOrigin(address)
	return err
}

func (p pin) refusal() error {
	if p.loopback {
		return ErrPinned
	}
	return fmt.Errorf("This panel is armed for %s only and cannot navigate there; ask the user for a browser panel they arm themselves.", p.site)
}

// coversCookie reports whether a cookie of that domain is sent to the pin's hosts.
func (p pin) coversCookie(domain string) bool {
	if p.loopback {
		return loopbackHost(strings.Trim(domain, ".[]"))
	}
	host := p.site
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	// A leading dot means that the cookie is for the names below it too.
	return strings.Trim(domain, "[]") == strings.Trim(host, "[]") || strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain)
}
