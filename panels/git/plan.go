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
	// here is the checkout's branch or commit, and from the one that new branches start from.
	here, from Branch
	fresh      bool
	folder     string // holds this repository's worktrees
	remotes    []string
	branches   []Branch
	busy       []string // the branches that are checked out somewhere
	taken      []string // the names in use in folder
}

// Plan is where a task will run.
type Plan struct {
	// Dir is the new worktree's folder. It is empty when there can be none, and
	// the task shares the checkout.
	Dir    string
	Branch string
	// Reused is set when Branch exists already, here or on a remote.
	Reused bool
	// Explanation says so to the user, in a sentence or two.
	Explanation string

	source Place
	// start is where Branch is to be made, and has no Name if it exists here. base is what the work is meant for.
	// Either has no Commit if git has yet to be asked for it.
	start, base Branch
}

// Source is the checkout that the worktree is made from.
func (p Plan) Source() string { return p.source.Checkout }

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
	p.branches, _ = git.branches()
	p.remotes, _ = git.lines("remote")
	if len(p.branches) > 0 && p.branches[0].Current {
		p.here = p.branches[0]
	} else if commit, err := git.head(); err == nil {
		p.here = Branch{Name: commit}
	} else {
		p.obstacle = fmt.Sprintf("The branch %s has no commit yet to start a worktree from", git.branch())
		return p
	}
	p.from = p.here
	// The hash tells apart repositories of one name.
	hash := sha256.Sum256([]byte(p.place.Root))
	p.folder = filepath.Join(canonicalToBe(parent), fmt.Sprintf("%s-%x", Slug(p.place.Name()), hash[:3]))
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
	fresh.fresh = true
	return &fresh
}

// From returns a planner whose new branches start from base: a local or remote branch, a tag or a
// commit. Create refuses one that git does not know. An empty base changes nothing.
func (p *Planner) From(base string) *Planner {
	if base = strings.TrimSpace(base); base == "" {
		return p
	}
	from := *p
	var found bool
	if from.from, found = findBranch(p.branches, base); found {
		return &from
	}
	if from.from, found = findOnRemote(p.branches, base); !found {
		from.from = Branch{Name: base}
		if remote, _, qualified := strings.Cut(base, "/"); qualified && slices.Contains(p.remotes, remote) {
			from.from.Remote = remote // It has never been fetched.
		}
	}
	return &from
}

// existing finds the branch that a name stands for, a local one before a remote's.
func (p *Planner) existing(name string) (Branch, bool) {
	branch, found := findBranch(p.branches, name)
	if !found {
		return findOnRemote(p.branches, name)
	} else if local, found := findBranch(p.branches, localPrefix+branch.Bare()); found {
		return local, true
	}
	return branch, true
}

// Plan names a branch and a folder after a task. It touches no disk.
func (p *Planner) Plan(task string) Plan {
	if p.obstacle != "" {
		return Plan{Explanation: p.obstacle + ", so the panel opens in the folder itself."}
	}
	wanted := Slug(task)
	old, exists := p.existing(strings.TrimSpace(task))
	if !exists {
		old, exists = p.existing(wanted)
	}
	plan := Plan{Branch: wanted, source: p.place, start: p.from, base: p.from}
	origin := "the last commit on " + p.from.Name
	if p.from.Commit == "" {
		origin = fmt.Sprintf("%.40s", p.from.Name)
	}
	switch {
	case exists && !p.fresh && !slices.Contains(p.busy, old.Bare()):
		plan.Branch, plan.Reused, plan.start = old.Bare(), true, old
		if old.Remote == "" {
			plan.start = Branch{}
		}
		if p.from.Bare() == plan.Branch {
			plan.base = p.here // A branch is not its own base.
		}
		plan.Explanation = fmt.Sprintf("The branch %s exists, so the worktree carries on from its last commit.", old.Name)
	case p.branchTaken(wanted):
		plan.Branch = firstFree(wanted, p.branchTaken)
		plan.Explanation = fmt.Sprintf("The name %s is in use, so the new branch is %s, from %s.", wanted, plan.Branch, origin)
	default:
		plan.Explanation = fmt.Sprintf("A new branch, %s, from %s.", wanted, origin)
	}
	plan.Dir = filepath.Join(p.folder, firstFree(Slug(plan.Branch), func(name string) bool {
		return slices.ContainsFunc(p.taken, func(taken string) bool { return strings.EqualFold(taken, name) })
	}))
	return plan
}

// branchTaken also counts "fix" as taken by "fix/typo", and by "Fix" since
// branches are files, and some file systems ignore case. A remote's branch counts, as a push would meet it.
func (p *Planner) branchTaken(name string) bool {
	return slices.ContainsFunc(p.branches, func(branch Branch) bool {
		folder, _, _ := strings.Cut(branch.Bare(), "/")
		return strings.EqualFold(branch.Bare(), name) || strings.EqualFold(folder, name)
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
