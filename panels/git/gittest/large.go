package gittest

import (
	"fmt"
	"strings"
	"testing"
)

// LargeChange returns a repository whose uncommitted diff adds and removes this
// many lines in all, spread over Go files. Every second line is rewritten.
func LargeChange(t testing.TB, files, lines int) string {
	t.Helper()
	repo := Repository(t)
	write := func(call string) {
		for file := range files {
			var text strings.Builder
			for n := range lines / files / 2 {
				fmt.Fprintf(&text, "// Line %d of invoice %d is billed by itself.\nvar line%[1]d = %[3]s(price[%[1]d]*quantity, \"EUR\")\n", n, file, call)
			}
			Write(t, repo, fmt.Sprintf("invoice/total%03d.go", file), text.String())
		}
	}
	write("round")
	Git(t, repo, "add", "--all")
	Git(t, repo, "commit", "--quiet", "--message", "Add the invoices")
	write("roundHalfEven")
	return repo
}
