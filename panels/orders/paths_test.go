//go:build unix

package orders

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"quay/panels/git"
	"quay/panels/git/gittest"
)

func TestAllow(t *testing.T) {
	for _, c := range []struct{ allowed, yes, no string }{
		{"src", "src/a/b.go", "src2/a.go"},
		{"./src/", "src", "lib/src/a.go"},
		{`src\ui`, "src/ui/a.go", "src/a.go"},
		{"*.md", "README.md", "docs/a.md"},
		{"**/*_test.go", "a/b/c_test.go", "a/b/c.go"},
		{"app/[id]/*", "app/[id]/page.tsx", "app/i/page.tsx"},
		{"docs/**", "docs/.hidden/a", "Docs/a"},
	} {
		if paths, err := (Paths{c.allowed}).tidy(); err != nil || !paths.allow(c.yes) || paths.allow(c.no) {
			t.Errorf("%+v: %v", c, err)
		}
	}
	for _, bad := range []string{"/etc", "../x", "src/../..", "src/../lib", `C:\x`, "~/x", "!secret", "a\u202eb", "a\nb"} {
		if _, err := (Paths{bad}).tidy(); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestRefusals(t *testing.T) {
	for script, want := range map[string]string{
		"mv src/kept src/moved; ln -s moved src/link": "",
		"git mv a.txt src/":                           "a.txt",
		"mv src/kept kept":                            "kept",
		"rm a.txt":                                    "a.txt",
		"chmod +x a.txt":                              "a.txt",
		"echo x >src/up/a.txt":                        "a.txt",
		"echo x >b; git add b; git -c user.name=a -c user.email=b commit -qm x": "b",
		"ln -s ../a.txt src/link":       "src/link is a link",
		"ln -s /etc/passwd src/link":    "src/link is a link",
		"ln -s up/a.txt src/link":       "src/link is a link",
		"ln -s up/../src/kept src/link": "src/link is a link",
		"ln -s link src/link":           "src/link is a link",
		"git clone -q . src/sub":        "src/sub is a repository",
	} {
		t.Run(script, func(t *testing.T) {
			c := newRunner(t)
			gittest.Write(t, c.repo, "src/kept", "k\n")
			c.must(os.Symlink("..", filepath.Join(c.repo, "src", "up")))
			gittest.Git(t, c.repo, "add", "--all")
			gittest.Git(t, c.repo, "commit", "--quiet", "--message=Add src")
			o := c.begin()
			edit := exec.Command("sh", "-ec", script)
			edit.Dir = o.Worktree
			c.must(edit.Run())
			staged, err := git.Stage(t.Context(), c.repo, o.Worktree, o.Branch, "main", nil)
			c.must(err)
			if got := strings.Join(o.Paths.refuse(staged), "\n"); !strings.HasPrefix(got, want) || want == "" && got != "" {
				t.Errorf("refused %q, want %q", got, want)
			}
		})
	}
}

func TestFollowAgreesWithTheSystem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	elements, compared := []string{"..", ".", "a", "b", "x", "y"}, 0
	for range 150 {
		root, links := filepath.Join(gittest.Folder(t), "root"), map[string]string{}
		os.MkdirAll(filepath.Join(root, "a", "b"), 0o755)
		for _, name := range []string{"x", "a/x", "a/y", "a/b/x", "a/b/y"} {
			target := elements[random.IntN(len(elements))]
			for range random.IntN(3) {
				target += "/" + elements[random.IntN(len(elements))]
			}
			links[name] = target
			os.Symlink(target, filepath.Join(root, name))
		}
		for name := range links {
			if real, err := filepath.EvalSymlinks(filepath.Join(root, name)); err == nil {
				want, _ := filepath.Rel(root, real)
				if got, inside := follow(name, links); inside != filepath.IsLocal(want) || inside && got != want {
					t.Fatalf("%s among %v leads to %s, not %s (%v)", name, links, want, got, inside)
				}
				compared++
			}
		}
	}
	if compared < 50 {
		t.Errorf("only %d links resolved", compared)
	}
}
