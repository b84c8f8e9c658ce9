package worktrees

import (
	"strings"

	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/ui/shell"
)

// offerTrust shows the commands that the repository's configuration would have git run, and asks whether Quay may.
func offerTrust(w shell.Host) {
	project := w.Project().ID
	shell.FetchThen(w, "Reading git's configuration", func() ([]git.Filter, error) { return w.User().Worktrees.Filters(project), nil }, func(filters []git.Filter) {
		if len(filters) == 0 {
			w.Kit().Toast("This repository has no filters of its own.")
			return
		}
		lines := []string{"Quay would run these whenever it compares the project's files, as git status does.", ""}
		for _, filter := range filters {
			lines = append(lines, diff.Visible(filter.Key+" = "+filter.Value))
		}
		shell.Confirm(w, "Trust this repository's git filters?", strings.Join(lines, "\n"), "Trust", func() {
			w.Do("Trusting the filters", func() error { return w.User().Worktrees.TrustFilters(project, filters) })
		})
	})
}
