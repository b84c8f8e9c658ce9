//go:build unix

package links

import (
	"testing"

	"quay/term"
)

func TestOnlyWebAndMailLinksReachTheSystem(t *testing.T) {
	for link, want := range map[term.Link]term.Link{
		{URL: "HTTPS://example.com/a"}:         {URL: "https://example.com/a"},
		{URL: "mailto:a@example.com"}:          {URL: "mailto:a@example.com"},
		{URL: "file:///tmp/run%20me.sh"}:       {Path: "/tmp/run me.sh"},
		{Path: "src/a.go", Line: 4, Column: 2}: {Path: "/shop/src/a.go", Line: 4, Column: 2},
		{URL: "javascript:alert(1)"}:           {},
		{URL: "vscode://file/a"}:               {},
		{URL: "/tmp/run.sh"}:                   {},
		{URL: "http://bad host/"}:              {},
	} {
		if got, err := Resolve(link, "/shop"); got != want || (err != nil) != (want == term.Link{}) {
			t.Errorf("%+v leads to %+v (%v), want %+v", link, got, err, want)
		}
	}
}
