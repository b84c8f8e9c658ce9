package settings

import (
	"strings"
	"testing"
)

func TestCommentsFollowTheirStatementsIntoAFreshText(t *testing.T) {
	const old = `# top
version = 1

[[agent]] # the first
name = "a"
# costly
flags = "--x"

[[agent]]
cli = "pi" # cheap
name = "b"
role = """
# no comment
"""
# end`
	const fresh = "version = 1\n\n[[agent]]\nname = 'b'\ncli = 'codex'\n\n[[agent]]\nname = 'a'\n"
	const want = "# top\nversion = 1\n\n[[agent]]\nname = 'b'\n# cheap\ncli = 'codex'\n\n# the first\n[[agent]]\nname = 'a'\n# costly\n# end\n"
	for _, old := range []string{old, strings.ReplaceAll(old, "\n", "\r\n")} {
		if got := string(WithComments([]byte(fresh), []byte(old))); got != want {
			t.Errorf("got\n%s", got)
		}
	}
	if got := string(WithComments([]byte(fresh), []byte("not = = toml"))); got != fresh {
		t.Errorf("got\n%s", got)
	}
}
