package panels

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/git"
	"quay/term"
	"quay/term/pty"
)

// Spec is the user's choices for a new panel.
type Spec struct {
	Kind agents.Kind `json:"kind"`
	// Dir is where the program starts. The panel joins that folder's project.
	Dir string `json:"dir"`
	// Name defaults to one made from the kind or the command.
	Name            string `json:"name,omitempty"`
	SkipPermissions bool   `json:"skip_permissions,omitempty"`
	Model           string `json:"model,omitempty"`
	Flags           string `json:"flags,omitempty"`
	Prompt          string `json:"prompt,omitempty"`
	// Command is shell text, and Argv a program run without a shell. Both are
	// for the kind agents.CustomCommand.
	Command string   `json:"command,omitempty"`
	Argv    []string `json:"argv,omitempty"`
	// URL is the first page of a browser, as a person would type it.
	URL string `json:"url,omitempty"`
	// Variables are added to the project's for this panel.
	Variables map[string]string `json:"variables,omitempty"`
	// Worktree starts the program in a new worktree of Dir's repository, if it can have one.
	Worktree bool `json:"worktree,omitempty"`

	// Former lists what Dir was before its project moved. A CLI may have noted one in its conversation.
	Former []string `json:"former,omitempty"`
	// LeftBehind is the id of the conversation that it had at the last move.
	LeftBehind string `json:"left_behind,omitempty"`

	Place Place `json:"place,omitempty"`
	// Focus gives the new panel the keyboard. Only the user's own action may set it.
	Focus bool `json:"focus,omitempty"`

	// id, if set, is one that has been stored already, so that a crash cannot part the panel from it.
	id string
	// asked is when NewPanel was first called with it.
	asked time.Time
	// task, if set, is what a panel with no Name is named after.
	task string
	// newBranch keeps a worktree from carrying on an old branch that happens to have its name.
	newBranch bool
	// place and port are found from Dir by locate.
	place git.Place
	port  int
}

// Preview is the command line that spec would run in an open project.
func (w *Workspace) Preview(spec Spec, project string) string {
	cli, err := w.Catalog().Lookup(spec.Kind)
	if err != nil {
		return ""
	}
	return cli.Preview(w.launchOptions(spec, project), runtime.GOOS)
}

// NewPanel starts a terminal or a browser and returns its id. It blocks, at first until the
// login shell has answered.
func (w *Workspace) NewPanel(spec Spec) (string, error) {
	if spec.asked = cmp.Or(spec.asked, time.Now()); spec.Kind == BrowserKind {
		return w.newBrowser(spec)
	}
	if spec.URL != "" {
		return "", fmt.Errorf("Only a %s takes a URL.", BrowserKind)
	}
	cli, err := w.Catalog().Lookup(spec.Kind)
	if err != nil {
		return "", err
	}
	w.secrets.known.AddVariables(spec.Variables)
	spec.Name = strings.TrimSpace(spec.Name)
	if err := checkName(spec.Name); err != nil {
		return "", err
	}
	if spec.Dir, err = ExistingFolder(spec.Dir); err != nil {
		return "", err
	}
	if spec.Worktree {
		return w.newInWorktree(spec, cli)
	}
	if err := w.locate(&spec); err != nil {
		return "", err
	}
	// An order's author has an id, and must not wait for a move, which waits for the order's desk.
	if spec.id == "" {
		w.identities.Arrive(spec.place.Root)
	}
	p, root := &panel{id: cmp.Or(spec.id, newPanelID("term")), spec: spec, cli: cli}, spec.place.Root
	p.checkpoint = w.checkpointFile(p.id)
	r, err := w.start(p, w.launchOptions(spec, root), nil, "")
	if err != nil {
		return "", err
	}
	return p.id, w.adopt(p, r, func() {
		p.project, p.name = w.openProject(root), cmp.Or(spec.Name, w.unusedName(w.defaultName(spec)))
		w.add(p, spec.Place, spec.Focus && w.stillAwaited(spec.asked))
	})
}

