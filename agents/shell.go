package agents

import (
	"cmp"
	"fmt"
)

const installPowerShell = "install PowerShell 7 with `winget install Microsoft.PowerShell`"

// shellArgv is the command line of a Shell, PowerShell Console or Custom
// Command terminal. None of them takes custom flags.
func (l *Launch) shellArgv() []string {
	windows := l.Host.Windows()
	switch kind := l.CLI.Kind; {
	case kind == CustomCommand && len(l.Argv) > 0:
		return l.Argv
	case kind == CustomCommand && windows:
		return []string{"pwsh.exe", "-NoProfile", "-NoLogo", "-NoExit", "-Command", l.Command}
	case kind == CustomCommand:
		return []string{"sh", "-c", l.Command}
	case kind == PowerShell && windows:
		return []string{"pwsh.exe", "-NoProfile", "-NoLogo"}
	case kind == PowerShell:
		return []string{"sh"}
	case windows:
		return []string{"pwsh.exe", "-NoLogo"}
	case l.Host.OS == "darwin":
		// Terminals on macOS start login shells, and users' files rely on it.
		return []string{cmp.Or(l.Env.Get("SHELL"), "/bin/zsh"), "-l"}
	default:
		return []string{cmp.Or(l.Env.Get("SHELL"), "sh")}
	}
}

func (l *Launch) shellCommand() (Command, error) {
	argv := l.shellArgv()
	program, ok := l.named(argv[0])
	switch {
	case ok:
		return l.direct(program, argv[1:])
	case argv[0] == "sh":
		// A workspace's PATH may name only an agent's folder.
		return Command{Path: "/bin/sh", Args: argv}, nil
	case argv[0] == "pwsh.exe":
		return Command{}, fmt.Errorf("pwsh.exe is not on this terminal's PATH; %s", installPowerShell)
	default:
		return Command{}, fmt.Errorf("cannot run %q: there is no such program on this terminal's PATH or at that path", argv[0])
	}
}
