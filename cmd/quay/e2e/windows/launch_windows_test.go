package windows

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const awkwardPrompt = "-fix \"this\" & that | %PATH% ^ $env:X\r\n\nin C:\\dir\\ 日本語 🙂 \\\"end\\"

// npmShim ends as the .cmd files that npm writes do.
func npmShim(line string) string { return "@ECHO off\r\nSET dp0=%~dp0\r\n" + line + " %*\r\n" }

func TestAPromptArrivesIntact(t *testing.T) {
	h := newHome(t)
	h.standIn("claude")
	h.install("standin.exe", filepath.Join(h.bin, `node_modules\opencode-ai\bin\opencode.exe`))
	h.write(filepath.Join(h.bin, "opencode.cmd"), npmShim(`"%dp0%\node_modules\opencode-ai\bin\opencode.exe"  `))
	h.standIn("node")
	h.write(filepath.Join(h.bin, "codex.cmd"), npmShim(`IF EXIST "%dp0%\node.exe" SET "_prog=%dp0%\node.exe"`+"\r\n"+`"%_prog%"  "%dp0%\node_modules\@openai\codex\bin\codex.js"`))
	h.serve()

	for _, kind := range []string{"claude", "opencode", "codex"} {
		launch := h.launch(h.open(kind, kind, "--prompt="+awkwardPrompt, "--env", "GREETING=héllo = 世界"), 1)
		if !slices.ContainsFunc(launch.Args, func(arg string) bool { return strings.TrimPrefix(arg, "--prompt=") == awkwardPrompt }) {
			t.Errorf("%s got %q", kind, launch.Args)
		}
		if launch.Dir != h.project || launch.Env["GREETING"] != "héllo = 世界" || launch.Env["TERM_PROGRAM"] != "Quay" {
			t.Errorf("%s started in %s with %q", kind, launch.Dir, launch.Env)
		}
		if script := filepath.Join(h.bin, `node_modules\@openai\codex\bin\codex.js`); kind == "codex" && launch.Args[0] != script {
			t.Errorf("Node was asked to run %q", launch.Args[0])
		}
	}
}

// batchFile runs the stand-in in a way that is no npm shim's.
func (h *home) batchFile(path, arguments string) {
	h.install("standin.exe", h.in("real.exe"))
	h.write(path, "@echo off\r\n\"%USERPROFILE%\\real.exe\" "+arguments+"\r\n")
}

func TestABatchFileGetsOnlyWhatCmdLeavesAlone(t *testing.T) {
	h := newHome(t)
	h.batchFile(filepath.Join(h.bin, "kiro-cli.cmd"), "%*")
	h.batchFile(filepath.Join(h.bin, "gemini.cmd"), "%*")
	h.serve()

	if args := h.launch(h.open("kiro", "spaces", "--prompt=two words"), 1).Args; !slices.Contains(args, "two words") {
		t.Errorf("through a batch file the arguments are %q", args)
	}
	_, err := h.try("new", "kiro", "--prompt=a & b")
	h.wantText(err, "is a batch file")
	if args := h.launch(h.open("gemini", "cmd", "--model", "pro"), 1).Args; !slices.Equal(args, []string{"--model", "pro"}) {
		t.Errorf("through cmd.exe the arguments are %q", args)
	}
}

func TestCmdRunsNothingFromTheProject(t *testing.T) {
	h := newHome(t)
	h.batchFile(filepath.Join(h.bin, "gemini.cmd"), "installed")
	h.batchFile(filepath.Join(h.project, "gemini.cmd"), "planted")
	h.wantText(h.launch(h.serve().open("gemini", "cmd"), 1).Args, "installed")
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	h := newHome(t).serve()
	_, err := h.try("new", "powershell", "--env", "PATH="+h.bin)
	h.wantText(err, "winget install Microsoft.PowerShell")
	h.standIn("claude")
	h.wantText(h.run("doctor"), filepath.Join(h.bin, "claude.exe"))
}
