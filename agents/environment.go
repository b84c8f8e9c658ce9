package agents

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Environment is a set of variables, whose names ignore case on Windows.
type Environment struct {
	host    Host
	entries map[string]string // key(name) -> "name=value"
}

func newEnvironment(host Host, entries []string) *Environment {
	e := &Environment{host: host, entries: make(map[string]string, len(entries))}
	for _, entry := range entries {
		// Windows keeps entries such as "=C:=C:\dir", which no terminal needs.
		if name, value, ok := strings.Cut(entry, "="); ok && name != "" {
			e.Set(name, value)
		}
	}
	return e
}

func (e *Environment) key(name string) string {
	if e.host.Windows() {
		return strings.ToUpper(name)
	}
	return name
}

func (e *Environment) Get(name string) string {
	_, value, _ := strings.Cut(e.entries[e.key(name)], "=")
	return value
}

func (e *Environment) Set(name, value string) { e.entries[e.key(name)] = name + "=" + value }

func (e *Environment) setAll(variables map[string]string) {
	// Sorted, so that names which differ only in case resolve the same way each time.
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		e.Set(name, variables[name])
	}
}

func (e *Environment) Unset(name string) { delete(e.entries, e.key(name)) }

// UnsetFunc removes the variables whose names match. On Windows it is given them in capitals.
func (e *Environment) UnsetFunc(matches func(name string) bool) {
	maps.DeleteFunc(e.entries, func(key, _ string) bool { return matches(key) })
}

func (e *Environment) GetList(name string) []string {
	return slices.DeleteFunc(strings.Split(e.Get(name), e.host.listSeparator()), func(item string) bool { return item == "" })
}

func (e *Environment) SetList(name string, items []string) {
	if len(items) == 0 {
		e.Unset(name)
		return
	}
	e.Set(name, strings.Join(items, e.host.listSeparator()))
}

func (e *Environment) AppendToList(name, item string) { e.SetList(name, append(e.GetList(name), item)) }

func (e *Environment) list() []string { return slices.Sorted(maps.Values(e.entries)) }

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

// setEnvironment layers inherited variables, an alias's, the CLI's, the workspace's, then Quay's own.
func (l *Launch) setEnvironment() {
	env := newEnvironment(l.Host, l.Host.Env)
	l.Env = env
	env.UnsetFunc(describesParent)
	for _, clean := range l.CLI.cleaners {
		clean(env)
	}
	if l.Host.OS == "darwin" && env.Get("LANG") == "" {
		// An app started from the Dock has no locale, and programs fall back to ASCII.
		env.Set("LANG", "en_US.UTF-8")
	}

	l.takeAlias()
	l.setOwnVariables()
	env.setAll(l.Variables)

	env.setAll(l.QuayVariables)
	env.Set("TERM", "xterm-256color")
	env.Set("COLORTERM", "truecolor")
	env.Set("TERM_PROGRAM", "Quay")
	if l.Dir != "" && !l.Host.Windows() {
		env.Set("PWD", l.Dir)
	}
	if l.CLI.IsAgent() && l.Link.Connected() {
		env.Set("QUAY_TERMINAL_ID", l.Link.TerminalID)
		env.Set("QUAY_A2A_TOKEN", l.Link.Token)
		env.Set("QUAY_MCP_URL", l.Link.URL("/mcp"))
		env.Set("QUAY_EVENTS_URL", l.Link.URL("/v1/events"))
		env.exemptBridge()
	}
	if l.CLI.Environment != nil {
		l.CLI.Environment(l)
	}
}

// describesParent reports whether a variable is about whatever started Quay,
// and would mislead a program in one of Quay's terminals.
func describesParent(name string) bool {
	switch name {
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
	return strings.HasPrefix(name, "QUAY_")
}

// setOwnVariables sets those of a [[cli]] in the settings.
func (l *Launch) setOwnVariables() {
	for name, value := range l.CLI.Variables {
		if strings.HasPrefix(value, "~/") {
			value = l.Folder(value)
		}
		l.Env.Set(name, value)
	}
}
