package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"quay/panels/browser/browsertest"
	"quay/panels/browser/playwright"
)

// WithBrowser lets Quay run Chromium against mock sites only, and gives it Node and Playwright MCP.
// The fetch is done here because the throwaway home has no npm settings; playwright's own test covers it.
func WithBrowser(t testing.TB, q *Quay) *browsertest.Sites {
	t.Helper()
	sites := browsertest.Serve()
	t.Cleanup(sites.Close)
	flags, _ := json.Marshal(browsertest.Flags())
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), fmt.Sprintf("version = 1\nbrowser_flags = %s\n", flags))
	fetched := &playwright.Installation{Dir: browsertest.PlaywrightDir(), Environ: os.Environ, LookPath: exec.LookPath}
	if _, err := fetched.Script(t.Context()); err != nil {
		t.Fatal(err)
	}
	name := "playwright-mcp-" + playwright.Version
	q.Exec("mkdir", "-p", filepath.Join(q.QuayHome, "cache"))
	q.Exec("ln", "-s", filepath.Join(fetched.Dir, name), filepath.Join(q.QuayHome, "cache", name))
	if err := q.InstallPinned("node"); err != nil {
		t.Fatal(err)
	}
	return sites
}

func BrowsersOf(q *Quay) []Info {
	return slices.DeleteFunc(q.Panels(), func(p Info) bool { return p.Kind != "browser" })
}
