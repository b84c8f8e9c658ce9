package agents

import (
	"io/fs"
	"strings"
)

// Preview is the command line as the New Terminal dialog shows it, in the
// quoting of the system's shell. What connects the agent to Quay is abridged,
// and so is a long prompt. It does not touch the disk, so it names the program
// and not the file that will be found.
func (c CLI) Preview(options Options, os string) string {
	options.Prompt = abridge(options.Prompt)
	l := c.prepare(options, blankHost(os), Link{BridgePort: 1, ServerPort: 1, Servers: []Server{{}}})
	l.previewing = true
	if c.Program == "" {
		l.Env.Set("SHELL", "$SHELL")
		return quoteAll(l.shellArgv(), os)
	}
	shown := []string{l.withExe(c.Program)}
	for _, arg := range l.arguments() {
		summary, isSummary := strings.CutSuffix(arg, summaryMark)
		if !isSummary {
			summary = quote(arg, os)
		}
		shown = append(shown, summary)
	}
	return strings.Join(shown, " ")
}

// blankHost has no files.
func blankHost(os string) Host {
	return Host{
		OS: os, PluginDir: "plugin", Glob: func(_, _ string) []string { return nil },
		ReadFile: func(string) ([]byte, error) { return nil, fs.ErrNotExist },
	}
}

// summaryMark can end no real argument.
const summaryMark = "\x00"

// Wiring returns arguments that connect the agent to Quay. A preview shows summary in their place.
func (l *Launch) Wiring(summary string, args ...string) []string {
	if l.previewing {
		return []string{summary + summaryMark}
	}
	return args
}

// abridge keeps the start of a prompt's first line.
func abridge(prompt string) string {
	const shown = 40
	count := 0
	for i, r := range prompt {
		if count++; count > shown || r < ' ' {
			return prompt[:i] + "…"
		}
	}
	return prompt
}

func quoteAll(args []string, os string) string {
	quoted := []string{args[0]}
	for _, arg := range args[1:] {
		quoted = append(quoted, quote(arg, os))
	}
	return strings.Join(quoted, " ")
}

func quote(arg, os string) string {
	switch {
	case arg != "" && !strings.ContainsAny(arg, " \t\r\n'\"`$&|;<>()[]{}*?!#~\\"):
		return arg
	case os == "windows":
		return quotePowerShell(arg)
	default:
		return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
}
