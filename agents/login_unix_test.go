//go:build unix

package agents_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/agentstest"
)

// account returns the environment of a launcher, for a user with this start-up file.
func account(t testing.TB, shell, file, text string) []string {
	path, err := exec.LookPath(shell)
	if err != nil {
		t.Fatalf("%v; `make setup` installs it", err)
	}
	home := t.TempDir()
	file = filepath.Join(home, file)
	os.MkdirAll(filepath.Dir(file), 0o700)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	// Without this folder, an interactive fish sets about parsing every manual page.
	os.MkdirAll(filepath.Join(home, ".local/share/fish/generated_completions"), 0o700)
	return []string{"HOME=" + home, "SHELL=" + path, "PATH=/launcher:/usr/bin:/bin"}
}

func TestTheLoginShellSuppliesThePath(t *testing.T) {
	const posix = "echo welcome\nexport PATH=/agents:/usr/bin:/bin LINES2='a\nb=c'\n"
	for shell, c := range map[string]struct{ file, text string }{
		"sh":   {".profile", posix},
		"bash": {".bash_profile", posix},
		"zsh":  {".zshrc", posix}, // read only by an interactive shell
		"fish": {".config/fish/config.fish", "echo welcome\nset -gx PATH /agents /usr/bin /bin\nset -gx LINES2 'a\nb=c'\n"},
	} {
		t.Run(shell, func(t *testing.T) {
			login, err := agents.LoginEnvironment(account(t, shell, c.file, c.text), time.Minute)
			if env := agentstest.Variables(login); err != nil || env["PATH"] != "/launcher:/agents:/usr/bin:/bin" || env["LINES2"] != "a\nb=c" {
				t.Errorf("got %q, %v", login, err)
			}
		})
	}
}

func TestWithoutSHELLTheAccountNamesTheLoginShell(t *testing.T) {
	accounts, _ := os.ReadFile("/etc/passwd")
	entry := regexp.MustCompile(fmt.Sprintf(`(?m)^[^:]*:[^:]*:%d:.*:(.*/(sh|bash|zsh))$`, os.Getuid())).FindSubmatch(accounts)
	if entry == nil {
		t.Skip("/etc/passwd does not give this user sh, bash or zsh")
	}
	file := ".profile"
	if string(entry[2]) == "zsh" {
		file = ".zshrc"
	}
	home := account(t, "sh", file, "export PATH=/agents\n")[:1]
	login, err := agents.LoginEnvironment(home, time.Minute)
	if env := agentstest.Variables(login); err != nil || env["PATH"] != "/agents" || env["SHELL"] != string(entry[1]) {
		t.Errorf("got %q, %v", login, err)
	}
}

func TestADaemonFromTheLoginShellHoldsNothingUp(t *testing.T) {
	// The loop keeps the output open until the test's folder is removed.
	own := account(t, "sh", ".profile", "(while [ -d \"$HOME\" ]; do sleep 1; done) &\nexport READ=yes\n")
	if login, err := agents.LoginEnvironment(own, time.Minute); err != nil || agentstest.Variables(login)["READ"] != "yes" {
		t.Errorf("got %q, %v", login, err)
	}
}

func TestABrokenLoginShellLeavesQuaysOwnEnvironment(t *testing.T) {
	for _, c := range []struct {
		profile string
		timeout time.Duration
		want    string
	}{
		{"exec sleep 600", 50 * time.Millisecond, "took more than 50ms"},
		{"exit 1", time.Minute, "without printing"},
		{"exec yes", time.Minute, "without printing"},
	} {
		own := account(t, "sh", ".profile", c.profile)
		if got, err := agents.LoginEnvironment(own, c.timeout); !slices.Equal(got, own) || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, %v", c.profile, got, err)
		}
	}
}
