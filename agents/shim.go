package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// On Windows npm installs a program as a .cmd file. cmd.exe ends an argument
// at a line break and expands what is in it, so no prompt or JSON may pass
// through one.

// cmdSyntax is what cmd.exe acts on in an argument.
const cmdSyntax = "&|<>^%!\"()\r\n"

func safeForCmd(args []string) bool { return !strings.ContainsAny(strings.Join(args, ""), cmdSyntax) }

// direct runs a program with no shell in between: a shim's target, for a shim.
func (l *Launch) direct(program Executable, args []string) (Command, error) {
	args = slices.Concat(program.Args, args)
	if !l.Host.Windows() || !hasExtension(program.path, ".cmd") {
		return Command{Path: program.path, Args: append([]string{program.name}, args...)}, nil
	}
	dir := program.path[:strings.LastIndexAny(program.path, `\/`)]
	script, err := l.Host.ReadFile(program.path)
	if err != nil {
		return Command{}, fmt.Errorf("cannot read the shim %s: %w", program.path, err)
	}
	relative, ok := shimTarget(string(script))
	if !ok {
		if strings.ContainsAny(program.path, "&^%") {
			return Command{}, fmt.Errorf("%s is a batch file, and cmd.exe would act on the &, ^ or %% in its path; move it to another folder", program.path)
		}
		if safeForCmd(args) {
			// Given a line that starts with a quote, cmd.exe drops that and the last one.
			return l.throughCmd("call", append([]string{program.path}, args...)), nil
		}
		return Command{}, fmt.Errorf("%s is a batch file, which cannot be given these arguments intact; put the program's .exe ahead of it on PATH", program.path)
	}
	target := l.Host.join(dir, relative)
	if hasExtension(target, ".exe") {
		return Command{Path: target, Args: append([]string{target}, args...)}, nil
	}
	// Like the shim, prefer a Node.js that lies beside it.
	node, ok := l.Host.Find("node.exe", dir+";"+l.Env.Get("PATH"))
	if !ok {
		return Command{}, fmt.Errorf("%s needs node.exe, which is not on this terminal's PATH; install Node.js", program.path)
	}
	return Command{Path: node, Args: append([]string{node, target}, args...)}, nil
}

// shimTarget returns what a shim runs, relative to the shim's folder. The
// shims of npm, pnpm and Yarn all end in a line like
//
//	"%_prog%" "%dp0%\node_modules\@openai\codex\bin\codex.js" %*
func shimTarget(script string) (string, bool) {
	end := strings.LastIndex(script, `" %*`)
	if end < 0 {
		if end = strings.LastIndex(script, `"   %*`); end < 0 {
			return "", false
		}
	}
	quoted := script[strings.LastIndexByte(script[:end], '"')+1 : end]
	for _, ownFolder := range []string{`%dp0%\`, `%~dp0\`} {
		if target, ok := strings.CutPrefix(quoted, ownFolder); ok {
			// Anyone's batch file may end so, and run its script with Python.
			return target, hasExtension(target, ".exe") || strings.Contains(script, "node.exe")
		}
	}
	return "", false
}

func (l *Launch) throughCmd(program string, args []string) Command {
	// cmd.exe would otherwise prefer a file of that name in the repository.
	l.Env.Set("NoDefaultCurrentDirectoryInExePath", "1")
	path := l.Host.join(cmp.Or(l.Env.Get("SystemRoot"), `C:\Windows`), "System32", "cmd.exe")
	return Command{Path: path, Args: append([]string{"cmd.exe", "/c", program}, args...)}
}

// npmShimCommand starts a CLI that is ThroughCmd on Windows: through cmd.exe, or with a
// launch prompt through PowerShell, which reads it from a variable.
func (l *Launch) npmShimCommand(program Executable) (Command, error) {
	args := l.arguments()
	if l.Prompt == "" {
		if safeForCmd(args) {
			return l.throughCmd(l.CLI.Program, args), nil
		}
		return l.direct(program, args)
	}
	// With no .ps1 beside the shim, PowerShell would hand over to cmd.exe after all.
	if hasExtension(program.path, ".cmd") && !l.Host.Exists(program.path[:len(program.path)-len("cmd")]+"ps1") {
		return l.direct(program, args)
	}
	pwsh, ok := l.OnPath("pwsh.exe")
	if !ok {
		return Command{}, fmt.Errorf("%s needs pwsh.exe on PATH to take a launch prompt; %s", l.CLI.Title, installPowerShell)
	}
	last := len(args) - 1
	l.Env.Set("QUAY_LAUNCH_PROMPT", args[last])
	script := "& " + l.CLI.Program
	for _, arg := range args[:last] {
		script += " " + quotePowerShell(arg)
	}
	script += " $env:QUAY_LAUNCH_PROMPT"
	return Command{Path: pwsh.path, Args: []string{"pwsh.exe", "-NoProfile", "-NoLogo", "-Command", script}}, nil
}

// quotePowerShell makes a literal string. PowerShell takes the typographic
// single quotes for plain ones, so they are doubled too.
func quotePowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}
