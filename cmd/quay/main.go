// Command quay runs coding agents side by side in one window.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// version is set by the Makefile.
var version = "dev"

func main() {
	root := &cobra.Command{Use: "quay", Version: version, SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(verbs()...)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "quay:", err)
		os.Exit(1)
	}
}
