package main

import "github.com/spf13/cobra"

// verbs lists every subcommand.
func verbs() []*cobra.Command {
	return append([]*cobra.Command{
		serveCommand(),
		newCommand(),
		listCommand(),
		readCommand(),
		typeCommand(),
		sendCommand(),
		waitCommand(),
		answerCommand(),
		eventsCommand(),
		showCommand(),
		attachCommand(),
		turnsCommand(),
		undoCommand(),
		redoCommand(),
		closeCommand(),
		quitCommand(),
		restartCommand(),
		nextCommand(),
		projectCommand(),
		swarmCommand(),
		replayCommand(),
		hostsCommand(),
		doctorCommand(),
		memoryCommand(),
		relayCommand(),
		keeperCommand(),
		reviveCommand(),
		linkCommand(),
		manualCommand(),
	}, signalCommands()...)
}
