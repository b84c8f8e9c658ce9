package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
)

// PullRequest is one that the server has. State is OPEN unless it is set to MERGED or CLOSED.
type PullRequest struct {
	Number            int
	Title, Body       string
	Head, Base, State string
	Draft, FromFork   bool
	Checks            []Check
	Reviews           []Review
	Comments          []Comment
}

// Check is a job of GitHub Actions. It is running while it has no Conclusion, such as SUCCESS or FAILURE.
type Check struct{ Name, Conclusion, Log string }

// Review has a State such as APPROVED, CHANGES_REQUESTED or COMMENTED.
type Review struct{ Author, State, Body string }

// Comment begins a thread on a line.
type Comment struct {
	Author, Path, Body string
	Line               int
	// Stranger is an author with no part in the repository.
	Resolved, Stranger bool
}

// Issue is an open one.
type Issue struct {
	Number      int
	Title, Body string
}

// AddIssue opens an issue.
func (s *Server) AddIssue(issue Issue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.issues = append(s.issues, issue)
}

// SetPullRequest adds one, or replaces that of its number. Its branch is for the test to push.
func (s *Server) SetPullRequest(pr PullRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pullRequests = append(slices.DeleteFunc(s.pullRequests, func(old PullRequest) bool { return old.Number == pr.Number }), pr)
}

// PullRequests are all that the server has, with those that gh opened.
func (s *Server) PullRequests() []PullRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pullRequests)
}

func (s *Server) answer(operation string, q query) (object, error) {
	number := cmp.Or(q.Variables.Number, q.Variables.PRNumber)
	repository := func(key string, value any) (object, error) { return object{"repository": object{key: value}}, nil }
	info := object{
		"id": "R1", "name": "shop", "owner": object{"login": "acme"}, "viewerPermission": "WRITE", "hasIssuesEnabled": true,
		"defaultBranchRef": object{"name": "main"},
	}
	switch operation {
	case "RepositoryInfo":
		return object{"repository": info}, nil
	case "RepositoryNetwork":
		return object{"viewer": object{"login": "tester"}, "repo_000": info}, nil
	case "PullRequestList":
		return repository("pullRequests", connection(s.described(func(pr PullRequest) bool { return cmp.Or(pr.State, "OPEN") == "OPEN" })))
	case "PullRequestForBranch":
		return repository("pullRequests", connection(s.described(func(pr PullRequest) bool { return pr.Head == q.Variables.HeadRefName })))
	case "PullRequestByNumber", "ReviewThreads":
		if found := s.described(func(pr PullRequest) bool { return pr.Number == number }); len(found) > 0 {
			return repository("pullRequest", found[0])
		}
		return nil, fmt.Errorf("Could not resolve to a PullRequest with the number of %d.", number)
	case "PullRequestCreate":
		in := q.Variables.Input
		if s.commitOf(in.HeadRefName) == "" || s.commitOf(in.BaseRefName) == "" {
			return nil, fmt.Errorf("Head ref %s and base ref %s must be branches", in.HeadRefName, in.BaseRefName)
		}
		pr := PullRequest{Number: 201 + len(s.pullRequests), Title: in.Title, Body: in.Body, Head: in.HeadRefName, Base: in.BaseRefName, Draft: in.Draft}
		s.pullRequests = append(s.pullRequests, pr)
		return object{"createPullRequest": object{"pullRequest": s.describe(pr)}}, nil
	case "IssueList", "IssueByNumber":
		var all []object
		for _, issue := range s.issues {
			all = append(all, object{
				"__typename": "Issue", "number": issue.Number, "title": issue.Title, "body": issue.Body, "state": "OPEN", "url": address("issues", issue.Number),
			})
			if issue.Number == number {
				return object{"repository": object{"hasIssuesEnabled": true, "issue": all[len(all)-1]}}, nil
			}
		}
		if operation == "IssueByNumber" {
			return nil, fmt.Errorf("Could not resolve to an issue or pull request with the number of %d.", number)
		}
		return object{"repository": object{"hasIssuesEnabled": true, "issues": connection(all)}}, nil
	}
	return nil, fmt.Errorf("the mock does not know the operation %q: %s", operation, q.Query)
}

