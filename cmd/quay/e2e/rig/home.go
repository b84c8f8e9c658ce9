package rig

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Home is a throwaway user account: a home folder, a project and an environment that owes
// nothing to the caller's. No agent CLI is on its PATH until one is installed.
type Home struct {
	// Root holds everything below.
	Root string
	// Dir is HOME, QuayHome is QUAY_HOME, and Bin comes first on PATH.
	Dir, QuayHome, Bin string
	// Project is a folder that the real CLIs already trust.
	Project string
	// Env is the whole environment of the programs started here.
	Env map[string]string

	modelURL string
	mark     int64
}

// NewHome makes a Home whose agents will call the mock model at modelURL. The caller closes it.
func NewHome(modelURL string) (*Home, error) {
	system, err := systemTools()
	if err != nil {
		return nil, err
	}
	// Not a test's own temporary folder, whose long name would overflow a socket's path.
	root, err := os.MkdirTemp("", "quay")
	if err != nil {
		return nil, err
	}
	in := func(name string) string { return filepath.Join(root, name) }
	h := &Home{Root: root, Dir: in("home"), QuayHome: in("quay"), Bin: in("bin"), Project: in("home/demo"), modelURL: modelURL, mark: newMark()}
	h.Env = map[string]string{
		"HOME": h.Dir, "QUAY_HOME": h.QuayHome, "TMPDIR": in("tmp"), "PATH": h.Bin + ":" + system,
		"SHELL": "/bin/bash", "LANG": "C.UTF-8",
		// Left unset, notifications would find their way to the developer's own desktop.
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + in("no-bus"),
	}
	return h, errors.Join(
		os.Mkdir(h.Bin, 0o700), os.Mkdir(in("tmp"), 0o700), os.MkdirAll(h.Project, 0o700),
		// Quay asks the login shell for its PATH, which /etc/profile has just reset.
		h.Write(".profile", "PATH="+shellQuote(h.Env["PATH"])+"\n"),
		h.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"),
	)
}

// Close ends every process that was started here, however far removed, and deletes Root.
func (h *Home) Close() error {
	h.killAll()
	return os.RemoveAll(h.Root)
}

// Environ returns Env in the form that exec.Cmd takes.
func (h *Home) Environ() []string {
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(h.Env)) {
		environ = append(environ, name+"="+h.Env[name])
	}
	return environ
}

// Write writes a file, and the folders above it. A relative path is under the home folder.
func (h *Home) Write(path, text string) error {
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.Dir, path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o700)
}

// installCommand puts name on PATH as a script that becomes argv, with env added. Keeping each
// CLI's variables out of Env leaves Quay's own environment as bare as a desktop launcher's.
func (h *Home) installCommand(name string, env []string, argv ...string) error {
	script := fmt.Sprintf("#!/bin/sh\nexec /usr/bin/env %s \"$@\"\n", shellQuote(slices.Concat(env, argv)...))
	return h.Write(filepath.Join(h.Bin, name), script)
}

// WriteEntry writes a script that runs its arguments in the project, with Env and the caller's
// terminal and display, and returns its path.
func (h *Home) WriteEntry() (string, error) {
	var passed string
	for _, name := range []string{"TERM", "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"} {
		passed += fmt.Sprintf(`${%[1]s:+"%[1]s=$%[1]s"} `, name)
	}
	path := filepath.Join(h.Root, "enter")
	script := fmt.Sprintf("#!/bin/sh\ncd %s && exec %s /usr/bin/env -i %s%s \"$@\"\n", shellQuote(h.Project), shellQuote(h.marker()...), passed, shellQuote(h.Environ()...))
	return path, h.Write(path, script)
}

func shellQuote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
