package opencode

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"quay/agents"
)

// OpenCode 2 has no --port. Its screen uses one shared service, which would have neither this
// terminal's token nor its environment, or a private server whose address it keeps to itself. So
// a verb of Quay's starts a server for the terminal, and then the screen as a client of that.

// secondVersion is the form of its command line.
const secondVersion agents.Form = "OpenCode 2"

const (
	// serveVerb takes the port and the screen's command line.
	serveVerb = "quay-opencode"
	noServer  = "OpenCode did not start its server"
)

// refused tells the two versions apart by what each makes of the other's command line.
func refused(lastWords string, form agents.Form) (agents.Retry, bool) {
	if form == secondVersion {
		return agents.Retry{Lasting: true}, strings.Contains(lastWords, strings.ReplaceAll(noServer, " ", ""))
	}
	return agents.Retry{Form: secondVersion, Lasting: true}, strings.Contains(lastWords, "--standalone") || strings.Contains(lastWords, "flag:--port")
}

func through(l *agents.Launch) []string {
	if l.Form != secondVersion || l.Link.ServerPort == 0 {
		return nil
	}
	return []string{l.Host.Executable, serveVerb, strconv.Itoa(l.Link.ServerPort)}
}

// movedFlags are those of version 1 that version 2 takes only as configuration.
var movedFlags = map[string]string{"--model": "model", "-m": "model", "--agent": "default_agent"}

func secondVersionArguments(l *agents.Launch) []string {
	var kept []string
	for flags := l.CustomFlags(); len(flags) > 0; flags = flags[1:] {
		switch name, _, joined := strings.Cut(flags[0], "="); {
		case movedFlags[name] != "" && !joined && len(flags) > 1:
			flags = flags[1:]
		case movedFlags[name] == "" && name != "--standalone":
			kept = append(kept, flags[0])
		}
	}
	var server []string
	if l.Link.ServerPort != 0 {
		server = l.Wiring("--server <its own server>", "--server", fmt.Sprintf("http://127.0.0.1:%d", l.Link.ServerPort))
	}
	return slices.Concat(server, l.SkipFlag(), kept, l.SessionArguments(), l.PromptArguments())
}

// permissionRule is one of version 2's. The last that matches wins.
type permissionRule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

func configureSecondVersion(l *agents.Launch) {
	config := objectVariable(l, configVariable)
	for flag, key := range movedFlags {
		if value := agents.Flags(l.CustomFlags()).Value(flag); value != "" {
			config[key] = json.RawMessage(agents.CompactJSON(value))
		}
	}
	if l.Link.Connected() {
		mcp := config.object("mcp")
		servers := mcp.object("servers")
		var rules []json.RawMessage
		_ = json.Unmarshal(config["permissions"], &rules) // OpenCode would refuse anything but a list.
		for _, server := range l.Link.Servers {
			entry := remoteServerAt(l.Link.URL(server.Path))
			entry.CodeMode = new(false) // Or the model could reach the tools only from a script.
			servers.set(server.Name, entry)
			rules = append(rules, json.RawMessage(agents.CompactJSON(permissionRule{server.Name + "_*", "*", "allow"})))
		}
		mcp.set("servers", servers)
		config.set("mcp", mcp)
		config.set("permissions", rules)
	}
	l.Env.Set(configVariable, agents.CompactJSON(config))
	if l.Link.ServerPassword != "" {
		l.Env.Set("OPENCODE_PASSWORD", l.Link.ServerPassword) // The user's own would come before the older name.
	}
}

// serve is serveVerb. The server ends when its standard input closes, and so with the screen.
func serve(args []string) error {
	screenArguments := slices.Index(args, "--server")
	if screenArguments < 2 {
		return errors.New("This verb is run by Quay, to start OpenCode.")
	}
	port, program := args[0], args[1:screenArguments]
	server := exec.Command(program[0], slices.Concat(program[1:], []string{"serve", "--stdio", "--port", port})...)
	input, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	output, printed, err := os.Pipe()
	if err != nil {
		return err
	}
	server.Stdin, server.Stdout = input, printed
	if err := errors.Join(server.Start(), input.Close(), printed.Close()); err != nil {
		return err
	}
	// It prints its address once it listens.
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), `{"url":`) {
			return become(args[1:], lifeline, output)
		}
	}
	return fmt.Errorf("%s (%v). Run `opencode serve` to see why.", noServer, server.Wait())
}
