package hosts

import (
	"net/url"
	"slices"
	"strings"

	"quay/panels/api"
	"quay/panels/browser"
)

// openSignIn takes the link of a CLI on a host that waits for the browser to come back to its own
// localhost. The system's browser would go to this machine's.
func (f *hosts) openSignIn(address string) bool {
	w, project := f.w, f.w.Project()
	if project.Host == "" || !returnsToLoopback(address) {
		return false
	}
	w.DoThenType("Opening the page", func() error {
		_, err := w.User().Panels.New(api.Spec{Kind: api.BrowserKind, Dir: project.ID, URL: address, Focus: true})
		return err
	}, w.Report)
	return true
}

func returnsToLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && browser.Host(address) != "" && slices.ContainsFunc(parsed.Query()["redirect_uri"], browser.IsLoopback)
}

// signInLink is the web address in what ssh has printed while it connects, or "".
func signInLink(h *api.Host) string {
	for word := range strings.FieldsSeq(h.Said) {
		if strings.HasPrefix(word, "https://") {
			return word
		}
	}
	return ""
}
