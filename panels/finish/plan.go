package finish

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/github"
	"quay/panels/settings"
)

// PlanFinish implements api.Finisher.
func (f *Finisher) PlanFinish(project, dir string) (plan api.FinishPlan, err error) {
	if plan.Changes, err = git.ReadChanges(f.open, dir, ""); err != nil {
		return plan, err
	}
	dir, plan.Project, plan.Checks = plan.Checkout, project, f.parts.Checks(project).Commands
	for _, file := range plan.Files {
		plan.FileCount, plan.Added, plan.Removed = plan.FileCount+1, plan.Added+file.Added, plan.Removed+file.Removed
	}
	plan.Files, plan.Branches, plan.UnsentComments = nil, nil, f.parts.UnsentComments(f.open, dir)
	account, err := git.ReadAccount(f.open, dir)
	if err != nil {
		return plan, err
	}
	if git.Identify(f.open, dir).IsWorktree() {
		if plan.Removal, err = f.parts.Checkouts.PlanRemoval(dir); err != nil {
			return plan, err
		}
	}
	task, answer := account.Task, ""
	if agents := f.agentsIn(project, dir); len(agents) > 0 && !isQuaysTurn(agents[0]) {
		task, answer = cmp.Or(task, taskOf(agents[0])), agents[0].LatestAnswer()
	}
	plan.Message = draftMessage(task, answer, account.Messages, plan.Uncommitted > 0)

	if plan.Into != "" && plan.Branch != "" && plan.Into != plan.Branch {
		plan.Landings = []api.Landing{api.LandMerge, api.LandSquash}
	}
	if _, missing := github.Find(f.parts.Launcher, project, dir); missing == nil && plan.Branch != "" && git.CanAskToPull(f.open, dir, plan.Branch) {
		plan.Landings = append(plan.Landings, api.LandPullRequest)
	}
	plan.Landings = append(plan.Landings, api.LandNowhere)
	plan.Landing = plan.Landings[0]
	wanted := f.lastLandings()[project]
	if f.pullOf(dir).State == api.PullRequestOpen {
		wanted = api.LandPullRequest
	}
	if slices.Contains(plan.Landings, wanted) {
		plan.Landing = wanted
	}
	return plan, nil
}

// maxSubject is the length, in characters, past which git's tools cut a subject.
const maxSubject = 72

// draftMessage makes the task the subject, and the agent's answer the body. Work that is all committed has its own words.
func draftMessage(task, answer string, commits []string, uncommitted bool) string {
	if len(commits) == 1 && !uncommitted {
		return commits[0]
	}
	var subjects []string
	for _, message := range commits {
		subject, _, _ := strings.Cut(message, "\n")
		subjects = append(subjects, subject)
	}
	if len(commits) > 0 {
		if task = cmp.Or(task, subjects[0]); !uncommitted {
			answer = "- " + strings.Join(subjects, "\n- ")
		}
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	subject, _, _ = strings.Cut(subject, ". ")
	if letters := []rune(subject); len(letters) > maxSubject {
		if subject = string(letters[:maxSubject]); strings.Contains(subject, " ") {
			subject = subject[:strings.LastIndex(subject, " ")]
		}
	}
	if letters := []rune(strings.TrimRight(subject, ".,:; …")); len(letters) > 0 {
		subject = strings.ToUpper(string(letters[0])) + string(letters[1:])
	}
	return strings.TrimSpace(subject + "\n\n" + strings.TrimSpace(answer))
}

const landingsFormat = 1

func (f *Finisher) landingsFile() string {
	return filepath.Join(f.workspace.Folders.Data, "landings.json")
}

// lastLandings has each project's last choice. An unreadable file costs only those.
func (f *Finisher) lastLandings() map[string]api.Landing {
	stored, _ := settings.LoadJSON[map[string]api.Landing](f.landingsFile(), landingsFormat)
	all := map[string]api.Landing{}
	maps.Copy(all, stored)
	return all
}

func (f *Finisher) rememberLanding(project string, landing api.Landing) {
	f.landing.Lock()
	defer f.landing.Unlock()
	if all := f.lastLandings(); all[project] != landing && landing != api.LandNowhere {
		all[project] = landing
		if err := settings.SaveJSON(f.landingsFile(), landingsFormat, all); err != nil {
			f.workspace.SaveFailed(err)
		}
	}
}
