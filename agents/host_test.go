package agents

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhichCopyRuns(t *testing.T) {
	ownPath := Options{Variables: map[string]string{"PATH": "/other"}}
	skip := Options{SkipPermissions: true, Prompt: prompt}
	for _, c := range []struct {
		name       string
		kind       Kind
		host       Host
		options    Options
		path, args string
	}{
		{"the first on PATH", Aider, having("linux", "/bin/aider", "/opt/bin/aider"), Options{}, "/opt/bin/aider", ""},
		{"the workspace's PATH", Aider, having("linux", "/bin/aider", "/other/aider"), ownPath, "/other/aider", ""},
		{"PATH in another case", Aider, having("windows", `C:\bin\aider.exe`, `D:\x\aider.exe`), Options{Variables: map[string]string{"PATH": `D:\x\`}}, `D:\x\aider.exe`, ""},
		{"sh outlives the workspace's PATH", PowerShell, having("linux"), ownPath, "/bin/sh", ""},
		{"PATH before bun", OpenCode, having("windows", `C:\bin\opencode.exe`, `C:\Me\.bun\bin\opencode.exe`), Options{}, `C:\bin\opencode.exe`, "--port 4096"},
		{"bun", OpenCode, having("windows", `C:\Me\.bun\bin\opencode.exe`), Options{}, `C:\Me\.bun\bin\opencode.exe`, "--port 4096"},
		{"bun", OpenCode, having("darwin", "/home/me/.bun/bin/opencode"), Options{}, "/home/me/.bun/bin/opencode", "--port 4096"},
		{"its own folder first", Grok, having("windows", `C:\bin\agent.exe`, `C:\Me\.grok\bin\agent.exe`), Options{}, `C:\Me\.grok\bin\agent.exe`, ""},
		{"its own folder first", Kiro, having("windows", `C:\bin\kiro-cli.exe`, `C:\Local\Kiro-Cli\kiro-cli.exe`), Options{}, `C:\Local\Kiro-Cli\kiro-cli.exe`, "chat"},
		{"gh in Program Files", Copilot, having("windows", `C:\bin\gh.exe`, `C:\Program Files\GitHub CLI\gh.exe`), skip, `C:\Program Files\GitHub CLI\gh.exe`, "copilot -i PROMPT"},
		{"gh on PATH", Copilot, having("windows", `C:\bin\gh.exe`), skip, `C:\bin\gh.exe`, "copilot -i PROMPT"},
		{"gh on PATH", Copilot, having("linux", "/bin/gh"), skip, "/bin/gh", "copilot -i PROMPT"},
		{"its own before gh", Copilot, having("linux", "/bin/gh", "/bin/copilot"), skip, "/bin/copilot", "--allow-all-tools -i PROMPT"},
		{"cmd.exe from the system", Pi, complete("windows"), Options{}, `C:\Win\System32\cmd.exe`, "/c pi"},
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
		kind       Kind
		options    Options
		want       string
	}{
		{"a script", scriptShim, Codex, Options{Prompt: prompt}, script + "OVERRIDES PROMPT"},
		{"a program", programShim, Claude, Options{Prompt: prompt}, `C:\npm\node_modules\cli\bin\cli.exe ALLOW PROMPT MCP`},
		{"pnpm", pnpmShim, OpenCode, Options{}, `C:\bin\node.exe C:\npm\global\cli.js --port 4096`},
		{"flags that cmd.exe would act on", scriptShim, Pi, Options{Flags: "--x a&b"}, script + "--x a&b"},
		{"no PowerShell shim", scriptShim, Gemini, Options{Prompt: prompt}, script + "-i PROMPT"},
		{"another batch file, with plain arguments", "@python -m aider %*", Aider, Options{Flags: "--x"}, `cmd.exe /c call C:\npm\aider.cmd --x`},
		{"a script that is not Node's", `@python "%~dp0\aider.py" %*`, Aider, Options{}, `cmd.exe /c call C:\npm\aider.cmd`},
	} {
		t.Run(c.name, func(t *testing.T) {
			host := machine("windows", map[string]string{`C:\npm\` + string(c.kind) + ".cmd": c.shim, `C:\bin\node.exe`: "", `C:\bin\pwsh.exe`: ""})
			if diff := cmp.Diff(argv("windows", c.want), start(t, c.kind, c.options, host).Args); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFlagsStayTextInPowerShell(t *testing.T) {
	got := start(t, Gemini, Options{Flags: "a';b’;$c", Prompt: "-x"}, complete("windows"))
	if want := "& gemini 'a'';b’’;$c' $env:QUAY_LAUNCH_PROMPT"; got.Args[4] != want || variables(got.Env)["QUAY_LAUNCH_PROMPT"] != "--prompt-interactive=-x" {
		t.Errorf("got %q in %q", got.Args, got.Env)
	}
}

func FuzzShimTarget(f *testing.F) {
	for _, shim := range []string{scriptShim, programShim, pnpmShim, `" %*`} {
		f.Add(shim)
	}
	f.Fuzz(func(t *testing.T, shim string) {
		if target, ok := shimTarget(shim); ok && (strings.Contains(target, `"`) || !strings.Contains(shim, `\`+target+`"`)) {
			t.Errorf("got %q", target)
		}
	})
}

func TestPisSettingsCanMoveItsConversations(t *testing.T) {
	host := machine("linux", map[string]string{"/bin/pi": "", "/home/me/.pi/agent/settings.json": `{"sessionDir":"kept"}`})
	if root := start(t, Pi, Options{Dir: "/work"}, host).Transcripts.Root; root != "/work/kept" {
		t.Errorf("got %s", root)
	}
}
