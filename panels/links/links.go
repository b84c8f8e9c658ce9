// Package links decides where a link may lead. A program chose it, so only a web or mail address goes to the
// system's opener, which would run a script or start any scheme's handler. A file goes to an editor.
package links

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/pkg/browser"

	"quay/panels/paths"
	"quay/term"
)

var errScheme = errors.New("Quay opens only http, https, mailto and file links. Select this one to copy it.")

// Resolve returns a link that a program printed in dir with either a URL that Open takes, or an absolute Path.
func Resolve(link term.Link, dir string) (term.Link, error) {
	if link.URL != "" {
		address, err := url.Parse(link.URL)
		switch {
		case err == nil && address.Scheme == "file":
			link.URL, link.Path = "", address.Path
		case CanOpen(link.URL):
			return term.Link{URL: address.String()}, nil
		default:
			return term.Link{}, errScheme
		}
	}
	link.Path = paths.Resolve(link.Path, dir)
	return link, nil
}

// CanOpen reports whether address is a web or mail address.
func CanOpen(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https" || parsed.Scheme == "mailto")
}

// Open hands a web or mail address to the system. It blocks.
func Open(address string) error {
	if !CanOpen(address) {
		return errScheme
	}
	if err := browser.OpenURL(address); err != nil {
		return fmt.Errorf("Your browser could not be asked to open the link (%w). Select the link to copy it.", err)
	}
	return nil
}
