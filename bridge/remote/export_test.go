package remote

import (
	"context"
	"encoding/json"

	"quay/panels/browser/playwright"
)

// The protocol, for the tests' lying server.
type (
	Report  = report
	Part    = part
	Request = request
	Reply   = reply
)

const (
	PartWorkspace = partWorkspace
	PartSettings  = partSettings
	PartProject   = partProject
	PartTerminal  = partTerminal
	MaxPanels     = maxPanels
)

// ReadParts is the window's reading of a report.
func ReadParts(listed []Part) (sound any, err error) {
	state, err := new(parts).read(listed, inbound{host: "far", run: 1})
	if err != nil {
		return nil, err
	}
	return state.projects, nil
}

// CallUnpacked is a browser tool's call from a host that passes on the paths to upload as they are.
func (s *Server) CallUnpacked(ctx context.Context, agent, tool string, arguments json.RawMessage) (result playwright.Result, err error) {
	var files []playwright.File
	err = toWindow{s, agent}.run(ctx, ownCall[windowMethods](windowRole, "CallTool", []any{ctx, tool, arguments, files, "/"}, &result, &files))
	return result, err
}
