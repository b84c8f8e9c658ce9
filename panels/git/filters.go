package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Filter is a setting of a content filter in a repository's own configuration, as git-crypt
// or `git lfs install --local` writes. Git runs it to compare a file, so a repository that
// came in an archive could run anything as soon as it was opened.
type Filter struct{ Key, Value string }

// Trust is the filters of one repository that the user has agreed to run.
type Trust struct {
	// Filters has a digest of each, so that one that is changed or added later is not covered.
	Filters []string `json:"filters"`
	// Path is the PATH on which they find their programs.
	Path string `json:"path"`
}

// trusted has a Trust by Root. It is kept outside the repository, which could otherwise vouch for itself.
var trusted sync.Map

// SetTrust lets every later reading of a repository run those filters.
func SetTrust(root string, trust Trust) { trusted.Store(root, trust) }

// TrustOf covers exactly these filters, run with the PATH of env.
func TrustOf(filters []Filter, env []string) Trust {
	trust := Trust{Path: runner{env: env}.variable("PATH")}
	for _, filter := range filters {
		trust.Filters = append(trust.Filters, filter.digest())
	}
	return trust
}

func (f Filter) digest() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(f.Key+"\n"+f.Value))) }

// OwnFilters lists those of the repository around dir.
func OwnFilters(ctx context.Context, dir string) []Filter {
	return inspecting(ctx, dir).ownSettings(`^filter\.`)
}

// ownSettings are those that match pattern and come from the repository, not from the user.
func (r runner) ownSettings(pattern string) (own []Filter) {
	fields, _ := r.list("config", "-z", "--show-scope", "--get-regexp", pattern) // It fails if there are none.
	for pair := range slices.Chunk(fields, 2) {
		if len(pair) == 2 && (pair[0] == "local" || pair[0] == "worktree") {
			key, value, _ := strings.Cut(pair[1], "\n")
			own = append(own, Filter{key, value})
		}
	}
	return own
}

// withoutOwnFilters turns off the repository's own filters, unless the user trusts them
// all. The user's own, such as a global Git LFS, stay.
func (r runner) withoutOwnFilters() runner {
	own := r.ownSettings(`^filter\.`)
	if len(own) == 0 {
		return r
	}
	stored, _ := trusted.Load(Identify(r.ctx, r.dir).Root)
	trust, _ := stored.(Trust)
	if !slices.ContainsFunc(own, func(f Filter) bool { return !slices.Contains(trust.Filters, f.digest()) }) {
		if trust.Path != "" {
			r.env = append(slices.Clip(r.env), "PATH="+trust.Path)
		}
		return r
	}
	for _, filter := range own {
		r = r.withConfig(filter.Key, "")
	}
	return r
}
