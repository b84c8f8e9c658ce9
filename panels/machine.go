package panels

import (
	"log/slog"
	"sync"

	"quay/agents"
)

// machine is what launches need to know of this computer and is slow to learn.
type machine struct {
	// environment blocks until the login shell has answered, once.
	environment func() []string
	pluginDir   func() (string, error)
	// searching makes searches for CLIs finish in the order that they began.
	searching sync.Mutex
}

func newMachine(config Config) *machine {
	return &machine{
		environment: sync.OnceValue(func() []string {
			environment, err := agents.LoginEnvironment(config.Environment, agents.LoginTimeout)
			if err != nil {
				slog.Warn("terminals get Quay's own environment", "error", err)
			}
			return environment
		}),
		pluginDir: func() (string, error) {
			// Claude Code goes on using the folder, so the one that a logout deletes is only for a full disk.
			if dir, err := agents.WriteClaudePlugin(config.Folders.Data, config.Executable); err == nil {
				return dir, nil
			}
			return agents.WriteClaudePlugin(config.Folders.Runtime, config.Executable)
		},
	}
}

// FoundCLI is a kind of terminal, and whether it can be started here.
type FoundCLI struct {
	agents.CLI
	// Path is empty if the program was not found; CLI.Install says how to get it.
	Path string
}

// Catalog lists the kinds of terminal, with the user's own.
func (w *Workspace) Catalog() agents.Catalog { return w.config.Settings.Current().Catalog() }

// FindCLIs looks again for the programs of the catalog, on the shown project's
// PATH, and puts the result in the snapshot. It blocks.
func (w *Workspace) FindCLIs() {
	w.machine.searching.Lock()
	defer w.machine.searching.Unlock()
	host := agents.ThisHost(w.machine.environment(), w.config.Executable, "")
	project := ""
	if active := w.Snapshot().Active; active != nil {
		project = active.ID
	}
	options := w.launchOptions(Spec{}, project)
	var found []FoundCLI
	for _, cli := range w.Catalog() {
		path, _ := cli.Find(options, host) // An error leaves the path empty.
		found = append(found, FoundCLI{cli, path})
	}
	w.update(func() { w.found = found })
}
