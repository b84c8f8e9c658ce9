package remote

// The protocol, for the tests' lying server.
type (
	Report  = report
	Part    = part
	Request = request
	Reply   = reply
)

const (
	PartWorkspace = partWorkspace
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
