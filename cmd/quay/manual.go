package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// manualCommand writes what --help says as manual pages. .ci/install knows them from others' by the Manual's name.
func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use: "quay-manual DIR", Hidden: true, Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			root := command.Root()
			root.DisableAutoGenTag = true
			root.InitDefaultVersionFlag()
			return doc.GenManTree(root, &doc.GenManHeader{Source: "Quay " + version, Manual: "Quay Manual"}, args[0])
		},
	}
}
