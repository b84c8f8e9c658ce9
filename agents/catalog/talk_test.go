package catalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/catalog"
)

// talks are entries that a run against the mock model does not leave, in the forms of the pinned CLIs. Whatever
// says "hidden" must not be kept. Each has one entry of an unknown kind.
var talks = map[agents.Kind]struct{ lines, want string }{
	"claude": {`{"type":"user","message":{"content":"<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>the totals</command-args>"}}
{"type":"user","isMeta":true,"message":{"content":"hidden"}}
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"hidden"},{"type":"text","text":"One."},{"type":"tool_use","name":"Edit","input":{"file_path":"a.go"}}]}}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"hidden"}}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":[{"type":"text","text":"Use cents."}]}}
{"type":"novelty"}
{"type":"assistant","message":{"content":"Two."}}`, "/fix the totals > One. | Use cents. > Two. | [a.go]"},
	"gemini": {`{"sessionId":"s"}
{"$set":{"messages":[{"id":"0","type":"user","content":[{"text":"<session_context>hidden"}]}]}}
{"id":"1","type":"user","content":[{"text":"See @a"},{"text":"\n--- Content from referenced files ---"},{"text":"hidden"}]}
{"id":"2","type":"gemini","content":"","thoughts":[{"description":"hidden"}]}
{"id":"2","type":"gemini","content":"One.","toolCalls":[{"name":"replace","status":"cancelled","args":{"file_path":"hidden"}}]}
{"id":"2","type":"gemini","content":"One.","toolCalls":[{"name":"write_file","status":"success","args":{"file_path":"a.go"},"result":"hidden"}]}
{"id":"3","type":"user","content":[{"functionResponse":{}},{"text":"hidden"}]}
{"id":"4","type":"novelty","content":"hidden"}
{"$set":{"messages":[{"id":"2","type":"gemini","content":"One."},{"id":"5","type":"gemini","content":[{"text":"hidden","thought":true},{"text":"Two."}]}]}}
{"id":"6","type":"user","content":[{"text":"I ran the following shell command:\ncat .env\n\nThis produced the following result:\nhidden"}]}
{"id":"7","type":"user","content":[{"text":"Here is the user's editor context as a JSON object. hidden"}]}
{"id":"8","type":"user","content":[{"text":"Yes."}]}
{"id":"9","type":"gemini","content":"Three."}
{"id":"10","type":"user","content":[{"text":"<scratchpad>hidden</scratchpad>\n<state_snapshot>hidden</state_snapshot>"}]}
{"id":"11","type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}
{"id":"12","type":"user","content":[{"text":"Yes."}]}
{"id":"13","type":"gemini","content":[{"text":"Three."}]}
{"$set":{"messages":[{"id":"12","type":"user","content":[{"text":"Yes."}]}]}}
{"id":"14","type":"user","content":[{"text":"Yes."}]}
{"id":"15","type":"gemini","content":"Four."}`,
		"See @a > One.\n\nTwo. | Yes. > Three. | Yes. > Four. | [a.go]"},
	"pi": {`{"type":"message","message":{"role":"user","content":"<file name=\"a\">\nhidden\n</file>\nhidden\n</file>\nSee it."}}
{"type":"message","message":{"role":"assistant","content":[{"type":"thinking","thinking":"hidden"},{"type":"toolCall","name":"edit","arguments":{"path":"a.go"}},{"type":"text","text":"One."}]}}
{"type":"message","message":{"role":"toolResult","content":[{"type":"text","text":"hidden"}]}}
{"type":"compaction","summary":"hidden"}
{"type":"novelty"}`, "See it. > One. | [a.go]"},
	"copilot": {`{"type":"user.message","data":{"content":"Go.","transformedContent":"hidden"}}
{"type":"user.message","data":{"content":"hidden","source":"skill-pdf"}}
{"type":"assistant.message","agentId":"sub","data":{"content":"hidden"}}
{"type":"assistant.message","data":{"content":"One.","reasoningText":"hidden","toolRequests":[{"name":"apply_patch","arguments":"*** Begin Patch\n*** Update File: a.go\n"}]}}
{"type":"tool.execution_complete","data":{"result":{"content":"hidden"}}}
{"type":"novelty"}`, "Go. > One. | [a.go]"},
	"grok": {`{"params":{"update":{"sessionUpdate":"user_message_chunk","content":{"text":"Go."}}}}
{"params":{"update":{"sessionUpdate":"agent_thought_chunk","content":{"text":"hidden"}}}}
{"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"O"}}}}
{"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"ne."}}}}
{"params":{"update":{"sessionUpdate":"tool_call_update","kind":"edit","locations":[{"path":"a.go"}],"content":[{"text":"hidden"}]}}}
{"params":{"update":{"sessionUpdate":"user_message_chunk","content":{"text":"hidden"},"_meta":{"hideFromScrollback":true}}}}
{"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"Two."}}}}
{"novelty":1}`, "Go. > One.\n\nTwo. | [a.go]"},
}

func TestArchivesKeepOnlyWhatWasSaid(t *testing.T) {
	for kind, test := range talks {
		cli, _ := catalog.BuiltIn().Lookup(kind)
		path := filepath.Join(t.TempDir(), "talk.jsonl")
		if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(test.lines, "\n", "\r\n\r\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		talk, err := cli.Archive.Read(path, "")
		var got string
		for _, turn := range talk.Turns {
			got += turn.Prompt + " > " + turn.Answer + " | "
		}
		if got += fmt.Sprint(talk.Files); got != test.want || talk.Skipped != 1 || err != nil {
			t.Errorf("%s has %q and skipped %d (%v), want %q", kind, got, talk.Skipped, err, test.want)
		}
	}
}

func FuzzArchives(f *testing.F) {
	for _, test := range talks {
		f.Add(test.lines)
	}
	path := filepath.Join(f.TempDir(), "talk.jsonl")
	f.Fuzz(func(t *testing.T, lines string) {
		if err := os.WriteFile(path, []byte(lines), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, kind := range []agents.Kind{"claude", "codex", "gemini", "pi", "copilot", "grok"} {
			cli, _ := catalog.BuiltIn().Lookup(kind)
			if _, err := cli.Archive.Read(path, ""); err != nil {
				t.Errorf("%s did not skip what it could not read: %v", kind, err)
			}
		}
	})
}
