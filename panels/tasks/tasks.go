// Package tasks starts agents from a sentence. It names their panels and branches, and keeps
// each project's draft, earlier texts and last choices.
package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/checkout"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/launch"
	"quay/panels/orders"
)

// maxAgents is how many can be compared on one task.
const maxAgents = 6

// Parts are the features that tasks are built from.
type Parts struct {
	Launcher     *launch.Launcher
	Checkouts    *checkout.Checkouts
	Next         api.Next
	Proposals    api.Proposals
	ProposeOrder func(project string, asked orders.Brief) (orders.Order, error)
}

// Tasks implements api.Tasks.
type Tasks struct {
	workspace feature.Workspace
	parts     Parts
	// storing is held from reading a project's file to writing it.
	storing sync.Mutex

	// mu is taken only before the workspace's lock.
	mu sync.Mutex
	// latest is of the project whose form was last opened.
	latest *reading
	// starting has the names of the agents that have no panel yet.
	starting map[string]bool
}

// reading is a project's repository as it was at one moment. Each part is read when it is first wanted.
type reading struct {
	project string
	planner func() func(api.Spec) git.Plan
	files   func() []string
}

// New reads nothing yet.
func New(workspace feature.Workspace, parts Parts) *Tasks {
	return &Tasks{workspace: workspace, parts: parts, starting: map[string]bool{}}
}

func (t *Tasks) read(project string, afresh bool) *reading {
	t.mu.Lock()
	defer t.mu.Unlock()
	if afresh || t.latest == nil || t.latest.project != project {
		t.latest = &reading{
			project: project,
			planner: sync.OnceValue(func() func(api.Spec) git.Plan { return t.parts.Checkouts.Planner(project) }),
			files:   sync.OnceValue(func() []string { return listFiles(project) }),
		}
	}
	return t.latest
}

// Form implements api.Tasks.
func (t *Tasks) Form(project string) (api.TaskForm, error) {
	kept, err := t.load(project)
	form := api.TaskForm{Kind: cmp.Or(t.parts.Launcher.DefaultAgent(project), kept.Kind), Worktree: !kept.SharesCheckout, Draft: kept.Draft}
	for _, text := range kept.Earlier {
		form.Earlier = append(form.Earlier, t.workspace.Mask(text)) // A value may have become a secret since.
	}
	if !t.parts.Launcher.Offers(form.Kind, project) {
		form.Kind = t.parts.Launcher.FirstAgent(project)
	}
	if t.read(project, true).planner()(api.Spec{}).Dir != "" {
		branch, _ := git.BaseBranch(context.Background(), project, "")
		if form.Branch = cmp.Or(branch, "HEAD"); form.Worktree && t.isMainLine(project, kept.Base) {
			form.Base = kept.Base
		}
	}
	return form, err
}

func (t *Tasks) checkAgent(project string, kind agents.Kind) error {
	if err := t.parts.Launcher.CheckTakesBrief(kind); err != nil {
		return err
	}
	_, err := t.parts.Launcher.FindCLI(api.Spec{Kind: kind, Dir: project}, project)
	return err
}

// Plan implements api.Tasks.
func (t *Tasks) Plan(project string, task api.Task) api.TaskPlan {
	planner := t.read(project, false).planner()
	task = t.tidy(project, task)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.plan(planner, task)
}

// tidy fills in what a task implies.
func (t *Tasks) tidy(project string, task api.Task) api.Task {
	spec := &task.Spec
	spec.Prompt, spec.Dir, spec.Focus = brief.Tidy(spec.Prompt), cmp.Or(spec.Dir, project), false
	spec.Worktree = spec.Worktree || spec.Base != "" || task.PullRequest != 0 || len(task.Rivals) > 0 || task.ForkID != ""
	if from := t.workspace.Snapshot().Panel(task.ForkID); from != nil {
		spec.Kind, task.Rivals = from.Kind, nil
	}
	return task
}

