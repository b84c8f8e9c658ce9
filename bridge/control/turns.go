package control

import (
	"context"

	"quay/panels/api"
)

// The verbs of an agent's turns.
const (
	Turns    = Verb[string, []api.Turn]("turns")
	PlanUndo = Verb[api.UndoRequest, api.UndoPlan]("plan-undo")
	Undo     = Verb[UndoArguments, string]("undo")
)

// UndoArguments are those of api.Turns.Undo.
type UndoArguments struct {
	Seen  api.UndoPlan
	Paths []string
}

// HandleTurns has the server answer the verbs above from a workspace.
func HandleTurns(server *Server, turns api.Turns) {
	Turns.Handle(server, turns.List)
	PlanUndo.Handle(server, turns.Plan)
	Undo.Handle(server, func(_ context.Context, in UndoArguments) (string, error) { return turns.Undo(in.Seen, in.Paths) })
}
