//go:build unix

package playwright

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"quay/panels/browser/browsertest"
)

func TestServerEndsWhenNodeIsALaunchersChild(t *testing.T) {
	launcher := filepath.Join(t.TempDir(), "node")
	node, err := browsertest.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(launcher, []byte("#!/bin/sh\n'"+node+"' \"$@\"\nexit $?\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	installation := &Installation{Dir: browsertest.PlaywrightDir(), Environ: os.Environ, LookPath: func(program string) (string, error) {
		if program == "node" {
			return launcher, nil
		}
		return exec.LookPath(program)
	}}
	t.Setenv("TMPDIR", t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	// It dials the endpoint only on a tool call, and none is made.
	server, err := installation.Start(ctx, "ws://127.0.0.1:0/", "Bearer none", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	installation.RemoveLeftovers()
	if len(foldersIn(os.TempDir(), privatePrefix)) != 1 {
		t.Error("a running server's folder was taken for a leftover")
	}
	stop()
	select {
	case <-server.Exited():
	case <-time.After(30 * time.Second):
		t.Fatal("Node is still running")
	}
}
