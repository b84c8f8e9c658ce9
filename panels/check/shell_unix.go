//go:build unix

package check

import "quay/term/pty"

// shellCommand gives text no input, so that a question fails the check at once.
func shellCommand(text string) (pty.Command, error) {
	return pty.Command{Path: "/bin/sh", Args: []string{"sh", "-c", "exec </dev/null; " + text}}, nil
}
