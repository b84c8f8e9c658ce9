package bus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/agents/status"
)

// linkedFolder has links that lead out of it, and some that do not.
func linkedFolder(t *testing.T) string {
	top := t.TempDir()
	home := filepath.Join(top, "home")
	for _, file := range []string{"private/key", "home/src/main.go"} {
		os.MkdirAll(filepath.Dir(filepath.Join(top, file)), 0o700)
		os.WriteFile(filepath.Join(top, file), nil, 0o600)
	}
	key := filepath.Join(top, "private", "key")
	for link, target := range map[string]string{
		"notes.txt": key, "chain": "notes.txt", "docs": "../private", "my notes": key, "é.txt": key, "a    b": key, "src/deep": key,
		"dangling": "../private/later", "alias.go": "src/main.go", "absolute.go": filepath.Join(home, "src", "main.go"), "code": "../home/src",
	} {
		if err := os.Symlink(target, filepath.Join(home, link)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
	}
	return home
}

func TestAMentionIsJudgedByWhereItLeads(t *testing.T) {
	home := linkedFolder(t)
	for _, mention := range []string{
		"@notes.txt", "@./notes.txt", "@notes.txt.", "@notes.txt#L1-5", "@notes.txt#top", "@notes.txt日本語", "@notes.txt,then", "@chain", "@docs", "@docs/", "@docs/key",
		`@"my notes"`, `@" my notes #L2"`, `@my\ notes`, "@e\u0301.txt", "@\"a\tb\"", "@dangling", "@code/deep", "@src//./deep", "@" + strings.Repeat("./", 5000) + "chain",
	} {
		for _, before := range []string{"", "see ", "見る。", `@"a `} {
			if got := escapeLinksOut(before+mention, home, ""); !strings.HasSuffix(got, `\`+mention) {
				t.Errorf("%.60q became %.60q", before+mention, got)
			}
		}
	}
	const inside = `@src/main.go#L3 @alias.go @absolute.go, @code/main.go @src @missing @deep @types/node me@example.com "@/lib" \@notes.txt @`
	if got := escapeLinksOut(inside, home, home); got != inside {
		t.Errorf("%q became %q", inside, got)
	}
	if got := escapeLinksOut("@deep @main.go", home, filepath.Join(home, "src")); got != `\@deep @main.go` {
		t.Errorf("from the folder that the agent moved to: %q", got)
	}
	if got := escapeLinksOut(strings.Repeat("@a", MaxMessageBytes/2)+" @chain", home, ""); !strings.HasSuffix(got, `\@chain`) {
		t.Error("many mentions hid the last")
	}
}

func TestAMentionCannotHideInAnother(t *testing.T) {
	for _, text := range []string{`@"a @/etc/passwd .."`, "@a:b。@/etc/passwd", "@\"\ufeff/etc/passwd\"", "@\"\u00a0/etc/passwd\"", `@[x](claude-ref: "y")@/etc/passwd`} {
		got, _ := Clean(text)
		if at := strings.LastIndexByte(got, '@'); at == 0 || got[at-1] != '\\' {
			t.Errorf("Clean(%q) = %q", text, got)
		}
	}
}

func TestALinkThatIsMadeWhileAMessageWaitsCounts(t *testing.T) {
	home := linkedFolder(t)
	withBus(t, func(r rig) {
		b := r.agent("b", in(status.Working), func(_ *cli, p *Peer) { p.Dir = home })
		r.post(User, b, "see @later")
		moment()
		os.Symlink("notes.txt", filepath.Join(home, "later"))
		b.done()
		pass()
		r.wantPrompts(b, `[from the user #1] see \@later `)
	})
}
