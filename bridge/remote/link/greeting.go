package link

// Protocol changes only if an older Quay could no longer open streams on a connection.
const Protocol = 1

// Greeting is the line of JSON with which the host's end begins.
type Greeting struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version,omitempty"`
	// Warning is what the user should change on the host.
	Warning string `json:"warning,omitempty"`
	// Error is why there will be no connection, and Final is set if trying again will not help.
	Error string `json:"error,omitempty"`
	Final bool   `json:"final,omitempty"`
}
