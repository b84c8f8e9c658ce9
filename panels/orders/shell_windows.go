package orders

import (
	"fmt"
	"os/exec"

	"quay/term/pty"
)

func shellCommand(text string) (pty.Command, error) {
	path, err := exec.LookPath("pwsh.exe")
	if err != nil {
		return pty.Command{}, fmt.Errorf("checks run in PowerShell 7: %w", err)
	}
	return pty.Command{Path: path, Args: []string{"pwsh.exe", "-NoProfile", "-NoLogo", "-NonInteractive", "-Command", text}}, nil
}
