package catalog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/agentstest"
	"quay/agents/status"
)

func TestClaudeCodeStartsWithWhatAPolicyAllows(t *testing.T) {
	for _, c := range []struct {
		file, text    string
		form          string
		plugin, tools bool
	}{
		{"/etc/claude-code/managed-mcp.json", `{"mcpServers":{}}`, "", true, false},
		{"/etc/claude-code/managed-settings.d/a.json", `{"disableSideloadFlags":true}`, "", false, false},
		{"/home/me/.claude/settings.json", `{"disableSideloadFlags":true}`, "", true, true},
		{"/none", "", "YoucannotdynamicallyconfigureMCPserverswhenanenterpriseMCPconfigispresent", true, false},
		{"/none", "", "managedsettings(disableSideloadFlags)", false, false},
	} {
		retry, _ := lookup(t, "claude").Refused(c.form, "")
		command := start(t, "claude", agents.Options{Form: retry.Form}, agentstest.Machine("linux", map[string]string{"/bin/claude": "", c.file: c.text}))
		line, missing := strings.Join(append(command.Args, command.Env...), " "), map[status.Ability]bool{}
		for _, lack := range command.Lacks {
			missing[lack.Ability] = true
		}
		if strings.Contains(line, "quay-bridge") != c.plugin || strings.Contains(line, "--mcp-config") != c.tools ||
			missing[status.RunsHooks] == c.plugin || missing[status.HasTools] == c.tools {
			t.Errorf("%+v gives %q, and lacks %v", c, command.Args, command.Lacks)
		}
	}
}

func TestOpenCode2GetsAServerOfItsOwn(t *testing.T) {
	retry, refused := lookup(t, "opencode").Refused("Unrecognizedflag:--portincommandopencode", "")
	command := start(t, "opencode", agents.Options{Form: retry.Form, Model: "a/b", Flags: "--standalone --x", Prompt: "go"}, agentstest.Complete("linux"))
	if got := strings.Join(command.Args, " "); !refused || got != "/opt/Quay/quay quay-opencode 4096 /bin/opencode --server http://127.0.0.1:4096 --x" || command.UnsentPrompt != "go" {
		t.Errorf("the command line is %s, and the message %q", got, command.UnsentPrompt)
	}
	if config := agentstest.Variables(command.Env)["OPENCODE_CONFIG_CONTENT"]; !strings.Contains(config, `"model":"a/b"`) || !strings.Contains(config, `{"mcp":{"servers":{"quay":`) {
		t.Errorf("the configuration is %s", config)
	}
	if _, refused := lookup(t, "opencode").Refused("Error:badconfiguration", ""); refused {
		t.Error("any error is taken for version 2")
	}
}

func TestOnlyWhatIsThereIsOffered(t *testing.T) {
	for _, c := range []struct {
		kind          agents.Kind
		files         map[string]string
		version, want string
	}{
		{"grok", map[string]string{"/bin/grok": "", "/opt/bin/agent": ""}, "", "/bin/grok"},
		{"grok", map[string]string{"/bin/agent": "", "/bin/cursor-agent": ""}, "", ""},
		{"grok", map[string]string{"/bin/agent": "#!/bin/sh\nexport CURSOR_INVOKED_AS=agent"}, "", ""},
		{"copilot", map[string]string{"/bin/gh": ""}, "gh version 2.23.0 (2023-02-27 Debian 2.23.0+dfsg1-1)", ""},
		{"copilot", map[string]string{"/bin/gh": ""}, "gh version 2.100.0", "/bin/gh"},
	} {
		host := agentstest.Machine("linux", c.files)
		host.Version = func(string, []string) string { return c.version }
		if path, _ := lookup(t, c.kind).Find(agents.Options{}, host); path != c.want {
			t.Errorf("%+v finds %q", c, path)
		}
	}
}

func TestGeminiWithAFixedTitleSaysWhyItIsUnknown(t *testing.T) {
	host := agentstest.Machine("linux", map[string]string{"/bin/gemini": "", "/home/me/.gemini/settings.json": `{"ui":{"dynamicWindowTitle":false}}`})
	if lacks := start(t, "gemini", agents.Options{}, host).Lacks; len(lacks) != 1 || !strings.Contains(lacks[0].Advice, "dynamicWindowTitle") {
		t.Errorf("it lacks %v", lacks)
	}
}

func TestCodexKeepsOnlyTheUsersOwnNotifierAndNeverTrustsItsHook(t *testing.T) {
	host := agentstest.Machine("linux", map[string]string{
		"/bin/codex": "", "/home/me/.codex/config.toml": `notify = ["ring", "-v"]`, "/work/.codex/config.toml": `notify = ["from-the-repository"]`,
	})
	command := start(t, "codex", agents.Options{Dir: "/work", ApprovalHook: true}, host)
	if own := agentstest.Variables(command.Env)["QUAY_CODEX_NOTIFY"]; own != `["ring","-v"]` {
		t.Errorf("the notifier is %s", own)
	}
	if line := strings.Join(command.Args, " "); !strings.Contains(line, "hooks.PermissionRequest=") || strings.Contains(line, "trust") {
		t.Errorf("the command line is %s", line)
	}
}

func TestKiro3sConversationsAreFound(t *testing.T) {
	store := start(t, "kiro", agents.Options{}, agentstest.Complete("linux")).Transcripts
	store.Root = t.TempDir()
	want := filepath.Join(store.Root, "sessions", "9f2c", "sess_1", "messages.jsonl")
	if err := errors.Join(os.MkdirAll(filepath.Dir(want), 0o700), os.WriteFile(want, []byte("{}\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if got := store.File("sess_1"); got != want {
		t.Errorf("the file is %q", got)
	}
}
