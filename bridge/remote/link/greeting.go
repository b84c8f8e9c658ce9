package link

import (
	"encoding/json"
	"errors"
	"fmt"
)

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

// Verb is the hidden verb that the start-up script runs. Its arguments are a mode, and the marker that
// starts each line of the handshake or, for VerifyMode, a hash.
const Verb = "quay-link"

// The modes of Verb.
const (
	// JoinMode connects standard input and output to the host's Quay.
	JoinMode = "join"
	// CommandMode runs one command line.
	CommandMode = "command"
	// VerifyMode fails unless the program has this hash.
	VerifyMode = "verify"
	// IdleMode fails if a Quay is running from the programs that links have uploaded.
	IdleMode = "idle"
)

// Line is the greeting as the handshake has it.
func (g Greeting) Line(marker string) string {
	data, _ := json.Marshal(g) // Strings and numbers cannot fail.
	return fmt.Sprintf("\n%s greeting %s\n", marker, data)
}

func parseGreeting(text string) (Greeting, error) {
	var g Greeting
	if err := json.Unmarshal([]byte(text), &g); err != nil {
		return g, errors.New("The host's greeting is malformed.")
	}
	g.Version, g.Warning = plainText(g.Version), plainText(g.Warning)
	switch {
	case g.Error != "" && g.Final:
		return g, needsUser{errors.New(plainText(g.Error))}
	case g.Error != "":
		return g, errors.New(plainText(g.Error))
	case g.Protocol != Protocol:
		return g, needsUser{fmt.Errorf("The host runs Quay %s, which this version cannot talk to. Upgrade the older of the two; the agents there go on.", g.Version)}
	}
	return g, nil
}
