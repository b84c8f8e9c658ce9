package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/panels/folder"
)

// projectRecord is what `quay project --json` prints.
type projectRecord struct {
	Project string   `json:"project"`
	MayBe   string   `json:"may_be"`
	Gone    []string `json:"gone"`
}

func projectCommand() *cobra.Command {
	var asJSON bool
	var in control.ProjectArguments
	project := &cobra.Command{
		Use: "project", Short: "Show this folder's project, and settle whether it is one that has moved", Args: cobra.NoArgs,
		Example: "  quay project adopt ~/old/shop",
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			in.Dir, err = folder.Existing(in.Dir)
			return err
		},
		RunE: func(command *cobra.Command, _ []string) error {
			state, err := call(control.ProjectShow, in)
			lines := []string{state.Root}
			if state.Question != nil {
				lines = append(lines, state.Question.String())
			}
			for _, lost := range state.Lost {
				lines = append(lines, "Gone: "+lost)
			}
			if err != nil {
				return err
			}
			record := projectRecord{Project: state.Root, Gone: append([]string{}, state.Lost...)}
			if state.Question != nil {
				record.MayBe = state.Question.Was
			}
			return printRecords(command, asJSON, record, lines...)
		},
	}
	project.Flags().BoolVar(&asJSON, "json", false, "print a JSON object of project, may_be and gone")
	project.PersistentFlags().StringVar(&in.Dir, "project", ".", "any `DIR` of the project")
	project.AddCommand(&cobra.Command{
		Use: "adopt [OLD]", Short: "Bring over all that Quay kept of the project that was at OLD", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				if in.Lost, err = filepath.Abs(args[0]); err != nil {
					return err
				}
			}
			_, err = call(control.ProjectAdopt, in)
			return err
		},
	}, &cobra.Command{
		Use: "separate", Short: "Answer that this is not the project that Quay asks about", Args: takes(0),
		RunE: func(*cobra.Command, []string) error {
			_, err := call(control.ProjectSeparate, in)
			return err
		},
	})
	return project
}

// mentionQuestion is for a verb that found nothing, which may be because the project has moved.
func mentionQuestion(command *cobra.Command, dir string) {
	if state, err := call(control.ProjectShow, control.ProjectArguments{Dir: dir}); err == nil && state.Question != nil {
		command.PrintErrln(state.Question)
	}
}
