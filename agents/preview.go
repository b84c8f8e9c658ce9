package agents

import "strings"

// Preview is the command line as the New Terminal dialog shows it, in the
// quoting of the system's shell. What connects the agent to Quay is abridged,
// and so is a long prompt. It does not touch the disk, so it names the program
// and not the file that will be found.
func (c CLI) Preview(options Options, os string) string {
	const wiring = "\x00" // stands for an argument that Quay fills in
	link := Link{BridgePort: 1, OpenCodePort: 1, Servers: []Server{{Name: wiring}}}
	options.Prompt = abridge(options.Prompt)
	l := c.prepare(options, Host{OS: os, Executable: wiring}, link)
	if c.program == "" {
		l.env.set("SHELL", "$SHELL")
		return quoteAll(l.shellArgv(), os)
	}
	shown := []string{l.withExe(c.program)}
	for _, arg := range l.arguments() {
		last := len(shown) - 1
		isWiring := strings.Contains(arg, wiring) || strings.Contains(arg, `\u0000`) || arg == codexHiddenToken
		switch {
		case isWiring && looksLikeFlag(arg):
			shown = append(shown, "--allowedTools=<Quay's tools>")
		case isWiring && shown[last] == "--mcp-config":
			shown = append(shown, "<json>")
		case isWiring && shown[last-1] == "<Quay's overrides>":
			shown = shown[:last]
		case isWiring:
			shown = append(shown, "<Quay's overrides>")
		case last == 1 && shown[last] == "--port" && c.Kind == OpenCode:
			shown = append(shown, "<free port>")
		default:
			shown = append(shown, quote(arg, os))
		}
	}
	return strings.Join(shown, " ")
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
