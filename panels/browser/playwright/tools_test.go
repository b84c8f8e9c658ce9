package playwright

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"quay/panels/browser/browsertest"
)

func TestEmbeddedToolListIsStockWithoutTheUnsafeTool(t *testing.T) {
	npmRuns := 0
	installation := &Installation{Dir: t.TempDir(), Environ: os.Environ, LookPath: func(program string) (string, error) {
		if program == "npm" {
			npmRuns++
		}
		return browsertest.LookPath(program)
	}}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	// It dials the endpoint only on a tool call, and none is made.
	server, err := installation.Start(ctx, "ws://127.0.0.1:0/", "Bearer none", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	listed, err := server.request(ctx, "tools/list", struct{}{})
	stop()
	<-server.Exited()
	if err != nil {
		t.Fatal(err)
	}
	var stock struct{ Tools []map[string]any }
	var embedded []map[string]any
	if json.Unmarshal(listed, &stock) != nil || json.Unmarshal(toolsJSON, &embedded) != nil {
		t.Fatal("a list is not JSON")
	}
	count := len(stock.Tools)
	safe := slices.DeleteFunc(stock.Tools, func(tool map[string]any) bool { return tool["name"] == UnsafeTool })
	if len(safe) != count-1 || !reflect.DeepEqual(safe, embedded) {
		t.Errorf("tools.json differs from the list of Playwright MCP %s", Version)
	}
	if _, err := installation.Script(t.Context()); err != nil || npmRuns != 1 {
		t.Errorf("npm ran %d times: %v", npmRuns, err)
	}
}

func TestForgedLinksReadNothingOutsideTheFolder(t *testing.T) {
	dir := t.TempDir()
	outside := filepath.Join(dir, "secret")
	if err := os.WriteFile(outside, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{outside, "../secret", "./../secret"} {
		link := "- [Snapshot](" + name + ")"
		if got := folder(filepath.Join(dir, "files")).resolveLinks(link, true); got != link {
			t.Errorf("%s became %q", link, got)
		}
	}
}

func TestUploadOverTheLimitIsRefused(t *testing.T) {
	project := t.TempDir()
	if err := os.WriteFile(filepath.Join(project, "big"), make([]byte, MaxTransfer/2+1), 0o600); err != nil {
		t.Fatal(err)
	}
	request, _ := NewRequest("browser_file_upload", json.RawMessage(`{"paths": ["big", "big"]}`))
	if err := folder(t.TempDir()).confine(request, project); err == nil || !strings.Contains(err.Error(), "at most 50 MB") {
		t.Errorf("got %v", err)
	}
}

func TestUsersVariablesCannotReconfigurePlaywright(t *testing.T) {
	got := withoutOverrides([]string{"PATH=/bin", "PLAYWRIGHT_MCP_ALLOW_UNRESTRICTED_FILE_ACCESS=1", "NODE_OPTIONS=-r x", "PWD=/a", "https_proxy=x"})
	if !slices.Equal(got, []string{"PATH=/bin", "PWD=/a"}) {
		t.Errorf("got %q", got)
	}
}
