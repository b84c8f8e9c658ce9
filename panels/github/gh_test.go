package github_test

import (
	"os"
	"strings"
	"testing"

	"quay/panels/git/gittest"
	"quay/panels/github"
	"quay/panels/github/githubtest"
)

func connect(t *testing.T) (github.GH, *githubtest.Server) {
	home, repo := gittest.Folder(t), gittest.Repository(t)
	return github.GH{Path: "gh", Env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, Dir: repo}, githubtest.New(t, home, repo)
}

func TestTheRealGHsAnswersAndErrorsComeThrough(t *testing.T) {
	t.Parallel()
	gh, hub := connect(t)
	hub.AddIssue(githubtest.Issue{Number: 7, Title: "Totals are off"})
	hub.SetPullRequest(githubtest.PullRequest{Number: 8, Title: "Round them", Head: "round"})
	type titled struct{ Title string }
	for kind, want := range map[string][2]string{"issue": {"7", "Totals are off"}, "pr": {"8", "Round them"}} {
		if all, err := github.JSON[[]titled](t.Context(), gh, kind, "list", "--json", "title"); err != nil || len(all) != 1 || all[0].Title != want[1] {
			t.Errorf("%s list gave %v, %v", kind, all, err)
		}
		if one, err := github.JSON[titled](t.Context(), gh, kind, "view", want[0], "--json", "title"); err != nil || one.Title != want[1] {
			t.Errorf("%s view gave %v, %v", kind, one, err)
		}
	}
	if _, err := gh.Run(t.Context(), "", "pr", "view", "9", "--json", "title"); err == nil || !strings.Contains(err.Error(), "number of 9") {
		t.Errorf("got %v, want GitHub's reason", err)
	}
}
