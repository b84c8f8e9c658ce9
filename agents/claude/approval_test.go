package claude

import (
	"encoding/json"
	"strings"
	"testing"

	"quay/agents/status"
)

func hookFor(t *testing.T, fields string) hook {
	t.Helper()
	h := hook{Event: hookPermissionRequest}
	if err := json.Unmarshal([]byte("{"+fields+"}"), &h); err != nil {
		t.Fatal(err)
	}
	return h
}

func TestRequestShowsEverything(t *testing.T) {
	for fields, want := range map[string]status.Request{
		`"tool_name":"Bash","tool_input":{"command":"ls\nrm -r \u202ex\u001b[2K"}`: {
			Verb: "Run", Subject: "ls ⏎ rm -r <U+202E>x<U+001B>[2K", Detail: "ls\nrm -r <U+202E>x<U+001B>[2K",
		},
		`"tool_name":"Edit","tool_input":{"file_path":"a","old_string":"x","new_string":"y"},"permission_suggestions":[{"type":"setMode","mode":"acceptEdits","destination":"session"}]`: {
			Verb: "Edit", Subject: "a", IsDiff: true, Detail: "--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y\n", Always: "all file edits and file commands, rm included, for this session",
		},
		`"tool_name":"Bash","tool_input":{"command":"git init"},"permission_suggestions":[{"type":"addRules","rules":[{"toolName":"Bash","ruleContent":"git init *"},{"toolName":"Read"}],"behavior":"allow","destination":"localSettings"}]`: {
			Verb: "Run", Subject: "git init", Detail: "git init", Always: "Bash(git init *) and every use of Read from now on in this project",
		},
		`"tool_name":"WebFetch","tool_input":{"url":"u"},"permission_suggestions":[{"type":"somethingNew"}]`: {
			Verb: "Use", Subject: "WebFetch", Detail: "{\n  \"url\": \"u\"\n}",
		},
	} {
		want.TakesReason = true
		if got, ok := hookFor(t, fields).request(); !ok || got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", fields, got, want)
		}
	}
	if _, ok := hookFor(t, `"tool_name":"AskUserQuestion"`).request(); ok {
		t.Error("a question was offered as yes or no")
	}
}

func TestOnlyAlwaysPassesOnSuggestions(t *testing.T) {
	h := hookFor(t, `"permission_suggestions":[{"type":"addRules"}]`)
	for decision, want := range map[status.Decision]string{
		status.Undecided: `{}`, status.Allow: `{"behavior":"allow"}}}`, status.AllowAlways: `"updatedPermissions":[{"type":"addRules"}]}}}`, status.Deny: `in Quay."}}}`,
	} {
		if got, _ := json.Marshal(h.reply(status.Verdict{Decision: decision})); !strings.HasSuffix(string(got), want) {
			t.Errorf("decision %d gave %s, want it to end %s", decision, got, want)
		}
	}
}
