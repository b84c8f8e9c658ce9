package control

import (
	"context"

	"quay/panels/api"
)

// Swarm starts a swarm and gives the ids of its panels. There is no verb that
// admits a work order or merges: those take the window.
const Swarm = Verb[api.SwarmLaunch, []string]("swarm")

// HandleSwarms has the server answer Swarm from a workspace.
func HandleSwarms(server *Server, script api.Script) {
	Swarm.Handle(server, func(_ context.Context, launch api.SwarmLaunch) ([]string, error) {
		return script.Swarms.Start(launch)
	})
}
