package catalog

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/agents"
	"quay/agents/agentstest"
)

func TestWhichCopyRuns(t *testing.T) {
	ownPath := agents.Options{Variables: map[string]string{"PATH": "/other"}}
	skip := agents.Options{SkipPermissions: true, Prompt: prompt}
	for _, c := range []struct {
		name       string
		kind       agents.Kind
		host       agents.Host
		options    agents.Options
		path, args string
	}{
		{"the first on PATH", "aider", agentstest.Having("linux", "/bin/aider", "/opt/bin/aider"), agents.Options{}, "/opt/bin/aider", ""},
		{"the workspace's PATH", "aider", agentstest.Having("linux", "/bin/aider", "/other/aider"), ownPath, "/other/aider", ""},
		{"PATH in another case", "aider", agentstest.Having("windows", `C:\bin\aider.exe`, `D:\x\aider.exe`), agents.Options{Variables: map[string]string{"PATH": `D:\x\`}}, `D:\x\aider.exe`, ""},
		{"sh outlives the workspace's PATH", agents.PowerShell, agentstest.Having("linux"), ownPath, "/bin/sh", ""},
		{"PATH before bun", "opencode", agentstest.Having("windows", `C:\bin\opencode.exe`, `C:\Me\.bun\bin\opencode.exe`), agents.Options{}, `C:\bin\opencode.exe`, "--port 4096"},
		{"bun", "opencode", agentstest.Having("windows", `C:\Me\.bun\bin\opencode.exe`), agents.Options{}, `C:\Me\.bun\bin\opencode.exe`, "--port 4096"},
		{"bun", "opencode", agentstest.Having("darwin", "/home/me/.bun/bin/opencode"), agents.Options{}, "/home/me/.bun/bin/opencode", "--port 4096"},
		{"its own folder first", "grok", agentstest.Having("windows", `C:\bin\agent.exe`, `C:\Me\.grok\bin\agent.exe`), agents.Options{}, `C:\Me\.grok\bin\agent.exe`, ""},
		{"its own folder first", "kiro", agentstest.Having("windows", `C:\bin\kiro-cli.exe`, `C:\Local\Kiro-Cli\kiro-cli.exe`), agents.Options{}, `C:\Local\Kiro-Cli\kiro-cli.exe`, "chat"},
		{"gh in Program Files", "copilot", agentstest.Having("windows", `C:\bin\gh.exe`, `C:\Program Files\GitHub CLI\gh.exe`), skip, `C:\Program Files\GitHub CLI\gh.exe`, "copilot -i PROMPT"},
		{"gh on PATH", "copilot", agentstest.Having("windows", `C:\bin\gh.exe`), skip, `C:\bin\gh.exe`, "copilot -i PROMPT"},
		{"gh on PATH", "copilot", agentstest.Having("linux", "/bin/gh"), skip, "/bin/gh", "copilot -i PROMPT"},
		{"its own before gh", "copilot", agentstest.Having("linux", "/bin/gh", "/bin/copilot"), skip, "/bin/copilot", "--allow-all-tools -i PROMPT"},
		{"cmd.exe from the system", "pi", agentstest.Complete("windows"), agents.Options{}, `C:\Win\System32\cmd.exe`, "/c pi"},
	} {
		t.Run(string(c.kind)+"/"+c.name, func(t *testing.T) {
			got := start(t, c.kind, c.options, c.host)
			if diff := cmp.Diff(append([]string{c.path}, argv(c.host.OS, c.args)...), append([]string{got.Path}, got.Args[1:]...)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// The last lines of the shims that npm and pnpm write.
const (
	scriptShim = "SET dp0=%~dp0\r\nIF EXIST \"%dp0%\\node.exe\" (\r\n)\r\n" +
		`endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\node_modules\cli\bin\cli.js" %*` + "\r\n"
	programShim = `"%dp0%\node_modules\cli\bin\cli.exe"   %*` + "\r\n"
	pnpmShim    = "@IF EXIST \"%~dp0\\node.exe\" (\r\n) ELSE (\r\n" + `  node  "%~dp0\global\cli.js" %*` + "\r\n)\r\n"
)

func TestNoTextPassesThroughAWindowsShim(t *testing.T) {
	const script = `C:\bin\node.exe C:\npm\node_modules\cli\bin\cli.js `
	for _, c := range []struct {
		name, shim string
		kind       agents.Kind
		options    agents.Options
		want       string
	}{
		{"a script", scriptShim, "codex", agents.Options{Prompt: prompt}, script + "OVERRIDES PROMPT"},
		{"a program", programShim, "claude", agents.Options{Prompt: prompt}, `C:\npm\node_modules\cli\bin\cli.exe SIGNALS ALLOW PROMPT MCP`},
		{"pnpm", pnpmShim, "opencode", agents.Options{}, `C:\bin\node.exe C:\npm\global\cli.js --port 4096`},
		{"flags that cmd.exe would act on", scriptShim, "pi", agents.Options{Flags: "--x a&b"}, script + "--x a&b"},
		{"no PowerShell shim", scriptShim, "gemini", agents.Options{Prompt: prompt}, script + "-i PROMPT"},
		{"another batch file, with plain arguments", "@python -m aider %*", "aider", agents.Options{Flags: "--x"}, `cmd.exe /c call C:\npm\aider.cmd --x`},
		{"a script that is not Node's", `@python "%~dp0\aider.py" %*`, "aider", agents.Options{}, `cmd.exe /c call C:\npm\aider.cmd`},
	} {
		t.Run(c.name, func(t *testing.T) {
			host := agentstest.Machine("windows", map[string]string{`C:\npm\` + string(c.kind) + ".cmd": c.shim, `C:\bin\node.exe`: "", `C:\bin\pwsh.exe`: ""})
			if diff := cmp.Diff(argv("windows", c.want), start(t, c.kind, c.options, host).Args); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFlagsStayTextInPowerShell(t *testing.T) {
	got := start(t, "gemini", agents.Options{Flags: "a';b’;$c", Prompt: "-x"}, agentstest.Complete("windows"))
	if want := "& gemini 'a'';b’’;$c' $env:QUAY_LAUNCH_PROMPT"; got.Args[4] != want || agentstest.Variables(got.Env)["QUAY_LAUNCH_PROMPT"] != "--prompt-interactive=-x" {
		t.Errorf("got %q in %q", got.Args, got.Env)
	}
}
