package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"quay/agents"
	"quay/agents/status"
	"quay/bridge/control"
)

func lacking(subject string, lack status.Lack) finding {
	return finding{subject + ": " + string(lack.Ability), "", errors.New(lack.String())}
}

// examineAgents says of each CLI where it is, and what its version and its settings leave it without.
func examineAgents(catalog agents.Catalog, host agents.Host) []finding {
	findings := make([][]finding, len(catalog))
	var all sync.WaitGroup
	for i, cli := range catalog {
		if cli.IsAgent() {
			all.Go(func() { findings[i] = examineAgent(cli, host) })
		}
	}
	all.Wait()
	return slices.Concat(findings...)
}

func examineAgent(cli agents.CLI, host agents.Host) []finding {
	options := agents.Options{}
	options.Dir, _ = os.Getwd() // Without it, only the user's own settings count.
	path, err := cli.Find(options, host)
	if _, missing := errors.AsType[*agents.MissingError](err); missing {
		err = errors.New(cli.Install)
	}
	findings := []finding{{cli.Title, path, err}}
	if err != nil {
		return findings
	}
	command, _ := cli.Launch(options, host, agents.Link{}) // One that fails lacks nothing in particular.
	if cli.Oldest != "" {
		version := agents.VersionIn(host.Version(path, command.Env))
		if agents.IsOlder(version, cli.Oldest) {
			command.Lacks = append(command.Lacks, status.Lack{
				Ability: status.ShowsStatus, Missing: "Its status and its answers may be missing.", Advice: "Update it.",
				Why: fmt.Sprintf("It is version %s, and Quay knows the signals of %s and later.", version, cli.Oldest),
			})
		}
	}
	for _, lack := range command.Lacks {
		findings = append(findings, lacking(cli.Title, lack))
	}
	return findings
}

// examinePanels gives what the running agents have been seen to be without.
func examinePanels() (findings []finding) {
	entries, _ := call(control.List, control.None{}) // The line on Quay itself says if it does not answer.
	for _, entry := range entries {
		for _, lack := range entry.Lacks {
			findings = append(findings, lacking("Panel "+entry.Name, lack))
		}
	}
	return findings
}
