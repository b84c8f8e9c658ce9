package control

import (
	"context"

	"quay/panels"
)

// Swarm starts a swarm and gives the ids of its panels. There is no verb that
// admits a work order or merges: those take the window.
const Swarm = Verb[panels.SwarmLaunch, []string]("swarm")

// HandleSwarms has the server answer Swarm from a workspace.
func HandleSwarms(server *Server, workspace *panels.Workspace) {
	Swarm.Handle(server, func(_ context.Context, launch panels.SwarmLaunch) ([]string, error) {
		return workspace.StartSwarm(launch)
	})
}
