// Package agentstest has made-up machines for tests of a launch, and a panel for tests of a driver.
package agentstest

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"quay/agents"
)

// Link reaches a bridge with two servers.
var Link = agents.Link{
	TerminalID: "term-a1b2c3d4", Token: "secret-token", BridgePort: 50362,
	Servers:    []agents.Server{{Name: "quay", Path: "/mcp"}, {Name: "quay-panels", Path: "/mcp/panels"}},
	ServerPort: 4096, ServerPassword: "password",
}

// Machine is a host that has just these files, each with its contents.
func Machine(os string, files map[string]string) agents.Host {
	host := agents.Host{
		OS: os, Env: []string{"HOME=/home/me", "LANG=C", "PATH=/opt/bin:/bin", "SHELL=/bin/fish"},
		Executable: "/opt/Quay/quay", PluginDir: "/data/quay-bridge",
		Exists: func(path string) bool { _, ok := files[path]; return ok },
		Glob: func(dir, pattern string) (paths []string) {
			for name := range files {
				if ok, _ := path.Match(dir+"/"+pattern, name); ok {
					paths = append(paths, name)
				}
			}
			return paths
		},
		ReadFile: func(path string) ([]byte, error) {
			if text, ok := files[path]; ok {
				return []byte(text), nil
			}
			return nil, fs.ErrNotExist
		},
	}
	if os == "windows" {
		host.Env = []string{`LOCALAPPDATA=C:\Local`, `Path=C:\npm;"C:\bin"`, `SystemRoot=C:\Win`, `USERPROFILE=C:\Me`}
		host.Executable, host.PluginDir = `C:\Program Files\Quay's\quay.exe`, `C:\Local\quay-bridge`
	}
	return host
}

// Having is a Machine whose files are empty.
func Having(os string, paths ...string) agents.Host {
	files := map[string]string{}
	for _, path := range paths {
		files[path] = ""
	}
	return Machine(os, files)
}

// Complete is a host with every program on its PATH.
func Complete(os string) agents.Host {
	if os == "windows" {
		paths := []string{`C:\npm\pi.cmd`, `C:\npm\pi.ps1`, `C:\npm\gemini.cmd`, `C:\npm\gemini.ps1`, `C:\Local\GitHub CLI\copilot\copilot.exe`}
		for _, name := range strings.Fields("claude codex opencode agy agent aider kiro-cli archon pwsh") {
			paths = append(paths, `C:\bin\`+name+".exe")
		}
		return Having(os, paths...)
	}
	var paths []string
	for _, name := range strings.Fields("claude codex opencode agy pi gemini agent aider kiro-cli copilot archon sh fish") {
		paths = append(paths, "/bin/"+name)
	}
	return Having(os, paths...)
}

// Variables splits the entries of an environment.
func Variables(entries []string) map[string]string {
	env := map[string]string{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env
}

// Start launches a CLI with Link.
func Start(t testing.TB, cli agents.CLI, options agents.Options, host agents.Host) agents.Command {
	t.Helper()
	command, err := cli.Launch(options, host, Link)
	if err != nil {
		t.Fatal(err)
	}
	return command
}
