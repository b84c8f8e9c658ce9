package tasks

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"quay/agents/bus"
	"quay/assets/safetext"
	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/git"
	"quay/panels/github"
)

// listed is how many of the newest are offered. An older one is found by its number.
const listed = "100"

// ask lists the open issues or pull requests, or views the one with that number if it is not 0.
func ask[T any](t *Tasks, project, noun, fields string, number int) ([]T, error) {
	gh, err := github.Find(t.parts.Launcher, project, project)
	if err != nil {
		return nil, err
	}
	if number == 0 {
		return github.JSON[[]T](context.Background(), gh, noun, "list", "--limit", listed, "--json", fields)
	}
	one, err := github.JSON[T](context.Background(), gh, noun, "view", "--json", fields, "--", strconv.Itoa(number))
	return []T{one}, err
}

// visible drops what a model would read and the user could not see. Anybody may have written the text.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if safetext.IsHidden(r) && brief.CheckReadable("", string(r)) != nil {
			return -1
		}
		return r
	}, brief.Tidy(text))
}

// Issues implements api.Tasks.
func (t *Tasks) Issues(project string, number int) (issues []api.TaskIssue, err error) {
	type issue struct {
		Number           int
		Title, Body, URL string
	}
	found, err := ask[issue](t, project, "issue", "number,title,body,url", number)
	if err != nil {
		return nil, err
	}
	for _, i := range found {
		text := strings.TrimSpace(fmt.Sprintf("Issue %d: %s\n\n%s", i.Number, i.Title, i.Body)) + "\n\n" + i.URL
		issues = append(issues, api.TaskIssue{Number: i.Number, Title: visible(i.Title), Text: bus.EscapeMentions(visible(text), project)})
	}
	return issues, nil
}

type pullRequest struct {
	Number                  int
	Title, URL, HeadRefName string
	IsCrossRepository       bool
}

const pullRequestFields = "number,title,url,headRefName,isCrossRepository"

// PullRequests implements api.Tasks.
func (t *Tasks) PullRequests(project string, number int) (all []api.TaskPullRequest, err error) {
	found, err := ask[pullRequest](t, project, "pr", pullRequestFields, number)
	if err != nil {
		return nil, err
	}
	for _, pr := range found {
		all = append(all, api.TaskPullRequest{Number: pr.Number, Title: visible(pr.Title), Branch: pr.HeadRefName, FromFork: pr.IsCrossRepository})
	}
	return all, nil
}

// baseOf is a pull request's branch on its remote, so that the task's work is meant for that branch.
// One from a fork has no such branch, and its base is its last commit.
func (t *Tasks) baseOf(project string, number int) (string, error) {
	found, err := ask[pullRequest](t, project, "pr", pullRequestFields, number)
	if err != nil {
		return "", err
	}
	remote, err := git.RemoteOf(context.Background(), project, found[0].URL)
	if err != nil || !found[0].IsCrossRepository {
		return remote + "/" + found[0].HeadRefName, err
	}
	return git.FetchPullRequest(context.Background(), project, remote, number, t.parts.Launcher.UserEnvironment(project))
}
