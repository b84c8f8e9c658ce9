package git

import (
	"context"
	"slices"
)

// FileNames lists the files of the checkout around dir that git does not ignore, with slashes and relative to dir.
func FileNames(ctx context.Context, dir string) ([]string, error) {
	names, err := inspecting(ctx, dir).list("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.Compact(names), err // A file in conflict is listed once for each side.
}
