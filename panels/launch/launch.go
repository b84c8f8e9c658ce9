// Package launch knows what starting a program needs to know of this machine:
// the login shell's environment, where the CLIs are, and each project's settings for them.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/agents/transcript"
	"quay/panels/api"
	"quay/panels/feature"
)

// Self is Quay's own process.
type Self struct {
	Environment []string
	// Executable is an absolute path.
	Executable string
}

// Launcher implements api.CLIs. Its methods that look for a program block, at first until the login shell has answered.
type Launcher struct {
	workspace feature.Workspace
	self      Self
	shell     userShell

	// searching makes searches finish in the order that they began.
	searching sync.Mutex
	found     atomic.Pointer[[]api.FoundCLI]
	// forms has, by kind, the agents.Form that a CLI was last seen to need.
	forms sync.Map
	// entered has the folders in which a shell or an agent has been started.
	entered sync.Map
}

// New runs nothing yet.
func New(workspace feature.Workspace, self Self) *Launcher {
	return &Launcher{workspace: workspace, self: self, shell: userShell{own: self.Environment, done: workspace.Feed.Done()}}
}

// Environment is what terminals inherit. It blocks until the login shell has answered.
func (l *Launcher) Environment() []string { return l.login().Env }

func (l *Launcher) login() agents.Login { return l.shell.login(l.Catalog().Programs()) }

func (l *Launcher) host() agents.Host { return l.login().Host(l.self.Executable) }

// hostIn is the machine as the user's shell sees it in a folder. notice says what is missing there, and why.
func (l *Launcher) hostIn(dir string) (_ agents.Host, notice string) {
	if !filepath.IsAbs(dir) {
		return l.host(), ""
	}
	login, err := l.shell.in(dir, l.Catalog().Programs())
	host := login.Host(l.self.Executable)
	switch {
	case errors.Is(err, agents.ErrSlowShell):
		return host, fmt.Sprintf("What your shell sets up in %s was left out: %v.", dir, err)
	case err != nil:
		slog.Warn("the shell did not say what it sets up in a folder", "folder", dir, "error", err)
	case login.Complaint != "":
		notice = fmt.Sprintf("In %s your shell says: %s", dir, status.Headline(login.Complaint))
	}
	if direnvRan(l.login().Env, login.Env) {
		return host, notice
	}
	host, fromDirenv := withDirenv(host, dir)
	return host, cmp.Or(notice, fromDirenv)
}

// hostForListing is hostIn for a folder that the user may only be looking at. The shell's hooks can run what a repository
// configures, as `git status` in a prompt does, so until the user works there only direnv is asked, which needs their word.
func (l *Launcher) hostForListing(dir string) agents.Host {
	host := l.host()
	if _, entered := l.entered.Load(dir); entered {
		host, _ = l.hostIn(dir)
	} else if filepath.IsAbs(dir) {
		l.shell.keepSpare()
		host, _ = withDirenv(host, dir)
	}
	return host
}

// Catalog implements api.CLIs.
func (l *Launcher) Catalog() agents.Catalog { return l.workspace.Settings.Current().Catalog() }

