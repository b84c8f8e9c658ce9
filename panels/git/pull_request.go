package git

import (
	"context"
	"fmt"
	"net/url"
	"strings"
)

// RemoteOf returns the remote of dir's repository that is the one at a web address such as
// https://github.com/acme/shop/pull/7. Hosts are not compared, as ssh may know one by another name.
func RemoteOf(ctx context.Context, dir, address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	parts := append(strings.Split(strings.ToLower(parsed.Path), "/"), "", "")
	repository := parts[1] + "/" + parts[2]
	lines, err := inspecting(ctx, dir).lines("remote", "--verbose")
	for _, line := range lines {
		name, rest, _ := strings.Cut(line, "\t")
		location, _, _ := strings.Cut(strings.ToLower(rest), " (")
		location = strings.TrimSuffix(strings.TrimSuffix(location, "/"), ".git")
		if strings.HasSuffix(location, "/"+repository) || strings.HasSuffix(location, ":"+repository) {
			return name, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("no remote of this repository is %s; add one with `git remote add`", repository)
	}
	return "", err
}

// FetchPullRequest returns the last commit of a pull request, which GitHub serves even if its branch is in a fork.
func FetchPullRequest(ctx context.Context, dir, remote string, number int, env []string) (commit string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*fetchLimit) // Unlike a base's, its objects may all be missing.
	defer cancel()
	git, ref := acting(ctx, dir, env), fmt.Sprintf("refs/quay/pull/%d", number)
	if _, err := git.output("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", remote, fmt.Sprintf("+refs/pull/%d/head:%s", number, ref)); err != nil {
		return "", err
	}
	if commit, err = git.commitOf(ref); err == nil {
		_, err = git.output("update-ref", "-d", ref) // The branch that is made from it keeps it.
	}
	return commit, err
}
