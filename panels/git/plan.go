package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Planner settles where a task's worktree would go. It holds one reading of a
// repository, so that a dialog can ask it on every key press.
type Planner struct {
	place Place
	// obstacle says why there can be no worktree; empty if there can.
	obstacle string
	from     string // the branch that new ones start from
	commit   string
	folder   string // holds this repository's worktrees
	branches []string
	busy     []string // the branches that are checked out somewhere
	taken    []string // the names in use in folder
}

// Plan is where a task will run.
type Plan struct {
	// Dir is the new worktree's folder. It is empty when there can be none, and
	// the task shares the checkout.
	Dir    string
	Branch string
	// Reused is set when Branch exists already.
	Reused bool
	// Explanation says so to the user, in a sentence or two.
	Explanation string

	source Place
	commit string
}

// NewPlanner reads the repository around dir. Its worktrees go under parent,
// which should outlast a reboot.
func NewPlanner(ctx context.Context, dir, parent string) *Planner {
	p := &Planner{place: Identify(ctx, dir)}
	if !p.place.IsRepository() {
		p.obstacle = "This folder is not a git repository"
		if reason := p.place.notRepository; errors.Is(reason, ErrNotInstalled) {
			p.obstacle = "Git is not installed"
		} else if reason != nil && !strings.Contains(reason.Error(), "not a git repository") {
			firstLine, _, _ := strings.Cut(reason.Error(), "\n")
			p.obstacle = fmt.Sprintf("Git cannot open this folder (%s)", firstLine)
		}
		return p
	}
	git := inspecting(ctx, p.place.Checkout)
	p.from = git.branch()
	var err error
	if p.commit, err = git.head(); err != nil {
		p.obstacle = fmt.Sprintf("The branch %s has no commit yet to start a worktree from", p.from)
		return p
	}
	// The hash tells apart repositories of one name.
	hash := sha256.Sum256([]byte(p.place.Root))
	p.folder = filepath.Join(canonicalToBe(parent), fmt.Sprintf("%s-%x", Slug(p.place.Name()), hash[:3]))
	p.branches, _ = git.lines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	entries, _ := os.ReadDir(p.folder)
	for _, entry := range entries {
		p.taken = append(p.taken, entry.Name())
	}
	// Git remembers a worktree whose folder was deleted, and its branch with it.
	trees, _ := git.worktrees()
	for _, tree := range trees {
		p.busy = append(p.busy, tree.Branch)
		if filepath.Dir(tree.Dir) == p.folder {
			p.taken = append(p.taken, filepath.Base(tree.Dir))
		}
	}
	return p
}

// canonicalToBe is canonical for a folder that may not exist yet.
func canonicalToBe(path string) string {
	if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
		return canonical(path)
	}
	return filepath.Join(canonicalToBe(filepath.Dir(path)), filepath.Base(path))
}

// Fresh returns a planner that carries on no existing branch.
func (p *Planner) Fresh() *Planner {
	fresh := *p
	fresh.busy = p.branches
	return &fresh
}

// Plan names a branch and a folder after a task. It touches no disk.
func (p *Planner) Plan(task string) Plan {
	if p.obstacle != "" {
		return Plan{Explanation: p.obstacle + ", so the panel opens in the folder itself."}
	}
	wanted := strings.TrimSpace(task)
	if !slices.Contains(p.branches, wanted) {
		wanted = Slug(task)
	}
	plan := Plan{Branch: wanted, source: p.place, commit: p.commit}
	switch {
	case slices.Contains(p.branches, wanted) && !slices.Contains(p.busy, wanted):
		plan.Reused = true
		plan.Explanation = fmt.Sprintf("The branch %s exists, so the worktree carries on from its last commit.", wanted)
	case p.branchTaken(wanted):
		plan.Branch = firstFree(wanted, p.branchTaken)
		plan.Explanation = fmt.Sprintf("The name %s is in use, so the new branch is %s, from the last commit on %s.", wanted, plan.Branch, p.from)
	default:
		plan.Explanation = fmt.Sprintf("A new branch, %s, from the last commit on %s.", wanted, p.from)
	}
	plan.Dir = filepath.Join(p.folder, firstFree(Slug(plan.Branch), func(name string) bool {
		return slices.ContainsFunc(p.taken, func(taken string) bool { return strings.EqualFold(taken, name) })
	}))
	return plan
}

// branchTaken also counts "fix" as taken by "fix/typo", and by "Fix" since
// branches are files, and some file systems ignore case.
func (p *Planner) branchTaken(name string) bool {
	return slices.ContainsFunc(p.branches, func(branch string) bool {
		folder, _, _ := strings.Cut(branch, "/")
		return strings.EqualFold(branch, name) || strings.EqualFold(folder, name)
	})
}

func firstFree(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}

// maxSlug, in characters, keeps paths within Windows' limit and the rail legible.
const maxSlug = 40

// Slug makes a name for a branch and a folder from a task's first line. Latin
// letters lose their accents, which macOS and Linux would store differently;
// other scripts are kept.
func Slug(task string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	var letters []rune
	for _, r := range norm.NFD.String(strings.ToLower(line[:min(len(line), 50*maxSlug)])) {
		afterLatin := len(letters) == 0 || letters[len(letters)-1] <= unicode.MaxASCII
		switch {
		case r == '\'' || r == '’' || unicode.IsMark(r) && afterLatin:
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			letters = append(letters, r)
		default:
			letters = append(letters, ' ')
		}
	}
	name := []rune(strings.Join(strings.Fields(norm.NFC.String(string(letters))), "-"))
	if len(name) > maxSlug {
		// Cut between words, if there is more than one.
		end := maxSlug
		for i, r := range name[:maxSlug+1] {
			if r == '-' {
				end = i
			}
		}
		name = name[:end]
	}
	switch text := string(name); strings.TrimRight(text, "0123456789") {
	case "head", "con", "prn", "aux", "nul", "com", "lpt": // reserved by git or by Windows
		return text + "-task"
	default:
		if text == "" {
			return "task"
		}
		return text
	}
}