// Options joins a spec with its project's settings. port is a worktree's QUAY_PORT, or 0.
func (l *Launcher) Options(spec api.Spec, project string, port int) agents.Options {
	saved := l.workspace.Settings.Current().Projects[project]
	options := agents.Options{
		Dir: spec.Dir, SkipPermissions: spec.SkipPermissions, Model: spec.Model, Flags: spec.Flags,
		Prompt: spec.Prompt, Command: spec.Command, Argv: spec.Argv,
		SharedFlags: saved.SharedFlags, DefaultFlags: saved.DefaultFlags,
		Variables: map[string]string{}, QuayVariables: map[string]string{},
	}
	options.ApprovalHook = l.workspace.Settings.Current().CodexApprovals
	if form, known := l.forms.Load(spec.Kind); known {
		options.Form = form.(agents.Form)
	}
	if spec.Relayed {
		options.Prompt = bus.EscapeMentions(spec.Prompt, spec.Dir)
	}
	options.Prompt, options.Images = l.ImagePaths(options.Prompt)
	maps.Copy(options.Variables, saved.Env)
	for _, cli := range l.workspace.Settings.Current().CLIs {
		if cli.Kind == spec.Kind { // The account that was chosen counts for more than the project's.
			maps.DeleteFunc(options.Variables, func(name, _ string) bool { _, own := cli.Env[name]; return own })
		}
	}
	maps.Copy(options.Variables, spec.Variables)
	if port != 0 {
		options.QuayVariables["QUAY_PORT"] = strconv.Itoa(port)
	}
	// So that `quay` in a shell of this Quay's reaches this Quay.
	for _, entry := range l.self.Environment {
		if home, ok := strings.CutPrefix(entry, "QUAY_HOME="); ok && home != "" {
			options.QuayVariables["QUAY_HOME"] = home
		}
	}
	return options
}

// RememberForm has later launches of a kind begin with that form of its command line.
func (l *Launcher) RememberForm(kind agents.Kind, form agents.Form) { l.forms.Store(kind, form) }

// Preview implements api.CLIs.
func (l *Launcher) Preview(spec api.Spec, project string) string {
	cli, err := l.Catalog().Lookup(spec.Kind)
	if err != nil {
		return ""
	}
	return cli.Preview(l.Options(spec, project, 0), runtime.GOOS)
}

// Command is the process that starts a terminal.
func (l *Launcher) Command(cli agents.CLI, options agents.Options, link agents.Link) (agents.Command, error) {
	// A program named on Quay's command line starts at once, as in any terminal,
	// unless it takes the login shell's PATH to find it.
	if len(options.Argv) > 0 {
		if command, err := cli.Launch(options, agents.ThisHost(l.self.Environment, l.self.Executable, ""), link); err == nil {
			return command, nil
		}
	}
	if cli.IsAgent() || cli.Kind == agents.Shell {
		l.entered.Store(options.Dir, true)
	}
	host, notice := l.host(), ""
	if cli.IsAgent() { // A shell runs its hooks itself.
		host, notice = l.hostIn(options.Dir)
	}
	if cli.WritePlugin != nil && link.BridgePort != 0 {
		var err error
		// The CLI goes on using the folder, so the one that a logout deletes is only for a full disk.
		if host.PluginDir, err = cli.WritePlugin(l.workspace.Folders.Data, l.self.Executable); err != nil {
			host.PluginDir, err = cli.WritePlugin(l.workspace.Folders.Runtime, l.self.Executable)
		}
		if err != nil {
			return agents.Command{}, err
		}
	}
	command, err := cli.Launch(options, host, link)
	command.Notice = strings.TrimSpace(command.Notice + " " + notice)
	if err == nil && cli.Kind == agents.Shell {
		addMarks(&command, filepath.Join(l.workspace.Folders.Data, "shell"))
	}
	return command, err
}

// Transcripts is where a CLI that was started with these options keeps its conversations.
func (l *Launcher) Transcripts(cli agents.CLI, options agents.Options) transcript.Store {
	host, _ := l.hostIn(options.Dir)
	return cli.Transcripts(options, host)
}

// FindCLI returns the CLI of a spec that the user means to start, if a terminal of the project would find its program.
func (l *Launcher) FindCLI(spec api.Spec, project string) (agents.CLI, error) {
	return l.findCLI(spec, project, func(dir string) agents.Host {
		host, _ := l.hostIn(dir)
		return host
	})
}

// Offers reports whether a kind of agent is installed for a project, without running what the project configures.
func (l *Launcher) Offers(kind agents.Kind, project string) bool {
	cli, err := l.findCLI(api.Spec{Kind: kind, Dir: project}, project, l.hostForListing)
	return err == nil && cli.IsAgent()
}

