package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"quay/term"
)

// replayed is what `quay replay --json` prints.
type replayed struct {
	Screen  []string `json:"screen"`
	History []string `json:"history"`
	Replies string   `json:"replies"`
}

func replayCommand() *cobra.Command {
	var (
		size   string
		chunk  int
		asJSON bool
	)
	command := &cobra.Command{
		Use:     "replay FILE",
		Short:   "Feed a recording to a terminal with no process, and print its screen",
		Example: `  script -qc 'ls --color' recording && quay replay recording --size 100x30`,
		Args:    takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			result, err := replay(args[0], size, chunk, command.Root().Version)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(result)
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), strings.TrimRight(strings.Join(result.Screen, "\n"), "\n"))
			return err
		},
	}
	command.Flags().StringVar(&size, "size", "80x24", "the terminal's `COLUMNSxROWS`")
	command.Flags().IntVar(&chunk, "chunk", 64<<10, "write `N` bytes at a time")
	command.Flags().BoolVar(&asJSON, "json", false, "print the screen, the history and the replies as JSON")
	return command
}

func replay(path, size string, chunk int, version string) (replayed, error) {
	colsText, rowsText, _ := strings.Cut(size, "x")
	cols, _ := strconv.Atoi(colsText)
	rows, _ := strconv.Atoi(rowsText)
	if cols < term.MinCols || cols > term.MaxCols || rows < 1 || rows > term.MaxRows {
		return replayed{}, fmt.Errorf("--size %q is not a size; give columns and rows, from %dx1 to %dx%d",
			size, term.MinCols, term.MaxCols, term.MaxRows)
	}
	if chunk < 1 {
		return replayed{}, fmt.Errorf("--chunk %d is too small; give 1 or more bytes", chunk)
	}
	recording, err := os.ReadFile(path)
	if err != nil {
		return replayed{}, fmt.Errorf("the recording could not be read: %w", err)
	}
	terminal := term.New(term.Options{Cols: cols, Rows: rows, Version: version})
	var replies []byte
	for part := range slices.Chunk(recording, chunk) {
		_, _ = terminal.Write(part) // it never fails
		replies = append(replies, terminal.TakeInput()...)
	}
	return replayed{terminal.Screen(), terminal.History(), string(replies)}, nil
}
