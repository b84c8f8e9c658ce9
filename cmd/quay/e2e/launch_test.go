package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestALaunchPromptThatLooksLikeAFlagReachesARealCLI(t *testing.T) {
	eachKind(t, rig.RealKinds, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		const prompt = "--help is broken:\n- it's \"slow\"\n- it prints $HOME"
		isPeer := slices.Contains(fullPeers, kind)
		if isPeer {
			q.Model.On("is broken", model.Call("quay_list_agents", nil))
		}
		agent := q.Open(kind, "agent", "--prompt="+prompt)
		rig.WantText(t, q.WaitPrompt(kind, "is broken").Prompt, prompt)
		if isPeer { // and Quay's tools are there in that first turn
			rig.WantText(t, q.WaitResult("is broken"), agent.ID)
		}
	})
}

func TestRealClaudeKeepsALaunchPromptAfterAMultiValueFlag(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude").Serve()
	q.Open("claude", "agent", "--flags=--allowedTools Read", "--prompt=fix the build")
	q.WaitPrompt("claude", "fix the build")
}

func TestAnAgentThatOnlyAnRCFilePutsOnPathIsFound(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	// A desktop launcher's PATH; the rig's .profile still adds the folder that holds claude.
	q.Env["PATH"] = strings.TrimPrefix(q.Env["PATH"], q.Bin+":")
	path := q.Serve().Agent("claude", "agent").Launch().Env["PATH"]
	rig.WantText(t, path, q.Bin)
}

func TestAnOuterClaudeSessionIsNotInherited(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	outer := []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH"}
	for _, name := range outer {
		q.Env[name] = "1"
	}
	q.Env["CLAUDE_CONFIG_DIR"] = filepath.Join(q.Dir, "work-account")
	env := q.Serve().Agent("claude", "agent").Launch().Env
	for _, name := range outer {
		if _, ok := env[name]; ok {
			t.Errorf("%s reached the agent", name)
		}
	}
	if got, want := env["CLAUDE_CONFIG_DIR"], q.Env["CLAUDE_CONFIG_DIR"]; got != want {
		t.Errorf("CLAUDE_CONFIG_DIR is %q, want %q", got, want)
	}
}

func TestEveryOtherCLIStartsOnTheBusAndTakesAMessage(t *testing.T) {
	t.Parallel()
	kinds := []string{"antigravity", "grok", "aider", "kiro"}
	q := rig.New(t).StandIns(kinds...).Serve()
	for _, kind := range kinds {
		agent := q.Agent(kind, kind)
		if env := agent.Launch().Env; env["QUAY_TERMINAL_ID"] != agent.ID || env["QUAY_A2A_TOKEN"] == "" {
			t.Errorf("%s is not on the bus", kind)
		}
		q.Run("send", kind, "hello, "+kind)
		rig.WantText(t, agent.WaitSubmitted(1)[0], "hello, "+kind)
	}
	q.Model.On("do you answer", model.Say("I do."))
	if reply := q.Run("send", "antigravity", "do you answer?", "--wait"); reply != "I do." {
		t.Errorf("the responder's reply is %q", reply)
	}
}

var secretVariable = regexp.MustCompile("(?:QUAY_A2A_TOKEN|OPENCODE_SERVER_PASSWORD)=([^\x00]+)")

func TestNoTokenReachesAFileALogOrACommandLine(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		agent := q.Open(kind, "agent", "--env", `OPENCODE_PERMISSION={"bash":"allow"}`).WaitStatus("idle")
		// A command is what makes a CLI save a picture of its shell.
		command := model.Shell("ls")
		if kind == "codex" {
			command = model.Call("exec_command", map[string]string{"cmd": "ls"})
		}
		q.Model.On("use a tool", model.Call("quay_list_agents", nil), command)
		q.Run("send", "agent", "use a tool", "--wait")
		rig.WantText(t, q.WaitResult("use a tool"), agent.ID)

		environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", agent.Info().PID))
		secrets := secretVariable.FindAllSubmatch(environment, -1)
		if len(secrets) == 0 {
			t.Fatalf("the agent has no token: %v", err)
		}
		search := func(place string, data []byte) {
			for _, secret := range secrets {
				if bytes.Contains(data, secret[1]) {
					t.Errorf("%s holds %s", place, bytes.TrimSuffix(secret[0], secret[1]))
				}
			}
		}
		searchFiles := func() {
			filepath.WalkDir(q.Root, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() {
					data, _ := os.ReadFile(path) // it may have gone since
					search(path, data)
				}
				return nil
			})
		}
		for _, pid := range q.Processes() {
			commandLine, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
			search(fmt.Sprintf("the command line of process %d", pid), commandLine)
		}
		for _, request := range q.Model.Requests() {
			search("a request to the model", []byte(request.Body))
		}
		searchFiles()
		q.Run("quit")
		q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
		searchFiles()
	})
}

func TestAnOptionThatAKindDoesNotUseIsNamed(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	said, err := q.Command(q.Binary, "new", "command", "--command=true", "--prompt=hello").CombinedOutput()
	if rig.WantText(t, string(said), "does not use --prompt"); err != nil || strings.Contains(string(said), "--command") {
		t.Errorf("%v: %s", err, said)
	}
}