func (w *Workspace) launchOptions(spec Spec, project string) agents.Options {
	saved := w.config.Settings.Current().Projects[project]
	options := agents.Options{
		Dir: spec.Dir, SkipPermissions: spec.SkipPermissions, Model: spec.Model, Flags: spec.Flags,
		Prompt: spec.Prompt, Command: spec.Command, Argv: spec.Argv, Moved: len(spec.Former) > 0,
		DefaultClaudeFlags: saved.DefaultClaudeFlags, DefaultFlags: saved.DefaultFlags,
		Variables: map[string]string{}, QuayVariables: map[string]string{},
	}
	maps.Copy(options.Variables, saved.Env)
	maps.Copy(options.Variables, spec.Variables)
	if spec.port != 0 {
		options.QuayVariables["QUAY_PORT"] = strconv.Itoa(spec.port)
	}
	// So that `quay` in a shell of this Quay's reaches this Quay.
	for _, entry := range w.config.Environment {
		if home, ok := strings.CutPrefix(entry, "QUAY_HOME="); ok && home != "" {
			options.QuayVariables["QUAY_HOME"] = home
		}
	}
	return options
}

// start runs p's program, under the text of the terminal that it had before, if any, and a preface.
func (w *Workspace) start(p *panel, options agents.Options, previous *term.Terminal, preface string) (r *run, err error) {
	var link agents.Link
	if p.cli.IsAgent() {
		link = w.config.Bridge.Grant(p.id)
		defer func() {
			if err != nil {
				w.config.Bridge.Revoke(p.id)
			}
		}()
	}
	if p.cli.Signals.Has(agents.OpenCodeEvents) {
		link.OpenCodePassword = rand.Text()
		if link.OpenCodePort, err = freePort(); err != nil {
			return nil, err
		}
	}
	options.NewSession = uuid.NewString()
	command, err := w.command(p.cli, options, link)
	if err != nil {
		return nil, err
	}
	r = w.newRun(p)
	r.command, r.options, r.link = command, options, link
	r.tracker.Approvals, r.skipsPermissions = command.Approvals, command.Approvals.Skipped()
	r.reloading = command.Loaded != nil
	r.conversation = conversation{Store: command.Transcripts, Chosen: command.Session}
	if previous != nil {
		text, columns, rows, _ := previous.Checkpoint()
		r.terminal.Resize(columns, rows)
		r.terminal.Restore(text)
		r.terminal.Retire()
		if r.reloading {
			r.terminal.Restore([]byte(strings.Repeat("\n", rows) + "\x1b[H")) // The old turns must not pass for new ones.
		}
		if preface != "" {
			r.terminal.Restore([]byte("\x1b[33m" + status.Headline(preface) + "\x1b[m\r\n"))
		}
	}
	w.mu.Lock()
	note := r.note(p)
	w.mu.Unlock()
	columns, rows := r.terminal.Size()
	program := pty.Command{Path: command.Path, Args: command.Args, Env: command.Env, Dir: options.Dir, Tag: p.id}
	r.process, err = w.config.Keeper.Start(rand.Text(), program, columns, rows, encodeNote(note))
	if err != nil {
		return nil, err
	}
	if p.cli.IsAgent() && w.config.Mark != nil {
		w.config.Mark(r.process.Pid())
	}
	return r, nil
}

func (w *Workspace) command(cli agents.CLI, options agents.Options, link agents.Link) (agents.Command, error) {
	// A program named on Quay's command line starts at once, as in any terminal,
	// unless it takes the login shell's PATH to find it.
	if len(options.Argv) > 0 {
		if command, err := cli.Launch(options, agents.ThisHost(w.config.Environment, w.config.Executable, ""), link); err == nil {
			return command, nil
		}
	}
	host := agents.ThisHost(w.machine.environment(), w.config.Executable, "")
	if cli.Signals.Has(agents.ClaudeHooks) && link.BridgePort != 0 {
		var err error
		if host.PluginDir, err = w.machine.pluginDir(); err != nil {
			return agents.Command{}, err
		}
	}
	return cli.Launch(options, host, link)
}

// adopt makes r the program of p, after place has put p in the workspace.
func (w *Workspace) adopt(p *panel, r *run, place func()) error {
	w.mu.Lock()
	if w.quitting || p.closed {
		w.mu.Unlock()
		w.config.Bridge.Revoke(p.id)
		return errors.Join(errors.New("The panel was closed while it started."), r.process.Close())
	}
	place()
	w.begin(p, r)
	if r.command.Notice != "" {
		w.notice(r.command.Notice)
	}
	w.mu.Unlock()
	if r.command.UnsentPrompt != "" {
		if _, err := w.bus.Send(context.Background(), bus.User, p.id, r.command.UnsentPrompt, false); err != nil {
			w.update(func() { w.notice("The launch prompt was not sent. " + err.Error()) })
		}
	}
	return nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, fmt.Errorf("No loopback port is free: %w", err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
