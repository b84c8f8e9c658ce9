package orders

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"quay/panels/git"
	"quay/panels/git/diff"
)

// Paths are where an order may change things, from the top of the repository.
// Each is a file, a folder with all that is in it, or a pattern with *, ** and ?.
type Paths []string

func (paths Paths) tidy() (Paths, error) {
	if len(paths) > MaxPaths {
		return nil, fmt.Errorf("There are %d allowed paths and the limit is %d. Name their folders, or use a pattern such as src/**/*.go.", len(paths), MaxPaths)
	}
	var tidy Paths
	for _, given := range paths {
		if given = strings.TrimSpace(given); given == "" {
			continue
		}
		slashed := strings.ReplaceAll(given, `\`, "/")
		switch clean := path.Clean(slashed); {
		case len(given) > maxPathBytes || diff.Visible(given) != given:
			return nil, fmt.Errorf("An allowed path is visible text of at most %d bytes, and %.60q is not.", maxPathBytes, given)
		case path.IsAbs(clean) || strings.HasPrefix(clean[1:], ":/") || strings.HasPrefix(clean, "~/") || slices.Contains(strings.Split(slashed, "/"), ".."):
			return nil, fmt.Errorf("%q must be written from the top of the repository, without \"..\".", given)
		case strings.HasPrefix(clean, "!"):
			return nil, fmt.Errorf("%q cannot exclude anything. List only what may change.", given)
		case !slices.Contains(tidy, clean):
			tidy = append(tidy, clean)
		}
	}
	if len(tidy) == 0 {
		return nil, errors.New("An order needs at least one allowed path. \".\" allows the whole repository.")
	}
	return tidy, nil
}

// literalBrackets keeps app/[id] from matching app/i.
var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

func (paths Paths) allow(name string) bool {
	return slices.ContainsFunc(paths, func(allowed string) bool {
		if !strings.ContainsAny(allowed, "*?") {
			return allowed == "." || name == allowed || strings.HasPrefix(name, allowed+"/")
		}
		return doublestar.MatchUnvalidated(literalBrackets.Replace(allowed), name)
	})
}

// refuse gives a line for each staged change that the paths do not allow.
func (paths Paths) refuse(staged *git.Staged) (refusals []string) {
	for _, name := range staged.Paths {
		target, isLink := staged.Links[name]
		switch {
		case !paths.allow(name):
			refusals = append(refusals, diff.Visible(name))
		case slices.Contains(staged.Repositories, name) && !slices.Contains(staged.Paths, ".gitmodules"):
			refusals = append(refusals, diff.Visible(name)+" is a repository of its own, whose files would not be delivered")
		case isLink:
			if end, inside := follow(name, staged.Links); !inside || !paths.allow(end) {
				refusals = append(refusals, diff.Visible(name)+" is a link that leads outside them, to "+diff.Visible(target))
			}
		}
	}
	return refusals
}

// follow resolves a path as the system would, one element at a time: after a
// link, ".." is the parent of its target. inside is false if the way leaves the
// tree, enters .git or never ends.
func follow(name string, links map[string]string) (end string, inside bool) {
	const maxLinks = 40
	var at []string
	for ahead, followed := strings.Split(name, "/"), 0; len(ahead) > 0; {
		element := ahead[0]
		ahead = ahead[1:]
		switch {
		case element == "" || element == ".":
			continue
		case element == ".." && len(at) > 0:
			at = at[:len(at)-1]
			continue
		case element == ".." || strings.EqualFold(element, ".git"):
			return "", false
		}
		target, isLink := linkAt(path.Join(append(at, element)...), links)
		if !isLink {
			at = append(at, element)
			continue
		}
		if followed++; followed > maxLinks || path.IsAbs(target) || strings.ContainsAny(target, `\:`) {
			return "", false
		}
		ahead = append(strings.Split(target, "/"), ahead...)
	}
	return path.Join(append([]string{"."}, at...)...), true
}

// linkAt also finds a link by another case of its name, as macOS and Windows would.
func linkAt(name string, links map[string]string) (string, bool) {
	if target, found := links[name]; found {
		return target, true
	}
	for other, target := range links {
		if strings.EqualFold(other, name) {
			return target, true
		}
	}
	return "", false
}
