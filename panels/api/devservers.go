package api

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"quay/agents/bus"
	"quay/panels/browser"
)

// DevServers starts a project's run command. Its methods block.
type DevServers interface {
	// Command returns the project's run command, which is empty until the user has given one.
	Command(project string) string
	// SetCommand saves it in the project's settings.
	SetCommand(project, command string) error
	// Run starts it at the top of the checkout that dir is in, and gives its panel the keyboard.
	// A checkout has one such panel, which is shown if it runs and started again if it has exited.
	Run(dir string) error
}

// Pictures sends an agent a message with a picture, which is saved on the agent's machine.
type Pictures interface {
	// Send queues text and a PNG, which may be nil, as the user's message. It blocks while a dormant agent starts.
	Send(ctx context.Context, agent, text string, png []byte) (bus.Result, error)
}

// ServerOf returns the terminal whose processes serve the page in a browser panel, or nil.
func (s *Snapshot) ServerOf(page *Panel) *Panel {
	address, err := url.Parse("//" + browser.Host(page.URL))
	if err != nil || !browser.IsLoopback(page.URL) {
		return nil
	}
	port, _ := strconv.Atoi(address.Port())
	for _, p := range s.AllPanels() {
		if p.Host == page.Host && slices.Contains(p.Ports, port) {
			return p
		}
	}
	return nil
}

// TaskBehind returns the agent whose work a terminal serves: the terminal itself, or else an agent in its worktree. It may be nil.
func (s *Snapshot) TaskBehind(server *Panel) *Panel {
	if server.IsAgent() {
		return server
	}
	for _, p := range s.AllPanels() {
		if p.IsAgent() && p.Project == server.Project && p.Worktree != "" && p.Worktree == server.Worktree {
			return p
		}
	}
	return nil
}
