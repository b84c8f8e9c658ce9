// Package gittest makes real repositories for tests.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Folder returns a new folder whose path has a space and an accent, and no
// symbolic link.
func Folder(t testing.TB) string {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(parent, "my café")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Repository returns a new repository: see Init.
func Repository(t testing.TB) string {
	t.Helper()
	dir := Folder(t)
	Init(t, dir)
	return dir
}

// Init makes dir a repository on the branch main, with a three-line a.txt committed.
func Init(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "init", "--quiet", "--initial-branch=main")
	Commit(t, dir, "a.txt", "1\n2\n3\n")
}

// Git runs git in dir, without the user's configuration, and returns its output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Write writes a file under dir, making its folder.
func Write(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Commit writes a file and commits it.
func Commit(t testing.TB, dir, name, text string) {
	t.Helper()
	Write(t, dir, name, text)
	Git(t, dir, "add", "--", name)
	Git(t, dir, "commit", "--quiet", "--message", "Write "+name)
}

// Fill commits so many files of twenty lines, twenty to a folder, and returns their names.
func Fill(t testing.TB, dir string, files int) []string {
	t.Helper()
	names := make([]string, files)
	for i := range names {
		names[i] = fmt.Sprintf("d%d/e%d/f%d.txt", i/1000, i/20, i)
		Write(t, dir, names[i], strings.Repeat(fmt.Sprintln("line", i), 20))
	}
	time.Sleep(time.Second) // Git rereads every file that is as new as its index.
	Git(t, dir, "add", ".")
	Git(t, dir, "-c", "gc.auto=0", "commit", "--quiet", "--message", "Fill")
	return names
}
