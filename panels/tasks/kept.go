package tasks

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/settings"
)

const (
	formatVersion = 1
	maxEarlier    = 50
)

// kept is a project's file.
type kept struct {
	Project        string      `json:"project"`
	Kind           agents.Kind `json:"kind,omitempty"`
	SharesCheckout bool        `json:"shares_checkout,omitempty"`
	Base           string      `json:"base,omitempty"`
	// Draft is whole, as it is yet to be given to an agent. It leaves the file once it has been.
	Draft string `json:"draft,omitempty"`
	// FollowUps are drafts too, by the id of their agent's panel.
	FollowUps map[string]string `json:"follow_ups,omitempty"`
	// Earlier is masked, as Quay keeps it unasked.
	Earlier []string `json:"earlier,omitempty"`
}

func (t *Tasks) folder() string { return filepath.Join(t.workspace.Folders.Data, "tasks") }

func (t *Tasks) path(project string) string {
	return filepath.Join(t.folder(), folder.Key(project)+".json")
}

func (t *Tasks) load(project string) (kept, error) {
	return settings.LoadJSON[kept](t.path(project), formatVersion)
}

// edit leaves a file that it cannot read as it is.
func (t *Tasks) edit(project string, change func(*kept)) error {
	t.storing.Lock()
	defer t.storing.Unlock()
	k, err := t.load(project)
	if err != nil {
		return err
	}
	k.Project = project
	change(&k)
	return settings.SaveJSON(t.path(project), formatVersion, k)
}

// KeepDraft implements api.Tasks.
func (t *Tasks) KeepDraft(project, text string) error {
	if err := brief.CheckSize("task", text); err != nil {
		return err
	}
	return t.edit(project, func(k *kept) { k.Draft = text })
}

// FollowUp implements api.Tasks.
func (t *Tasks) FollowUp(panel string) (string, error) {
	p := t.workspace.Snapshot().Panel(panel)
	if p == nil {
		return "", nil
	}
	k, err := t.load(p.Project)
	return k.FollowUps[panel], err
}

// KeepFollowUp implements api.Tasks. It drops those of panels that have closed.
func (t *Tasks) KeepFollowUp(panel, text string) error {
	snapshot := t.workspace.Snapshot()
	p := snapshot.Panel(panel)
	if err := brief.CheckSize("follow-up", text); err != nil || p == nil {
		return err
	}
	return t.edit(p.Project, func(k *kept) {
		k.keepFollowUps(map[string]string{panel: text})
		maps.DeleteFunc(k.FollowUps, func(id, text string) bool { return text == "" || snapshot.Panel(id) == nil })
	})
}

func (k *kept) keepFollowUps(more map[string]string) {
	if k.FollowUps == nil {
		k.FollowUps = map[string]string{}
	}
	maps.Copy(k.FollowUps, more)
}

// remember keeps the choices that were the user's own: a proposal comes with its author's, and rivals need worktrees.
func (t *Tasks) remember(project string, task api.Task, canHaveWorktree bool) {
	masked, own := t.workspace.Mask(task.Spec.Prompt), task.Proposal == 0 && task.ForkID == ""
	usualBase := task.PullRequest == 0 && (task.Spec.Base == "" || t.isMainLine(project, task.Spec.Base))
	err := t.edit(project, func(k *kept) {
		if masked != "" {
			k.Earlier = latest(append([]string{masked}, k.Earlier...))
		}
		if own {
			k.Kind = task.Spec.Kind
		}
		if own && len(task.Rivals) == 0 && canHaveWorktree && usualBase {
			k.SharesCheckout, k.Base = !task.Spec.Worktree, task.Spec.Base
		}
	})
	if err != nil {
		t.workspace.SaveFailed(err)
	}
}

// isMainLine reports whether base is a remote's default branch, or the one that the checkout follows.
// Any other base is for one task, and the next must not start from it by oversight.
func (t *Tasks) isMainLine(project, base string) bool {
	if base == "" {
		return false
	}
	branches, _ := t.parts.Checkouts.Branches(project) // With none, it is not.
	return slices.ContainsFunc(branches, func(b git.Branch) bool { return b.Default && b.Name == base || b.Current && b.Upstream == base })
}

// latest keeps the first of each text, up to the limit.
func latest(texts []string) (unique []string) {
	for _, text := range texts {
		if len(unique) < maxEarlier && !slices.Contains(unique, text) {
			unique = append(unique, text)
		}
	}
	return unique
}

// Store lets what is kept follow a project that moves.
func (t *Tasks) Store() identity.Store {
	paths := func() (projects []string) {
		for _, path := range folder.List(t.folder(), ".json") {
			stored, _ := settings.LoadJSON[kept](path, formatVersion) // A damaged one names no project.
			projects = append(projects, stored.Project)
		}
		return projects
	}
	return identity.Store{Name: "task drafts", Paths: paths, Move: func(move identity.Move) error {
		old, err := t.load(move.From)
		if err != nil || folder.IsGone(t.path(move.From)) {
			return err
		}
		err = t.edit(move.To, func(k *kept) {
			if k.Draft != old.Draft {
				k.Draft = brief.Tidy(old.Draft + "\n\n" + k.Draft)
			}
			k.keepFollowUps(old.FollowUps)
			k.Kind, k.SharesCheckout, k.Base, k.Earlier = cmp.Or(old.Kind, k.Kind), old.SharesCheckout, old.Base, latest(append(k.Earlier, old.Earlier...))
		})
		if err != nil {
			return err
		}
		return os.Remove(t.path(move.From))
	}}
}
