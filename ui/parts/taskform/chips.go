package taskform

import (
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

// chips are the row of choices under the text: the project, the agents, the place and the rest.
type chips struct {
	f                                    *Form
	project, agent, place, more, earlier *kit.Action
}

func (c *chips) init(f *Form) {
	c.f = f
	c.project = Shortcut("Project", "P", shell.Act(f.chooseProject))
	c.project.When = f.isNew
	c.agent = Shortcut("Agent, or several to compare", "G", shell.Act(f.chooseAgent))
	c.place = Shortcut("Where it works, and from which base", "B", shell.Act(f.choosePlace))
	c.agent.When = func() bool { return f.task.ForkID == "" }
	c.place.When = c.agent.When
	c.more = Shortcut("Name, model, permissions and arguments", "O", f.toggleOptions)
	c.earlier = Shortcut("Bring back an earlier task", "R", shell.Act(f.chooseEarlier))
	c.earlier.When = func() bool { return len(f.known.Earlier) > 0 }
}

func (c *chips) actions() []*kit.Action {
	return []*kit.Action{c.project, c.agent, c.place, c.more, c.earlier}
}

func (c *chips) layout(gtx layout.Context) layout.Dimensions {
	f, k := c.f, c.f.w.Kit()
	chip := func(a *kit.Action, text string) layout.Widget {
		return kit.If(a.Available(), kit.NoWiderThan(340, k.Tip(&a.Button, a.Text, a.KeyName, k.Button(&a.Button, text))))
	}
	return kit.Flow(6, chip(c.project, f.w.ProjectByID(f.project).Name+" ▾"), chip(c.agent, f.agentsTitle()+" ▾"),
		chip(c.place, f.placeTitle()+" ▾"), chip(c.more, f.optionsTitle()), chip(c.earlier, "Earlier"))(gtx)
}

func choice(title, detail string, run func()) shell.Choice {
	return shell.Choice{Entry: kit.Entry{Title: title, Detail: detail}, Run: shell.Act(run)}
}

const noMatch = "Nothing matches. Try fewer letters."

func (f *Form) chooseProject() {
	var choices []shell.Choice
	for _, project := range f.w.Snapshot().Projects {
		choices = append(choices, choice(project.Name, paths.Short(project.ID), func() { f.read(project.ID, func() {}) }))
	}
	f.openMenu("Project", noMatch, choices)
}

func (f *Form) agentsTitle() string {
	titles := []string{f.cli(f.task.Spec.Kind).Title}
	for _, kind := range f.task.Rivals {
		titles = append(titles, f.cli(kind).Title)
	}
	return strings.Join(titles, " + ")
}

func (f *Form) chooseAgent() {
	var alone, rivals []shell.Choice
	for _, cli := range launcher.Startable(f.w.Snapshot().CLIs) {
		if cli.Kind == agents.Shell {
			continue
		}
		alone = append(alone, choice(cli.Title, "", func() { f.choose(cli.Kind) }))
		if f.known.Branch != "" {
			rivals = append(rivals, choice("+ "+cli.Title, "as well, in a worktree of its own, to compare", func() {
				f.task.Rivals, f.task.Spec.Worktree = append(f.task.Rivals, cli.Kind), true
			}))
		}
	}
	f.openMenu("Agent", "No such agent is installed.", append(alone, rivals...))
}

func (f *Form) chooseEarlier() {
	var choices []shell.Choice
	for _, text := range f.known.Earlier {
		first, rest, _ := strings.Cut(kit.Excerpt(text), "\n")
		choices = append(choices, choice(first, strings.Join(strings.Fields(rest), " "), func() {
			if f.box.add(text); strings.Contains(text, "[masked]") {
				f.w.Kit().Warn("Quay did not keep the secret in this task. Replace [masked] before you start it.")
			}
		}))
	}
	f.openMenu("Earlier tasks", noMatch, choices)
}
