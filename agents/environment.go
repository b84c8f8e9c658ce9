package agents

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// environment is a set of variables, whose names ignore case on Windows.
type environment struct {
	host    Host
	entries map[string]string // key(name) -> "name=value"
}

func newEnvironment(host Host, entries []string) *environment {
	e := &environment{host: host, entries: make(map[string]string, len(entries))}
	for _, entry := range entries {
		// Windows keeps entries such as "=C:=C:\dir", which no terminal needs.
		if name, value, ok := strings.Cut(entry, "="); ok && name != "" {
			e.set(name, value)
		}
	}
	return e
}

func (e *environment) key(name string) string {
	if e.host.windows() {
		return strings.ToUpper(name)
	}
	return name
}

func (e *environment) get(name string) string {
	_, value, _ := strings.Cut(e.entries[e.key(name)], "=")
	return value
}

func (e *environment) set(name, value string) { e.entries[e.key(name)] = name + "=" + value }

func (e *environment) setAll(variables map[string]string) {
	// Sorted, so that names which differ only in case resolve the same way each time.
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		e.set(name, variables[name])
	}
}

func (e *environment) unset(name string) { delete(e.entries, e.key(name)) }

func (e *environment) getList(name string) []string {
	return slices.DeleteFunc(strings.Split(e.get(name), e.host.listSeparator()), func(item string) bool { return item == "" })
}

func (e *environment) setList(name string, items []string) {
	if len(items) == 0 {
		e.unset(name)
		return
	}
	e.set(name, strings.Join(items, e.host.listSeparator()))
}

func (e *environment) appendToList(name, item string) { e.setList(name, append(e.getList(name), item)) }

func (e *environment) list() []string { return slices.Sorted(maps.Values(e.entries)) }

// CheckVariables refuses a name or value that an environment cannot hold.
func CheckVariables(variables map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if name == "" || strings.ContainsAny(name, "= \t\r\n\x00") {
			return fmt.Errorf("%q cannot name an environment variable: a name is not empty and has no spaces or equals sign", name)
		}
		if strings.ContainsRune(variables[name], 0) {
			return fmt.Errorf("the value of %s holds a NUL character, which an environment cannot carry", name)
		}
	}
	return nil
}

// setEnvironment layers inherited variables, the workspace's, then Quay's own.
func (l *launch) setEnvironment() {
	env := newEnvironment(l.host, l.host.Env)
	l.env = env
	maps.DeleteFunc(env.entries, func(key, _ string) bool { return describesParent(key) })
	env.setList(pluginDirsVariable, slices.DeleteFunc(env.getList(pluginDirsVariable), isQuayPlugin))
	if l.host.OS == "darwin" && env.get("LANG") == "" {
		// An app started from the Dock has no locale, and programs fall back to ASCII.
		env.set("LANG", "en_US.UTF-8")
	}

	env.setAll(l.Variables)

	env.setAll(l.QuayVariables)
	env.set("TERM", "xterm-256color")
	env.set("COLORTERM", "truecolor")
	env.set("TERM_PROGRAM", "Quay")
	if l.Dir != "" && !l.host.windows() {
		env.set("PWD", l.Dir)
	}
	if l.cli.IsAgent() && l.link.connected() {
		env.set("QUAY_TERMINAL_ID", l.link.TerminalID)
		env.set("QUAY_A2A_TOKEN", l.link.Token)
		env.set("QUAY_MCP_URL", l.link.url("/mcp"))
		env.set("QUAY_EVENTS_URL", l.link.url(eventsPath))
		env.exemptBridge()
	}
	if l.cli.environment != nil {
		l.cli.environment(l)
	}
}

// describesParent reports whether a variable is about whatever started Quay,
// and would mislead a program in one of Quay's terminals.
func describesParent(name string) bool {
	switch name {
	// Under these Claude Code takes itself for a child session and saves no transcript.
	case "CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH", ClaudePIDVariable:
		return true
	// Another terminal or multiplexer.
	case "TERM_PROGRAM_VERSION", "TERM_SESSION_ID", "LC_TERMINAL", "LC_TERMINAL_VERSION", "VTE_VERSION", "KONSOLE_VERSION",
		"KITTY_WINDOW_ID", "KITTY_PID", "ALACRITTY_WINDOW_ID", "ALACRITTY_SOCKET", "ALACRITTY_LOG", "WEZTERM_PANE",
		"GHOSTTY_RESOURCES_DIR", "ITERM_SESSION_ID", "WT_SESSION", "WT_PROFILE_ID", "WINDOWID",
		"TMUX", "TMUX_PANE", "STY", "ZELLIJ", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME", "LINES", "COLUMNS":
		return true
	// The launcher, and the shell that started Quay.
	case "DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN", "PWD", "OLDPWD", "SHLVL", "_":
		return true
	}
	return strings.HasPrefix(name, "QUAY_") || strings.HasPrefix(name, "CLAUDE_EVENTS_")
}
