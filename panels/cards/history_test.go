package cards

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/git/gittest"
	"quay/panels/settings"
)

// openInHome returns cards whose CLIs keep their files in a new home folder.
func openInHome(t testing.TB) (c *Cards, home string, current *settings.Settings) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	current, same := &settings.Settings{}, func(text string) string { return text }
	c = open(t.TempDir(), Surroundings{
		Settings: func() *settings.Settings { return current }, Origin: same,
		Environment: func(string) []string { return []string{"HOME=" + home, "USERPROFILE=" + home} },
	}, same, func() {})
	c.locate = same
	t.Cleanup(func() { c.Close() })
	return c, home, current
}

func claudeLine(dir, kind, content string) string {
	return fmt.Sprintf(`{"type":%q,"cwd":%q,"timestamp":"2026-05-01T09:30:00Z","message":{"content":%s}}`+"\n", kind, dir, content)
}

func writeTranscript(t testing.TB, home, id, lines string) {
	dir := filepath.Join(home, ".claude", "projects", "any")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, id+".jsonl"), []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestHistoryCoversARepositoryAndItsWorktreesAndOnlyTheirTalk(t *testing.T) {
	c, home, current := openInHome(t)
	root, tree := filepath.Join(home, "shop"), filepath.Join(home, "tree")
	gittest.Git(t, home, "init", root)
	gittest.Git(t, root, "commit", "--allow-empty", "-m", "first")
	gittest.Git(t, root, "worktree", "add", tree)
	gittest.Git(t, root, "init", "nested")
	for id, dir := range map[string]string{"main": root, "tree": tree, "nested": filepath.Join(root, "nested"), "other": root + "ping"} {
		writeTranscript(t, home, id, claudeLine(dir, "user", `"Work in `+id+`"`)+
			claudeLine(dir, "assistant", fmt.Sprintf(`[{"type":"thinking","thinking":"hidden"},{"type":"tool_use","name":"Edit","input":{"file_path":%q}}]`, filepath.Join(dir, id+".go")))+
			claudeLine(dir, "user", `[{"type":"tool_result","content":"hidden"}]`)+claudeLine(dir, "user", `"<local-command-stdout>hidden"`)+
			"{\"type\":\"new\"}\r\n\n{cut\n"+claudeLine(dir, "assistant", `[{"type":"text","text":"Done."}]`))
	}
	current.Projects = map[string]settings.Project{root: {NoConversations: true}}
	if _, err := c.AddHistory(root); err == nil || !strings.Contains(err.Error(), "keeps no conversations") {
		t.Errorf("with conversations off: %v", err)
	}
	current.Projects = nil

	c.changed = c.StopAdding // at the first report of progress
	if added, err := c.AddHistory(root); added != (api.AddedHistory{Stopped: true}) || err != nil {
		t.Errorf("a stopped run gave %+v, %v", added, err)
	}
	c.changed = func() {}
	before, _ := c.Outside(root)
	added, err := c.AddHistory(root)
	if after, _ := c.Outside(root); before != 2 || after != 0 || added != (api.AddedHistory{Conversations: 2, Turns: 2, Skipped: 4}) || err != nil {
		t.Fatalf("of %d, %+v were added and %d are left: %v", before, added, after, err)
	}
	found, err := c.Touching(root, filepath.Join(root, "tree.go"))
	if err != nil || len(found.Hits) != 1 {
		t.Fatalf("the file was touched by %+v, %v", found.Hits, err)
	}
	conversation, _ := c.Conversation(found.Hits[0].SessionID)
	if turn := conversation.Turns[0]; turn.Prompt != "Work in tree" || turn.Answer != "Done." || conversation.Origin.Dir != tree {
		t.Errorf("the conversation is %+v", conversation)
	}
}

func TestACLIThatIsLikeAnotherAddsOnlyTheConversationsOfItsOwnFolder(t *testing.T) {
	c, home, current := openInHome(t)
	current.CLIs = []agents.Custom{
		{Kind: "same", Like: "claude"},
		{Kind: "work", Like: "claude", Env: map[string]string{"CLAUDE_CONFIG_DIR": "~/work/.claude"}},
	}
	root := filepath.Join(home, "shop")
	gittest.Git(t, home, "init", root)
	below := filepath.Join(root, "web")
	writeTranscript(t, home, "shared", claudeLine(root, "user", `"One"`))
	writeTranscript(t, filepath.Join(home, "work"), "own", claudeLine(below, "user", `"Two"`)+
		claudeLine(below, "assistant", fmt.Sprintf(`[{"type":"tool_use","name":"Edit","input":{"file_path":%q}}]`, filepath.Join(below, "app.js"))))
	if added, err := c.AddHistory(root); added != (api.AddedHistory{Conversations: 2, Turns: 2}) || err != nil {
		t.Errorf("%+v were added: %v", added, err)
	}
	if found, _ := c.Touching(root, filepath.Join(below, "app.js")); len(found.Hits) != 1 || !strings.HasPrefix(found.Hits[0].SessionID, "work-") {
		t.Errorf("a file that was edited from a subfolder was touched by %+v", found.Hits)
	}
}
