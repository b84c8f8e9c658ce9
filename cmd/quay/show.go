package main

import (
	"github.com/spf13/cobra"

	"quay/cmd/quay/attach"
	"quay/cmd/quay/instance"
	"quay/panels/settings"
)

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show ID", Short: "Show a panel in the window", Args: takes(1),
		Example: "  quay wait builder; quay show builder",
		RunE:    func(_ *cobra.Command, args []string) error { return instance.Show(args[0]) },
	}
}

func attachCommand() *cobra.Command {
	return &cobra.Command{
		Use: "attach [ID]", Short: "Show a panel in this terminal, or choose among the agents", Args: cobra.MaximumNArgs(1),
		Long:    "Shows a terminal panel here, and gives it your keys, pastes and clicks. Ctrl+] leaves it running.\nWith no ID, it lists the agents.",
		Example: "  quay attach\n  ssh -t workstation quay attach builder",
		RunE: func(_ *cobra.Command, args []string) error {
			return attach.Run(settings.Folders(), append(args, "")[0])
		},
	}
}
