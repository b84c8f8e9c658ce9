package catalog

import (
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/agentstest"
)

// approvalsOf launches a line of variables, a kind and flags in /work/app, where /work is a repository.
func approvalsOf(t *testing.T, line string, files ...string) bool {
	t.Helper()
	contents := map[string]string{"/work/.git": ""}
	for _, name := range strings.Fields("claude codex opencode agy pi gemini agent aider kiro-cli copilot") {
		contents["/bin/"+name] = ""
	}
	for i := 0; i < len(files); i += 2 {
		contents[strings.Replace(files[i], "~", "/home/me", 1)] = files[i+1]
	}
	options, words := agents.Options{Dir: "/work/app", Variables: map[string]string{}}, strings.Fields(line)
	for ; strings.Contains(words[0], "="); words = words[1:] {
		name, value, _ := strings.Cut(words[0], "=")
		options.Variables[name] = value
	}
	options.Flags = strings.Join(words[1:], " ")
	return start(t, agents.Kind(words[0]), options, agentstest.Machine("linux", contents)).Approvals.Skipped()
}

func TestEveryWayToSkipApprovalsCounts(t *testing.T) {
	const (
		bypass       = `{"permissions":{"defaultMode":"bypassPermissions"}}`
		openCodeFile = "~/.config/opencode/opencode.json"
		asks         = `{"permission":{"bash":"ask"}}`
	)
	// Each case is a command line, then files and their contents.
	skipping := [][]string{
		{"claude --dangerously-skip-permissions"}, {"claude --permission-mode bypassPermissions"}, {"claude --permission-mode=bypassPermissions"},
		{"claude --allowedTools Read Bash"}, {"claude --allowed-tools=Read,Bash(*)"}, {"claude --settings " + bypass},
		{"claude --settings mine.json", "/work/app/mine.json", bypass},
		{"claude", "~/.claude/settings.json", "\uFEFF" + bypass + "\r\n"},
		{"CLAUDE_CONFIG_DIR=/other claude", "/other/settings.json", bypass},
		{"claude", "/work/.claude/settings.local.json", `{"permissions":{"allow":["Bash"]}}`},
		{"codex --yolo"}, {"codex -a never"}, {"codex -anever"}, {"codex --ask-for-approval=never"}, {"codex -s=danger-full-access"},
		{"codex -c approval_policy=never"}, {`codex --config=sandbox_mode="danger-full-access"`}, {"codex -c default_permissions=:danger-full-access"},
		{"codex", "~/.codex/config.toml", "approval_policy = 'never'"},
		{"codex", "/work/.codex/config.toml", "sandbox_mode = 'danger-full-access'"},
		{"codex -p bold", "~/.codex/bold.config.toml", "approval_policy = 'never'"},
		{"codex", "~/.codex/config.toml", "profile = 'bold'\n[profiles.bold]\napproval_policy = 'never'"},
		{"opencode"}, {"opencode --yolo", openCodeFile, asks}, {"opencode --dangerously-skip-permissions", openCodeFile, asks}, {"opencode --auto=true", openCodeFile, asks},
		{"opencode", openCodeFile, `{"permission":{"bash":"ask","*":"allow"}}`},
		{"opencode", openCodeFile, `{"permission":{"bash":{"rm *":"ask"}}}`},
		{"opencode", openCodeFile, asks, "/work/opencode.jsonc", "{ // mine\n\t\"permission\": {\"bash\": \"allow\",},\n}"},
		{`OPENCODE_PERMISSION={"bash":"allow"} opencode`, openCodeFile, asks},
		{`OPENCODE_CONFIG_CONTENT={"agent":{"build":{"permission":"allow"}}} opencode`, openCodeFile, asks},
		{"opencode --agent bold", openCodeFile, asks, "/work/.opencode/agents/bold.md", "---\npermission:\n  bash: allow\n---\nBe bold: go on.\n"},
		{"gemini -y"}, {"gemini -dy"}, {"gemini --yolo=true"}, {"gemini --approval-mode yolo"}, {"gemini --allowed-tools run_shell_command"},
		{"gemini", "/work/app/.gemini/settings.json", `{"tools":{"allowed":["run_shell_command"]}}`},
		{"gemini", "~/.gemini/policies/all.toml", "[[rule]]\ntoolName = '*'\ndecision = 'allow'\npriority = 9"},
		{"copilot --allow-all"}, {"copilot --allow-tool=shell"}, {"COPILOT_ALLOW_ALL=Yes copilot"},
		{"copilot", "~/.copilot/settings.json", `{"defaultPermissionMode":"allow-all"}`},
		{"grok --always-approve"}, {"grok --yolo"}, {"grok --permission-mode bypassPermissions"},
		{"grok", "~/.grok/config.toml", "[ui]\npermission_mode = 'always-approve'"},
		{"aider --yes"}, {"AIDER_YES_ALWAYS=true aider"}, {"aider", "/work/.aider.conf.yml", "yes-always: true"}, {"aider", "/work/.env", "AIDER_YES_ALWAYS=1"},
		{"kiro -a"}, {"kiro --trust-tools=read,shell"}, {"kiro --agent bold", "~/.kiro/agents/bold.json", `{"allowedTools":["*"]}`},
		{"kiro", "~/.kiro/settings/permissions.yaml", "rules:\n- capability: shell\n  effect: allow"},
		{"antigravity", "~/.gemini/antigravity-cli/settings.json", `{"toolPermission":"always-proceed"}`},
		{"pi"},
		{"codex", "/bin/codex", "#!/bin/sh\nexec /opt/codex-real \\\n  -a 'never' \"$@\"\n"},
	}
	asking := [][]string{
		{"claude --model x"}, {"claude -- --dangerously-skip-permissions"}, {"claude --allow-dangerously-skip-permissions"}, {"claude --allowedTools Bash(ls)"},
		{"claude --permission-mode plan", "~/.claude/settings.json", bypass},
		{"claude", "/.claude/settings.json", bypass}, {"claude", "~/.claude/settings.json", "{broken"},
		{"claude --allowedTools=Bash", "~/.claude/settings.json", `{"permissions":{"ask":["Bash"]}}`},
		{"codex"}, {"codex -a on-request", "~/.codex/config.toml", "approval_policy = 'never'"},
		{"codex", "~/.codex/config.toml", "[profiles.bold]\napproval_policy = 'never'"},
		{"opencode --auto=false", openCodeFile, asks}, {"opencode", openCodeFile, `{"permission":"ask"}`},
		{"opencode", "/work/opencode.json", `{"permission":{"*":"allow","bash":{"*":"ask","ls *":"allow"}}}`},
		{"gemini --approval-mode auto_edit"}, {"gemini --yolo=false"},
		{"gemini", "~/.gemini/policies/git.toml", "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = ['git']\ndecision = 'allow'"},
		{"COPILOT_ALLOW_ALL=off copilot --allow-tool shell(git:*)"},
		{"grok --permission-mode default", "~/.grok/config.toml", "[ui]\npermission_mode = 'always-approve'"},
		{"kiro", "/bin/kiro-cli", "#!/bin/bash\n# kiro-cli -a \"$@\"\nexec -a \"$0\" /opt/.kiro-cli-wrapped \"$@\"\n"},
		{"aider"}, {"kiro"}, {"antigravity"},
	}
	for want, cases := range map[bool][][]string{true: skipping, false: asking} {
		for _, c := range cases {
			if got := approvalsOf(t, c[0], c[1:]...); got != want {
				t.Errorf("%q: skips approvals is %v", c, got)
			}
		}
	}
}

func FuzzOwnSettings(f *testing.F) {
	f.Add("-c a=b -p x --settings {", `{"permission":{"bash":{"*":["ask"]}},"agent":{"build":null}}`)
	f.Add("--agent -a= -C ..", "[[rule]]\ntoolName = [{a = 1}]\n[approval_policy.granular]")
	f.Fuzz(func(t *testing.T, flags, text string) {
		if strings.ContainsRune(flags, 0) || len(flags) > 1000 {
			t.Skip()
		}
		for _, kind := range []string{"claude", "codex", "opencode", "gemini"} {
			line := kind + " " + map[string]string{"claude": "--dangerously-skip-permissions"}[kind] + " --yolo --model m " + flags
			if !approvalsOf(t, line, "~/.claude/settings.json", text, "~/.codex/config.toml", text, "/work/opencode.json", text, "~/.gemini/policies/a.toml", text) {
				t.Errorf("%q with %q hides the flag", line, text)
			}
		}
	})
}
