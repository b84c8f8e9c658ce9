package finish

import (
	"strings"
	"testing"

	"quay/panels/api"
)

func TestTheDraftedMessage(t *testing.T) {
	for _, c := range []struct {
		task, answer string
		commits      []string
		uncommitted  bool
		want         string
	}{
		{"échanger les lignes.", "Done.", nil, true, "Échanger les lignes\n\nDone."},
		{strings.Repeat("word ", 30), "", nil, true, "W" + strings.Repeat("word ", 14)[1:69]},
		{"fix it", "Done.", []string{"Own words\n\nWhy."}, false, "Own words\n\nWhy."},
		{"fix it", "Done.", []string{"One\n\nWhy.", "Two"}, false, "Fix it\n\n- One\n- Two"},
		{"", "", nil, true, ""},
	} {
		if got := draftMessage(c.task, c.answer, c.commits, c.uncommitted); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyAnOpenPullRequestIsPolled(t *testing.T) {
	for _, state := range []api.PullRequestState{"", api.PullRequestMerged, api.PullRequestClosed, api.PullRequestOpen} {
		for _, failed := range []bool{false, true} {
			if pause := pollPause(api.PullRequest{State: state, Running: 1}, failed, true); (pause > 0) != (state == api.PullRequestOpen) {
				t.Errorf("%q is polled after %v", state, pause)
			}
		}
	}
}
