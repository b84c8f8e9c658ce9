//go:build unix

package agents_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/agentstest"
)

var tool = agents.CLI{Kind: "tool", Title: "Tool", Level: agents.Listener, Program: "tool"}

func TestABashrcThatEndsInAnotherShellStillGivesItsPath(t *testing.T) {
	for name, profile := range map[string]string{"read by the profile": ". ~/.bashrc\n", "not read by it": "\n"} {
		for _, last := range []string{"exec fish", "exec zsh", ""} {
			own := account(t, "bash", ".bashrc", "export PATH=/agents:$PATH\n"+last+"\n")
			if err := os.WriteFile(filepath.Join(agentstest.Variables(own)["HOME"], ".profile"), []byte(profile), 0o600); err != nil {
				t.Fatal(err)
			}
			login, err := agents.LoginEnvironment(own, time.Minute)
			if path := agentstest.Variables(login)["PATH"]; err != nil || strings.Count(path, "/agents:") != 1 {
				t.Errorf("%s, %q: PATH is %q, %v", name, last, path, err)
			}
		}
	}
}

func TestEachShellsAliasLeadsToTheProgram(t *testing.T) {
	const posix = "alias tool='ACCOUNT=work ~/local/tool --yes'\n"
	for shell, c := range map[string]struct{ file, text string }{
		"sh":   {".profile", posix},
		"bash": {".bashrc", "export ACCOUNT=work\nalias tool=~/local/tool\n"},
		"zsh":  {".zshrc", posix},
		"fish": {".config/fish/config.fish", posix},
	} {
		own := account(t, shell, c.file, c.text)
		login, err := agents.ReadLogin(own, time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		host, want := login.Host(""), agentstest.Variables(own)["HOME"]+"/local/tool"
		host.Exists = func(path string) bool { return path == want }
		command, err := tool.Launch(agents.Options{}, host, agents.Link{})
		if err != nil || !slices.Equal(command.Args, []string{want}) || agentstest.Variables(command.Env)["ACCOUNT"] != "work" {
			t.Errorf("%s: got %q, %v from %q", shell, command.Args, err, login.Aliases)
		}
	}
}

func TestOnlyAnAliasThatStartsTheCLIIsFollowed(t *testing.T) {
	for alias, want := range map[string]string{
		`"$HOME/my tools/tool"`:                 "/home/me/my tools/tool",
		"npx -y @maker/tool-cli@latest --force": "/bin/npx -y @maker/tool-cli@latest",
		"command tool --skip-permissions":       "/bin/tool",
		"/gone/tool":                            "/bin/tool",
		"./tool":                                "/bin/tool",
		"npx install":                           "/bin/tool",
		"npx tool | less":                       "/bin/tool",
		`"$(which npx)" tool`:                   "/bin/tool",
	} {
		host := agentstest.Having("linux", "/bin/tool", "/bin/npx", "/home/me/my tools/tool", "/work/./tool")
		host.Env, host.Aliases = []string{"HOME=/home/me", "PATH=/bin"}, map[string]string{"tool": alias}
		command := agentstest.Start(t, tool, agents.Options{Dir: "/work"}, host)
		if got := strings.Join(append([]string{command.Path}, command.Args[1:]...), " "); got != want {
			t.Errorf("%s starts %q, want %q", alias, got, want)
		}
	}
}