func connection(nodes []object) object {
	return object{"totalCount": len(nodes), "nodes": append([]object{}, nodes...), "pageInfo": object{"hasNextPage": false}}
}

func address(kind string, number int) string {
	return fmt.Sprintf("https://github.com/%s/%s/%d", Repository, kind, number)
}

func (s *Server) commitOf(branch string) string {
	commit, _ := exec.Command("git", "--git-dir", s.Bare, "rev-parse", "--quiet", "--verify", "refs/heads/"+branch).Output()
	return strings.TrimSpace(string(commit))
}

func (s *Server) described(match func(PullRequest) bool) (found []object) {
	for _, pr := range slices.Backward(s.pullRequests) {
		if match(pr) {
			found = append(found, s.describe(pr))
		}
	}
	return found
}

func jobID(pr PullRequest, check int) int { return 100*pr.Number + check }

func (s *Server) describe(pr PullRequest) object {
	var checks, reviews, threads []object
	for i, check := range pr.Checks {
		status := "COMPLETED"
		if check.Conclusion == "" {
			status = "IN_PROGRESS"
		}
		checks = append(checks, object{
			"__typename": "CheckRun", "name": check.Name, "status": status, "conclusion": check.Conclusion,
			"detailsUrl": fmt.Sprintf("%s/job/%d", address("actions/runs", pr.Number), jobID(pr, i)),
		})
	}
	decision := ""
	for _, review := range pr.Reviews {
		reviews = append(reviews, object{"author": object{"login": review.Author}, "authorAssociation": "MEMBER", "state": review.State, "body": review.Body})
		if review.State != "COMMENTED" {
			decision = review.State
		}
	}
	for _, c := range pr.Comments {
		first := object{"author": object{"login": c.Author}, "authorAssociation": "MEMBER", "body": c.Body}
		if c.Stranger {
			first["authorAssociation"] = "NONE"
		}
		threads = append(threads, object{"isResolved": c.Resolved, "path": c.Path, "line": c.Line, "comments": connection([]object{first})})
	}
	owner := "acme"
	if pr.FromFork {
		owner = "fork"
	}
	rollup := object{"commit": object{"statusCheckRollup": object{"contexts": connection(checks)}}}
	return object{
		"id": fmt.Sprint("PR", pr.Number), "number": pr.Number, "url": address("pull", pr.Number), "title": pr.Title, "body": pr.Body,
		"state": cmp.Or(pr.State, "OPEN"), "isDraft": pr.Draft, "headRefName": pr.Head, "headRefOid": s.commitOf(pr.Head), "baseRefName": cmp.Or(pr.Base, "main"),
		"isCrossRepository": pr.FromFork, "headRepositoryOwner": object{"login": owner}, "headRepository": object{"name": "shop"},
		"statusCheckRollup": connection([]object{rollup}), "reviewDecision": decision,
		"reviews": connection(reviews), "latestReviews": connection(reviews), "reviewThreads": connection(threads),
	}
}

func (s *Server) serveREST(w http.ResponseWriter, r *http.Request) {
	for _, pr := range s.pullRequests {
		for i, check := range pr.Checks {
			if r.URL.Path == fmt.Sprintf("/repos/%s/actions/jobs/%d/logs", Repository, jobID(pr, i)) {
				w.Header().Set("Content-Type", "text/plain")
				fmt.Fprint(w, check.Log)
				return
			}
		}
	}
	w.WriteHeader(http.StatusNotFound)
	_ = json.NewEncoder(w).Encode(object{"message": "Not Found"}) // gh reports a broken answer.
}
