package git

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"
)

// ListFiles names the files of the repository at dir that are tracked, or untracked and not ignored.
// A tracked one may be missing. A submodule is one name, and so is a nested repository, whose name ends in a slash.
func ListFiles(ctx context.Context, dir string) ([]string, error) {
	return inspecting(ctx, dir).list("ls-files", "-z", "--cached", "--others", "--exclude-standard")
}

// ListFilesAndIgnored also names what is ignored. There, a name that ends in a slash stands for a whole folder.
func ListFilesAndIgnored(ctx context.Context, dir string) (files, ignored []string, err error) {
	var listing sync.WaitGroup
	listing.Go(func() { files, err = ListFiles(ctx, dir) })
	all, ignoredErr := inspecting(ctx, dir).list("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	listing.Wait()
	for i, name := range all {
		// Git also names a folder that only happens to hold nothing else, and then each thing in it.
		if i+1 == len(all) || !strings.HasSuffix(name, "/") || !strings.HasPrefix(all[i+1], name) {
			ignored = append(ignored, name)
		}
	}
	return files, ignored, cmp.Or(err, ignoredErr)
}

// IsUncommitted reports whether a file or folder is in a repository, or a submodule, whose latest commit lacks it.
func IsUncommitted(ctx context.Context, path string) bool {
	found, err := inspecting(ctx, filepath.Dir(path)).list("ls-tree", "-z", "--name-only", "HEAD", "--", ":(literal)"+filepath.Base(path))
	return err == nil && len(found) == 0
}
