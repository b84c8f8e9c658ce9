package opencode

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"quay/agents"
)

// For two kinds of OpenCode, a verb of Quay's starts a server for the terminal, and then the screen as a client of that.
const (
	// secondVersion has no --port. Its screen uses one shared service, which would have neither this
	// terminal's token nor its environment, or a private server whose address it keeps to itself.
	secondVersion agents.Form = "OpenCode 2"
	// attached is for an older version 1, whose screen gives the password to any server but its own.
	// With no password, any local process could answer its approvals.
	attached agents.Form = "attached"
)

const (
	// serveVerb takes the port and the screen's command line.
	serveVerb = "quay-opencode"
	noServer  = "OpenCode did not start its server"
)

// refused tells the versions apart by what each makes of another's command line.
func refused(lastWords string, form agents.Form) (agents.Retry, bool) {
	says := func(words string) bool { return strings.Contains(lastWords, strings.ReplaceAll(words, " ", "")) }
	switch {
	case form != "":
		return agents.Retry{Lasting: true}, says(noServer) || form == attached && says("attach")
	case says("opencode server") && says("Unauthorized"):
		return agents.Retry{Form: attached, Lasting: true}, true
	}
	return agents.Retry{Form: secondVersion, Lasting: true}, says("flag: --port")
}

func through(l *agents.Launch) []string {
	if l.Form == "" || l.Link.ServerPort == 0 {
		return nil
	}
	return []string{l.Host.Executable, serveVerb, strconv.Itoa(l.Link.ServerPort)}
}

// movedFlags are those that a client does not take. They go into the server's configuration.
var movedFlags = map[string]string{"--model": "model", "-m": "model", "--agent": "default_agent"}

func clientArguments(l *agents.Launch) []string {
	var kept []string
	for flags := l.CustomFlags(); len(flags) > 0; flags = flags[1:] {
		switch name, _, joined := strings.Cut(flags[0], "="); {
		case movedFlags[name] != "" && !joined && len(flags) > 1:
			flags = flags[1:]
		case movedFlags[name] == "" && name != "--standalone":
			kept = append(kept, flags[0])
		}
	}
	server := l.Wiring("<its own server>", fmt.Sprintf("http://127.0.0.1:%d", l.Link.ServerPort))
	// The prompt goes as a message. `attach` takes none, and version 2 may submit it before it knows which model to use.
	if l.Prompt = ""; l.Form == secondVersion {
		return slices.Concat([]string{"--server"}, server, l.SkipFlag(), kept, l.SessionArguments())
	}
	if l.SkipPermissions {
		l.SkipPermissions, l.Notice = false, "This version of OpenCode cannot be started with Skip Permissions. Update it."
	}
	return slices.Concat([]string{"attach"}, server, kept, l.SessionArguments())
}

func configureMovedFlags(l *agents.Launch) {
	config := objectVariable(l, configVariable)
	for flag, key := range movedFlags {
		if value := agents.Flags(l.CustomFlags()).Value(flag); value != "" {
			config.set(key, value)
		}
	}
	l.Env.Set(configVariable, agents.CompactJSON(config))
}

// permissionRule is one of version 2's. The last that matches wins.
type permissionRule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

func configureSecondVersion(l *agents.Launch) {
	config := objectVariable(l, configVariable)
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

// serve is serveVerb. The server ends with the screen: version 2's as its input closes, and version 1's as the terminal hangs up.
func serve(args []string) error {
	screenArguments := slices.IndexFunc(args, func(arg string) bool { return arg == "--server" || arg == "attach" })
	if screenArguments < 2 {
		return errors.New("This verb is run by Quay, to start OpenCode.")
	}
	port, program := args[0], args[1:screenArguments]
	options := []string{"serve", "--port", port, "--stdio"}
	if args[screenArguments] == "attach" {
		options = []string{"serve", "--port", port, "--hostname", "127.0.0.1"}
	}
	server := exec.Command(program[0], slices.Concat(program[1:], options)...)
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
		if strings.Contains(lines.Text(), "http://") {
			return become(args[1:], lifeline, output)
		}
	}
	return fmt.Errorf("%s (%w). Run `opencode serve` to see why.", noServer, cmp.Or(server.Wait(), io.EOF))
}
