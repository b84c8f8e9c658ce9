package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const localPrefix, remotePrefix = "refs/heads/", "refs/remotes/"

// Branch is a local branch, or a remote one as it was last fetched.
type Branch struct {
	// Name is as the user would type it: "main", or "origin/main".
	Name string
	// Remote is the remote's name, and empty for a local branch.
	Remote string
	// Current is set on the branch that the checkout is on, and Default on the one that a remote's HEAD names.
	Current, Default bool
	// Commit, Subject and Time are those of its last commit.
	Commit, Subject string
	Time            time.Time
	// Upstream is the Name of the remote branch that a local one follows, if any.
	Upstream string
}

func (b Branch) ref() string {
	if b.Remote != "" {
		return remotePrefix + b.Name
	}
	return localPrefix + b.Name
}

// Bare is the name without its remote.
func (b Branch) Bare() string {
	if b.Remote != "" {
		return strings.TrimPrefix(b.Name, b.Remote+"/")
	}
	return b.Name
}

// Branches lists those of the repository around dir: the current one, the
// remotes' defaults, and then the rest, newest first. A plain folder has none.
func Branches(ctx context.Context, dir string) ([]Branch, error) {
	if !Identify(ctx, dir).IsRepository() {
		return nil, nil
	}
	return inspecting(ctx, dir).branches()
}

// branches lists those whose full names match one of patterns, or else all.
func (r runner) branches(patterns ...string) (all []Branch, err error) {
	if len(patterns) == 0 {
		patterns = []string{localPrefix, remotePrefix}
	}
	const format = "--format=%(refname)%00%(symref)%00%(HEAD)%00%(objectname)%00%(committerdate:unix)%00%(upstream)%00%(subject)"
	lines, err := r.lines(append([]string{"for-each-ref", "--sort=-committerdate", format, "--"}, patterns...)...)
	defaults := map[string]bool{}
	for _, line := range lines {
		fields := strings.SplitN(line, "\x00", 7)
		if len(fields) < 7 {
			continue
		} else if fields[1] != "" {
			defaults[fields[1]] = true
			continue
		}
		seconds, _ := strconv.ParseInt(fields[4], 10, 64)
		branch := Branch{Name: shortName(fields[0]), Current: fields[2] == "*", Commit: fields[3], Time: time.Unix(seconds, 0), Subject: fields[6]}
		if strings.HasPrefix(fields[0], remotePrefix) {
			branch.Remote, _, _ = strings.Cut(branch.Name, "/")
		}
		if strings.HasPrefix(fields[5], remotePrefix) {
			branch.Upstream = shortName(fields[5])
		}
		all = append(all, branch)
	}
	for i := range all {
		all[i].Default = defaults[all[i].ref()]
	}
	slices.SortStableFunc(all, func(a, b Branch) int { return a.rank() - b.rank() })
	return all, err
}

func (b Branch) rank() int {
	switch {
	case b.Current:
		return 0
	case b.Default:
		return 1
	}
	return 2
}

// shortName drops the prefix of a branch's full name.
func shortName(ref string) string {
	if name, local := strings.CutPrefix(ref, localPrefix); local {
		return name
	}
	return strings.TrimPrefix(ref, remotePrefix)
}

// findBranch takes a short or a full name. As in git, a local branch hides a remote one.
func findBranch(all []Branch, name string) (Branch, bool) {
	for _, ref := range []string{localPrefix + name, remotePrefix + name, name} {
		if at := slices.IndexFunc(all, func(b Branch) bool { return b.ref() == ref }); at >= 0 {
			return all[at], true
		}
	}
	return Branch{}, false
}

// findOnRemote finds the one remote branch of a bare name. Among several, origin's wins.
func findOnRemote(all []Branch, bare string) (Branch, bool) {
	matching := slices.DeleteFunc(slices.Clone(all), func(b Branch) bool { return b.Remote == "" || b.Bare() != bare })
	if len(matching) == 1 {
		return matching[0], true
	}
	return findBranch(matching, "origin/"+bare)
}

// fetchLimit ends a fetch that waits for a network that is not there.
const fetchLimit = 20 * time.Second

// fetch brings one remote branch up to date, even in a clone that follows only another.
func (r runner) fetch(b Branch) error {
	ctx, cancel := context.WithTimeout(r.ctx, fetchLimit)
	defer cancel()
	r.ctx = ctx
	_, err := r.output("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--", b.Remote, b.refspec())
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%s did not answer within %v", b.Remote, fetchLimit)
	}
	return err
}

func (b Branch) refspec() string { return "+" + localPrefix + b.Bare() + ":" + b.ref() }

// follow makes a remote branch the upstream of the local one of its name.
func (r runner) follow(b Branch) error {
	for key, value := range map[string]string{"remote": b.Remote, "merge": localPrefix + b.Bare()} {
		if _, err := r.output("config", "branch."+b.Bare()+"."+key, value); err != nil {
			return err
		}
	}
	return r.keepFetching(b)
}

// keepFetching adds a branch to those that a single-branch clone fetches, without which git takes it for no upstream.
func (r runner) keepFetching(b Branch) error {
	key := "remote." + b.Remote + ".fetch"
	rules, _ := r.lines("config", "--get-all", key) // A bare clone has none.
	for _, rule := range rules {
		source, _, _ := strings.Cut(strings.TrimPrefix(rule, "+"), ":")
		if prefix, isPattern := strings.CutSuffix(source, "*"); source == localPrefix+b.Bare() || isPattern && strings.HasPrefix(localPrefix+b.Bare(), prefix) {
			return nil
		}
	}
	// A pattern, since a plain name would fail every fetch once the branch is deleted on the remote.
	_, err := r.output("config", "--add", key, "+"+localPrefix+b.Bare()+"*:"+b.ref()+"*")
	return err
}
