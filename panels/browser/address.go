package browser

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

const (
	// Blank is the address of an empty page.
	Blank = "about:blank"
	// maxURL is the longest address Chrome loads.
	maxURL = 2 << 20
)

// ErrPinned answers an agent that tries to take a pinned panel off loopback.
var ErrPinned = errors.New("This panel is pinned to loopback origins and cannot navigate there; ask the user for a browser panel they arm themselves.")

// parseOrigin returns the scheme and host of an http or https address. It refuses
// what Go and Chrome might read differently, and leaves the path to Chrome, which
// takes many that Go does not.
func parseOrigin(address string) (*url.URL, error) {
	if len(address) > maxURL {
		return nil, fmt.Errorf("The address is longer than the %d MB that Chrome loads.", maxURL>>20)
	}
	scheme, rest, ok := strings.Cut(address, "://")
	scheme = strings.ToLower(scheme)
	if !ok || scheme != "http" && scheme != "https" {
		return nil, fmt.Errorf("A browser panel opens only http:// and https:// addresses, not %.80q.", address)
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	origin, err := url.Parse(scheme + "://" + rest)
	if err == nil && origin.Port() != "" {
		_, err = strconv.ParseUint(origin.Port(), 10, 16)
	}
	if err != nil || origin.Hostname() == "" {
		return nil, fmt.Errorf("%.80q has no valid host and port. Write it like http://localhost:3000/.", address)
	}
	return &url.URL{Scheme: scheme, Host: origin.Host}, nil
}

// IsLoopback reports whether an address is http or https on localhost, 127.0.0.1,
// [::1] or a name under localhost. Other spellings of those hosts count as public.
func IsLoopback(address string) bool {
	origin, err := parseOrigin(address)
	return err == nil && loopbackHost(origin.Hostname())
}

func loopbackHost(host string) bool {
	if host == "127.0.0.1" || host == "::1" {
		return true
	}
	// Checked before lower-casing, which turns some other letters into ASCII.
	if strings.ContainsFunc(host, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.", r)
	}) {
		return false
	}
	host = "." + strings.ToLower(host)
	return strings.HasSuffix(host, ".localhost") && !strings.Contains(host, "..")
}

// Address completes what a person typed: "localhost:3000" and "example.com/a"
// get a scheme, and nothing gives a blank page.
func Address(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" || typed == Blank {
		return Blank, nil
	}
	first, _, _ := strings.Cut(typed, "/")
	if strings.HasSuffix(first, ":") && !strings.HasSuffix(first, "]:") {
		return typed, pin{}.check(typed)
	}
	address := "https://" + typed
	origin, err := parseOrigin(address)
	if err != nil {
		return "", fmt.Errorf("%.80q is not a web address. Type one like localhost:3000 or example.com.", typed)
	}
	// A port or a bare number means a development server, which rarely has TLS.
	if host := origin.Hostname(); loopbackHost(host) || origin.Port() != "" && origin.Port() != "443" || strings.Trim(host, "0123456789.") == "" {
		address = "http://" + typed
	}
	return address, nil
}

// Host is the host and port of an address, for display.
func Host(address string) string {
	origin, err := parseOrigin(address)
	if err != nil {
		return ""
	}
	return origin.Host
}

// WithoutSecrets is an address less its user name, password, query and fragment.
// Of one that is not http or https, which may be the content itself, only the scheme is left.
func WithoutSecrets(address string) string {
	origin, err := parseOrigin(address)
	if err != nil {
		if scheme, _, ok := strings.Cut(address, ":"); ok && address != Blank {
			return scheme + ":"
		}
		return address
	}
	_, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	if _, path, ok := strings.Cut(rest, "/"); ok {
		return origin.String() + "/" + path
	}
	return origin.String()
}
