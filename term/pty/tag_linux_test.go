package pty

import (
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestWhatQuayStartsBesideATaggedProgramIsSpared(t *testing.T) {
	tag, bystander := t.TempDir(), exec.Command("sleep", "600")
	if err := tagged(tag, bystander.Start); err != nil {
		t.Fatal(err)
	}
	EndTagged(time.Second, tag)
	bystander.Process.Signal(syscall.SIGTERM)
	bystander.Wait()
	if by := bystander.ProcessState.Sys().(syscall.WaitStatus).Signal(); by != syscall.SIGTERM {
		t.Errorf("it was ended by %v", by)
	}
}
