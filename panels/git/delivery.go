package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/git/diff"
)

// Staged is all of a worktree's work, ready to commit, and how it differs from its base.
type Staged struct {
	// Paths were added, changed or deleted. A rename gives both of its names.
	Paths []string
	// Repositories are those of Paths that are now nested repositories.
	Repositories []string
	// Links has the target of every symbolic link in the tree, if any of Paths is one.
	Links map[string]string

	git  runner
	tree string
}

// Stage gathers everything in a worktree of root that should be on branch, but for
// what was copied in, and compares it with where that left base. No hook runs.
// Filters do: one may encrypt.
//
// The index is left alone until Commit. If refused work were staged, its author's
// `git restore` and `git clean` would succeed and undo none of it.
func Stage(ctx context.Context, root, checkout, branch, base string, env []string) (*Staged, error) {
	// Its .git file is within its author's reach, and another repository would bring its own filters.
	p := Identify(ctx, checkout)
	if !p.IsWorktree() || p.Checkout != checkout || p.Root != root {
		return nil, fmt.Errorf("%s is no longer a worktree of %s", checkout, root)
	}
	git := acting(ctx, checkout, env).withoutHooks().withConfig("core.fsmonitor", "")
	if git.onBranch() != branch {
		return nil, fmt.Errorf("the worktree is not on its branch %s; finish any rebase, or switch back to it", branch)
	}
	fork, err := git.fork(base, "HEAD")
	if err != nil {
		return nil, err
	}
	aside, discard, err := git.onIndexCopy(p)
	if err != nil {
		return nil, err
	}
	defer discard()
	copies, err := git.copies(p, fork)
	if err != nil {
		return nil, err
	}
	if err := git.checkHistory(fork, copies); err != nil {
		return nil, err
	}
	untracked, err := aside.untracked()
	if err != nil {
		return nil, err
	}
	if _, err := aside.stage("HEAD", func(path string) bool { return !copies[path] }, slices.DeleteFunc(untracked, copies.has)); err != nil {
		return nil, err
	}
	s := &Staged{git: git}
	if s.tree, err = aside.output("write-tree"); err != nil {
		return nil, err
	}
	fields, err := git.list("diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none", fork, s.tree)
	hasLink := false
	for entry := range slices.Chunk(fields, 2) { // ":OLDMODE NEWMODE OLD NEW STATUS", and the path
		modes, path := strings.Fields(entry[0][1:]), entry[len(entry)-1]
		s.Paths, hasLink = append(s.Paths, path), hasLink || modes[1] == diff.ModeLink
		if modes[1] == diff.ModeRepository && modes[0] != diff.ModeRepository {
			s.Repositories = append(s.Repositories, path)
		}
	}
	if err == nil && hasLink {
		s.Links, err = git.links(s.tree)
	}
	return s, err
}

// checkHistory refuses a branch whose author committed a copy. Deleting it in a
// later commit would not keep it from whoever gets the branch.
func (r runner) checkHistory(fork string, copies pathSet) error {
	if len(copies) == 0 {
		return nil
	}
	commits, err := r.output("rev-list", fork+"..HEAD", "--")
	if err != nil || commits == "" {
		return err
	}
	added, err := r.given(commits+"\n").list("diff-tree", "--stdin", "-r", "-z", "-c", "--no-commit-id", "--name-only", "--diff-filter=A")
	if leaked := slices.DeleteFunc(added, func(path string) bool { return !copies[path] }); len(leaked) > 0 {
		return fmt.Errorf("the branch's commits hold %s, which %s copied in and which must stay out of git; undo them with `git reset %.12s`, which keeps the files, and deliver again", SomeOf(leaked), includeFile, fork)
	}
	return err
}