func (l *Launcher) findCLI(spec api.Spec, project string, hostIn func(dir string) agents.Host) (agents.CLI, error) {
	cli, err := l.Catalog().Lookup(spec.Kind)
	if err != nil {
		return cli, err
	}
	options := l.Options(spec, project, 0)
	if _, err = cli.Find(options, l.host()); err != nil && cli.IsAgent() {
		_, err = cli.Find(options, hostIn(cmp.Or(spec.Dir, project)))
	}
	return cli, err
}

// FindProgram looks on the PATH that terminals get.
func (l *Launcher) FindProgram(name string) (string, error) {
	if path, ok := l.host().FindOnPath(name); ok {
		return path, nil
	}
	return "", fmt.Errorf("%s is not on the PATH", name)
}

// UserCommand is a program as a terminal of the project would start it.
func (l *Launcher) UserCommand(project, program string) (agents.Command, error) {
	cli, err := l.Catalog().Lookup(agents.CustomCommand)
	if err != nil {
		return agents.Command{}, err
	}
	return cli.Launch(l.Options(api.Spec{Dir: project, Argv: []string{program}}, project, 0), l.host(), agents.Link{})
}

// UserEnvironment is the environment of the project's terminals, which holds no token.
func (l *Launcher) UserEnvironment(project string) []string {
	command, err := l.UserCommand(project, "git")
	if err != nil { // The project's PATH may name only an agent's folder.
		return slices.Clone(l.Environment())
	}
	return command.Env
}

// Search implements api.CLIs.
func (l *Launcher) Search() {
	l.searching.Lock()
	defer l.searching.Unlock()
	if l.Found() == nil { // The first list does not wait for a folder's hooks.
		l.publish(l.search(l.host(), l.workspace.View.State().Shown))
	}
	project := l.workspace.View.State().Shown
	l.publish(l.search(l.hostForListing(project), project))
}

func (l *Launcher) search(host agents.Host, project string) (found []api.FoundCLI) {
	options := l.Options(api.Spec{}, project, 0)
	for _, cli := range l.Catalog() {
		path, _ := cli.Find(options, host) // An error leaves the path empty.
		found = append(found, api.FoundCLI{Kind: cli.Kind, Title: cli.Title, Level: cli.Level, Path: path, Install: cli.Install})
	}
	return found
}

func (l *Launcher) publish(found []api.FoundCLI) {
	l.found.Store(&found)
	l.workspace.Feed.Changed()
}

// Found is the result of the last Search, and nil until one has ended.
func (l *Launcher) Found() []api.FoundCLI {
	if found := l.found.Load(); found != nil {
		return *found
	}
	return nil
}

// DefaultAgent is the project's own choice of agent, or "" if it has none that is installed.
func (l *Launcher) DefaultAgent(project string) agents.Kind {
	kind := l.workspace.Settings.Current().Projects[project].DefaultCLI
	if !l.Offers(kind, project) {
		return ""
	}
	return kind
}

// FirstAgent is the project's default, or the first agent that is installed, or failing that the first in the catalog.
func (l *Launcher) FirstAgent(project string) agents.Kind {
	if kind := l.DefaultAgent(project); kind != "" {
		return kind
	}
	installed := func(cli api.FoundCLI) bool { return cli.IsAgent() && cli.Path != "" }
	found := l.search(l.host(), project)
	if !slices.ContainsFunc(found, installed) {
		found = l.search(l.hostForListing(project), project)
	}
	return found[max(0, slices.IndexFunc(found, installed))].Kind
}

// CheckTakesBrief refuses the kinds that are not agents: a shell would run the text.
func (l *Launcher) CheckTakesBrief(kind agents.Kind) error {
	var kinds []string
	for _, cli := range l.Catalog() {
		if cli.IsAgent() {
			kinds = append(kinds, string(cli.Kind))
		}
	}
	if !slices.Contains(kinds, string(kind)) {
		return fmt.Errorf("%.60q is not a kind of agent. Choose one of %s.", kind, strings.Join(kinds, ", "))
	}
	return nil
}
