//go:build unix

package agents

import (
	"os"
	"testing"
	"time"
)

func TestAnUnusedShellThatHangsAtItsStartIsEnded(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(home+"/.bashrc", []byte("sleep 600\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	shell, err := shellStart{path: "/bin/bash", env: []string{"HOME=" + home, "PATH=/usr/bin:/bin"}, forFolder: true}.start()
	if err != nil {
		t.Fatal(err)
	}
	shell.Close()
	select {
	case <-shell.ended:
	case <-time.After(time.Minute):
		t.Error("it still runs")
	}
}