// plan needs the lock. A name that it makes is free as a panel's and as a branch's, so a task never carries on old work by chance.
func (t *Tasks) plan(planner func(api.Spec) git.Plan, task api.Task) api.TaskPlan {
	plan := api.TaskPlan{Worktree: task.Spec.Worktree && planner(api.Spec{}).Dir != ""}
	given := strings.TrimSpace(task.Spec.Name)
	if given != "" && len(task.Rivals) == 0 {
		plan.Names = []string{given}
		return plan
	}
	taken := func(name string) bool {
		if t.starting[name] || slices.Contains(plan.Names, name) || t.workspace.UnusedName(name) != name {
			return true
		}
		branch := planner(api.Spec{Name: name})
		return plan.Worktree && (branch.Reused || !strings.HasSuffix(branch.Branch, git.Slug(name)))
	}
	stem := "fork"
	if text := cmp.Or(given, task.Spec.Prompt); text != "" {
		stem = nameOf(t.workspace.Headline(text))
	}
	for _, kind := range kindsOf(task) {
		base := stem
		if len(task.Rivals) > 0 {
			base = string(kind) + "-" + stem // The rail cuts a name short at its end.
		}
		name := base
		// The limit is for a name so long that its number is cut off the branch, which git then numbers itself.
		for n := 2; n < 1000 && taken(name); n++ {
			name = fmt.Sprintf("%s-%d", base, n)
		}
		plan.Names = append(plan.Names, name)
	}
	return plan
}

func kindsOf(task api.Task) []agents.Kind {
	return append([]agents.Kind{task.Spec.Kind}, task.Rivals...)
}

func (t *Tasks) check(project string, task api.Task) error {
	if task.ForkID != "" {
		if _, err := t.forkSource(task.ForkID); err != nil {
			return err
		}
	} else if task.Spec.Prompt == "" {
		return errors.New("The task is empty. Say what the agent should do.")
	}
	if len(task.Rivals) >= maxAgents {
		return fmt.Errorf("A task can go to at most %d agents.", maxAgents)
	}
	for _, kind := range kindsOf(task) {
		if err := t.checkAgent(project, kind); err != nil {
			return err
		}
	}
	if _, images := t.parts.Launcher.ImagePaths(task.Spec.Prompt); slices.ContainsFunc(images, folder.IsGone) {
		return errors.New("An image of this task is no longer kept. Paste it again, in place of its mark.")
	}
	return brief.CheckSize("task", task.Spec.Prompt)
}

// Start implements api.Tasks.
func (t *Tasks) Start(project string, task api.Task) (ids []string, err error) {
	task = t.tidy(project, task)
	if err := t.check(project, task); err != nil {
		return nil, err
	}
	planner := t.parts.Checkouts.Planner(project)
	t.mu.Lock()
	plan := t.plan(planner, task)
	for _, name := range plan.Names {
		t.starting[name] = true
	}
	t.mu.Unlock()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, name := range plan.Names {
			delete(t.starting, name)
		}
	}()
	if len(task.Rivals) > 0 && !plan.Worktree {
		return nil, errors.New("Agents can be compared only in a git repository with a commit, where each gets a worktree.")
	}
	// This comes before the slow part, so that a form opened meanwhile has it.
	t.remember(project, task, planner(api.Spec{}).Dir != "")
	if task.PullRequest != 0 {
		if task.Spec.Base, err = t.baseOf(project, task.PullRequest); err != nil {
			return nil, err
		}
	}
	for i, kind := range kindsOf(task) {
		spec := task.Spec
		if spec.Name, spec.Worktree = plan.Names[i], plan.Worktree; kind != spec.Kind {
			spec.Kind, spec.Model, spec.Flags, spec.SkipPermissions = kind, "", "", false // They were chosen for another CLI.
		}
		id, err := t.startOne(project, task, spec, i == 0)
		if err != nil {
			return ids, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// startOne has the first agent stand for the Next item or the proposal.
func (t *Tasks) startOne(project string, task api.Task, spec api.Spec, first bool) (id string, err error) {
	switch {
	case task.ForkID != "":
		return t.fork(task.ForkID, spec)
	case first && task.NextItem != "":
		return t.parts.Next.Run(project, api.NextItem{ID: task.NextItem}, spec)
	case first && task.Proposal != 0:
		if err := t.parts.Proposals.ConfirmAgent(task.Proposal, spec); err != nil {
			return "", err
		}
		started, err := t.workspace.Snapshot().Find(spec.Name)
		if err != nil {
			return "", err
		}
		return started.ID, nil
	}
	spec.Relayed = spec.Relayed || task.NextItem != "" || task.Proposal != 0
	return t.workspace.Start(feature.Request{Spec: spec})
}