func (r runner) links(tree string) (map[string]string, error) {
	entries, err := r.list("ls-tree", "-r", "-z", tree)
	if err != nil {
		return nil, err
	}
	var paths, objects []string
	for _, entry := range entries { // "MODE TYPE OBJECT\tPATH"
		if about, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, diff.ModeLink) {
			paths, objects = append(paths, path), append(objects, strings.Fields(about)[2])
		}
	}
	rest, err := r.given(strings.Join(objects, "\n")).output("cat-file", "--batch=%(objectsize)")
	links := map[string]string{}
	for _, path := range paths {
		var size int
		header, body, _ := strings.Cut(rest, "\n")
		if _, sizeErr := fmt.Sscan(header, &size); sizeErr != nil || size > len(body) {
			return nil, errors.Join(fmt.Errorf("git cannot read the link %s", diff.Visible(path)), err)
		}
		links[path], rest = body[:size], strings.TrimPrefix(body[size:], "\n")
	}
	return links, err
}

// Commit commits what was staged, unless the author has already, and returns
// the commit. That holds exactly the tree that Stage compared.
func (s *Staged) Commit(message string) (string, error) {
	if _, err := s.git.output("read-tree", "--reset", s.tree); err != nil {
		return "", err
	}
	if s.git.hasStaged() {
		if err := s.git.withIdentity().commit(message); err != nil {
			return "", err
		}
	}
	commit, err := s.git.head()
	if err != nil {
		return "", err
	}
	if tree, _ := s.git.output("rev-parse", commit+"^{tree}"); tree != s.tree {
		return "", errors.New("the worktree changed while it was being committed; deliver it again")
	}
	return commit, nil
}

// withIdentity signs as Quay where the user has never told git who they are.
func (r runner) withIdentity() runner {
	if _, err := r.output("var", "GIT_COMMITTER_IDENT"); err != nil {
		return r.withConfig("user.name", "Quay").withConfig("user.email", "quay@localhost")
	}
	return r
}

// Scratch makes dir a checkout of one commit and nothing else, apart from the
// files that .worktreeinclude names in root. No hook runs. It replaces any
// earlier one at dir.
func Scratch(ctx context.Context, root, dir, commit string, env []string) error {
	if err := errors.Join(DropScratch(root, dir), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	git := acting(ctx, root, env).withoutHooks().withConfig("core.fsmonitor", "")
	if err := git.addWorktree(dir, commit, "--detach", "--force", "--force"); err != nil {
		return err
	}
	git.dir = dir
	return errors.Join(git.copySubmodules(root), copyIncluded(ctx, Identify(ctx, root), Identify(ctx, dir)))
}

// DropScratch deletes what Scratch made, whatever has been done in it since.
func DropScratch(root, dir string) error {
	if _, err := os.Lstat(dir); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	// A check may leave read-only folders, as Go's module cache does.
	if os.RemoveAll(dir) != nil {
		_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) // The second removal reports what is still stuck.
			}
			return nil
		})
	}
	err := os.RemoveAll(dir)
	// With the folder gone this only makes git forget it. It fails if git never knew it.
	_, _ = acting(context.Background(), root, nil).output("worktree", "remove", "--force", "--force", "--", dir)
	return err
}

// BaseBranch checks that a repository has a local branch of that name, and
// returns it. An empty name means the branch that dir is on.
func BaseBranch(ctx context.Context, dir, name string) (string, error) {
	if !Identify(ctx, dir).IsRepository() {
		return "", fmt.Errorf("%s is not a git repository, and a work order needs one", dir)
	}
	git := inspecting(ctx, dir)
	if name == "" {
		if name = git.onBranch(); name == "" {
			return "", errors.New("the project's checkout is on no branch, so the base branch must be named")
		}
	}
	_, err := git.tip(name)
	return name, err
}

// PlanFrom plans a worktree on a new branch that starts at the tip of base.
func (p *Planner) PlanFrom(ctx context.Context, base, task string) (Plan, error) {
	if p.obstacle != "" {
		return Plan{}, errors.New(p.obstacle + ".")
	}
	_, err := inspecting(ctx, p.place.Checkout).tip(base)
	return p.Fresh().From(base).Plan(task), err
}
