package panels

import (
	"quay/agents"
	"quay/agents/bus"
	"quay/panels/agentfiles"
	"quay/panels/api"
	"quay/panels/attach"
	"quay/panels/browserpanel"
	"quay/panels/cards"
	"quay/panels/changes"
	"quay/panels/checkout"
	"quay/panels/devserver"
	"quay/panels/feature"
	"quay/panels/finish"
	"quay/panels/launch"
	"quay/panels/messages"
	"quay/panels/next"
	"quay/panels/orders/runner"
	"quay/panels/ports"
	"quay/panels/proposals"
	"quay/panels/reader"
	"quay/panels/swarms"
	"quay/panels/tasks"
	"quay/panels/terminal"
	"quay/panels/triggers"
	"quay/panels/turns"
	"quay/panels/waits"
)

// features are the packages that the workspace is made of. Each is built from those before it.
type features struct {
	bus         *bus.Bus
	launcher    *launch.Launcher
	checkouts   *checkout.Checkouts
	cards       *cards.Cards
	sessions    *cards.Sessions
	ports       *ports.Finder
	devServers  *devserver.Servers
	agentFiles  *agentfiles.Files
	browsers    *browserpanel.Browsers
	turns       *turns.Turns
	terminals   *terminal.Terminals
	messages    *messages.Messages
	next        *next.Lists
	proposals   *proposals.Proposals
	orders      *runner.Orders
	changes     *changes.Changes
	reviews     *changes.Reviews
	reader      *reader.Reader
	finisher    *finish.Finisher
	swarms      *swarms.Swarms
	waits       *waits.Waits
	attachments *attach.Attachments
	tasks       *tasks.Tasks
	// kinds has every kind of panel but the terminals, whose kinds are the catalog's.
	kinds map[agents.Kind]feature.Kind
}

// newFeatures is given origin, a name for a project that its moves do not change.
func newFeatures(w feature.Workspace, config Config, origin func(project string) string) (f features) {
	f.bus = bus.New(bus.DefaultTiming, w.Feed.Changed)
	f.launcher = launch.New(w, launch.Self{Environment: config.Environment, Executable: config.Executable})
	f.checkouts = checkout.New(w, f.launcher, config.Mark)
	f.cards = cards.Open(w, cards.Surroundings{Settings: w.Settings.Current, Environment: f.launcher.UserEnvironment, Origin: origin})
	f.sessions = cards.NewSessions(w, f.cards)
	f.browsers = browserpanel.New(w, f.launcher)
	f.turns = turns.New(w, turns.Parts{Origin: origin, Changed: f.checkouts.RefreshAll, Tell: func(panel, text string) error {
		_, err := f.messages.Tell(panel, text)
		return err
	}})
	f.ports, f.devServers = ports.New(w.Feed.Changed, config.Keeper.Tagged), devserver.New(w)
	f.terminals = terminal.New(w, terminal.Parts{
		Ports: f.ports, Launcher: f.launcher, Checkouts: f.checkouts, Sessions: f.sessions, Bus: f.bus, Bridge: config.Bridge, Keeper: config.Keeper,
		Version: config.Version, AgentStarted: config.Mark, AgentStopped: f.browsers.Disarm, Turns: f.turns,
	})
	f.messages = messages.New(w, f.bus, f.terminals.StartIfDormant)
	f.agentFiles = agentfiles.New(w, f.messages)
	f.next = next.New(w, f.launcher)
	f.proposals = proposals.New(w, f.launcher, f.next)
	f.orders = runner.New(w, runner.Parts{Launcher: f.launcher, Checkouts: f.checkouts, Messages: f.messages, Distrust: config.Mark})
	f.changes = changes.New(w, f.launcher, func(merged api.Review) error {
		f.checkouts.RefreshAll()
		return f.orders.Merged(merged)
	})
	f.finisher = finish.New(w, finish.Parts{
		Launcher: f.launcher, Checkouts: f.checkouts, Messages: f.messages,
		Checks: f.orders.Checks, Merged: f.orders.Merged, UnsentComments: f.changes.CountUnsent,
	})
	f.swarms = swarms.New(w, f.launcher, f.checkouts)
	f.reviews = changes.NewReviews(f.changes, f.turns)
	f.reader = reader.New(w)
	f.tasks = tasks.New(w, tasks.Parts{Launcher: f.launcher, Checkouts: f.checkouts, Next: f.next, Proposals: f.proposals, ProposeOrder: f.orders.ProposeForUser})
	f.waits = waits.New(w, f.terminals, f.bus)
	f.attachments = attach.New(w, f.terminals.StartIfDormant)
	triggers.Follow(w, func() []string { return f.launcher.UserEnvironment("") }, triggers.DefaultLimit)

	f.kinds = map[agents.Kind]feature.Kind{
		api.BrowserKind: f.browsers,
		api.ChangesKind: f.reviews,
		api.ReaderKind:  f.reader,
	}
	for name, newKind := range config.Kinds {
		f.kinds[name] = newKind(w)
	}
	return f
}

func (f *features) kind(name agents.Kind) feature.Kind {
	if kind, found := f.kinds[name]; found {
		return kind
	}
	return f.terminals
}

// describe adds what the features keep of a project to its snapshot.
func (f *features) describe(project *api.Project) {
	project.Messages = f.bus.Count(project.ID)
	for _, p := range project.Panels {
		p.Ports = f.ports.Of(p.ID)
	}
	project.Next = f.next.Shown(project.ID)
	project.Proposals = f.proposals.Of(project.ID)
	project.Worktrees = f.finisher.Of(project.ID)
	project.Orders = f.orders.Shown(project.ID)
}
