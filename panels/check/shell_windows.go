package check

import (
	"errors"
	"os"

	"quay/agents"
	"quay/term/pty"
)

func shellCommand(text string) (pty.Command, error) {
	// As for a terminal, so that it is found as soon as it is installed.
	path, found := agents.ThisHost(os.Environ(), "", "").FindOnPath("pwsh.exe")
	if !found {
		return pty.Command{}, errors.New("checks run in PowerShell 7; install it with `winget install Microsoft.PowerShell`")
	}
	return pty.Command{Path: path, Args: []string{"pwsh.exe", "-NoProfile", "-NoLogo", "-NonInteractive", "-Command", text}}, nil
}
