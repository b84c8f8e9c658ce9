package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// HeadCommit is the commit that a checkout is at, or "" if it has none.
func HeadCommit(ctx context.Context, dir string) string {
	commit, err := inspecting(ctx, dir).output("rev-parse", "--quiet", "--verify", "HEAD")
	if err != nil {
		return ""
	}
	return commit
}

// HasCommit reports whether the repository around dir holds a commit.
func HasCommit(ctx context.Context, dir, commit string) bool {
	_, err := inspecting(ctx, dir).output("cat-file", "-e", "--end-of-options", commit)
	return err == nil
}

// LinkedFolders lists where a git directory last knew its linked worktrees to be. It starts no process.
func LinkedFolders(gitDir string) (folders []string) {
	if gitDir == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(gitDir, "worktrees")) // Most repositories have none.
	for _, entry := range entries {
		if link := LinkTarget(filepath.Join(gitDir, "worktrees", entry.Name(), "gitdir")); link != "" {
			folders = append(folders, filepath.Dir(link))
		}
	}
	return folders
}

// LinkTarget reads one of the two files by which a worktree and its repository name each other.
func LinkTarget(file string) string {
	text, _ := os.ReadFile(file) // One that cannot be read names nothing.
	target := strings.TrimRight(strings.TrimPrefix(string(text), "gitdir: "), "\r\n")
	switch {
	case target == "":
		return ""
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}

// RepairWorktrees joins a repository that has moved to its worktrees again. moved are those that have moved too.
func RepairWorktrees(ctx context.Context, root string, moved []string) error {
	_, err := inspecting(ctx, root).output(append([]string{"worktree", "repair", "--"}, moved...)...)
	return err
}
