package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/memory"
	"quay/panels/cards"
	"quay/panels/folder"
	"quay/panels/settings"
)

func memoryCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "memory", Short: "Search, read, delete, export and import the agents' memory cards",
		Example: `  quay memory search why do we round per line
  quay memory export >cards.jsonl
  quay memory import cards.jsonl`,
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(memorySearchCommand(), memoryReadCommand(), memoryDeleteCommand(), memoryExportCommand(), memoryImportCommand(),
		memoryAddHistoryCommand(), memoryResumeCommand())
	return command
}

// askMemory runs a verb in the running Quay or else here, and says so on standard error while indexing holds it up.
func askMemory[In, Out any](verb control.MemoryVerb[In, Out], in In) (Out, error) {
	folders := settings.Folders()
	if err := folders.Protect(); err != nil {
		return *new(Out), err
	}
	own := cards.OpenAlone(folders, func() {})
	defer own.Close()
	ticker, answered := time.NewTicker(time.Second), make(chan struct{})
	defer ticker.Stop()
	defer close(answered)
	go func() {
		for {
			select {
			case <-answered:
				return
			case <-ticker.C:
				if progress, _ := control.MemoryIndexing.Call(folders, own, control.None{}); progress.Done < progress.Total {
					fmt.Fprintln(os.Stderr, progress)
				}
			}
		}
	}()
	return verb.Call(folders, own, in)
}

func memorySearchCommand() *cobra.Command {
	var query memory.Query
	var project string
	var asJSON bool
	command := &cobra.Command{
		Use: "search QUERY", Short: "Find cards by a question in plain words", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			if query.Limit < 1 {
				return errors.New("The limit must be at least 1.")
			}
			dir, err := folder.Existing(project)
			if err != nil && query.Repo == "" {
				return err
			}
			query.Text = strings.Join(words, " ")
			found, err := askMemory(control.MemorySearch, control.MemorySearchArguments{Dir: dir, Query: query})
			if err != nil {
				return err
			}
			if found.Repo.Cards == 0 && !query.Everywhere {
				mentionQuestion(command, dir)
			}
			if asJSON {
				return printLine(command.OutOrStdout(), found.Hits)
			}
			if len(found.Hits) == 0 {
				command.PrintErrln(found.NoMatch())
			}
			for _, hit := range found.Hits {
				fmt.Fprintf(command.OutOrStdout(), "%s  %s (%s)\n    %s\n", hit.SessionID, hit.Title, hit.When(time.Now()), hit.Excerpt)
			}
			return nil
		},
	}
	command.Flags().StringVar(&project, "project", ".", "any `DIR` of the project")
	command.Flags().StringVar(&query.Repo, "repo", "", "the repo's name (default: the one you are in)")
	command.Flags().BoolVar(&query.Everywhere, "all", false, "search every repo")
	command.Flags().IntVar(&query.Limit, "limit", memory.DefaultLimit, "the most cards to list")
	command.Flags().BoolVar(&asJSON, "json", false, "print an array of session_id, title, excerpt and saved_at")
	return command
}

func memoryReadCommand() *cobra.Command {
	var asText, turns bool
	command := &cobra.Command{
		Use: "read ID", Short: "Print a card as a line of JSON", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			if turns {
				conversation, err := askMemory(control.MemoryConversation, args[0])
				for _, turn := range conversation.Turns {
					fmt.Fprintf(command.OutOrStdout(), "%s\n\n", turn.Text())
				}
				return err
			}
			card, err := askMemory(control.MemoryRead, args[0])
			if err != nil {
				return err
			}
			if asText {
				_, err = fmt.Fprintln(command.OutOrStdout(), card.Text(time.Now()))
				return err
			}
			return printLine(command.OutOrStdout(), card)
		},
	}
	command.Flags().BoolVar(&asText, "text", false, "print it for a person to read")
	command.Flags().Bool("json", false, "print it as JSON, which is the default")
	command.Flags().BoolVar(&turns, "turns", false, "print its conversation instead, as text")
	command.MarkFlagsMutuallyExclusive("text", "json", "turns")
	return command
}

func memoryDeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete ID", Short: "Delete a card with its history, for good", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			_, err := askMemory(control.MemoryDelete, args[0])
			if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "Deleted %s.\n", args[0])
			}
			return err
		},
	}
}

func latestCards(*cobra.Command) (offered []cobra.Completion) {
	const perRepo = 200
	hits, _ := askMemory(control.MemoryLatest, perRepo)
	for _, hit := range hits {
		if plainWord.MatchString(hit.SessionID) {
			offered = append(offered, described(hit.SessionID, hit.Title))
		}
	}
	return offered
}

func memoryExportCommand() *cobra.Command {
	var history bool
	command := &cobra.Command{
		Use: "export", Short: "Print every repo's cards as JSON Lines", Args: takes(0),
		RunE: func(command *cobra.Command, _ []string) error {
			lines, err := askMemory(control.MemoryExport, history)
			if runtime.GOOS == "windows" {
				lines = inASCII(lines)
			}
			if err == nil {
				_, err = io.WriteString(command.OutOrStdout(), lines)
			}
			return err
		},
	}
	command.Flags().BoolVar(&history, "history", false, "include the cards that newer ones replaced, and the conversations")
	return command
}

// inASCII escapes the other characters of JSON text. Windows PowerShell reads a program's
// output in the console's code page before > saves it, which would garble them in a backup.
func inASCII(lines string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(lines)) {
		if unit < utf8.RuneSelf {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

func memoryImportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import FILE", Short: "Add the cards of an export; - reads standard input", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			path, err := spool(args[0])
			defer os.Remove(path)
			if err != nil {
				return fmt.Errorf("The cards cannot be read: %w.", err)
			}
			imported, err := askMemory(control.MemoryImport, path)
			if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "Cards imported: %d. Already there: %d.\n", imported.Added, imported.Known)
				if imported.Turns > 0 {
					fmt.Fprintf(command.OutOrStdout(), "Turns imported: %d.\n", imported.Turns)
				}
			}
			return err
		},
	}
}

// spool copies a file to one that the running Quay can open, which a pipe or /dev/stdin is not. Its secrets are
// not masked yet, so the copy goes to Quay's own runtime folder, which is in memory where the system has one.
func spool(name string) (path string, err error) {
	source := os.Stdin
	if name != "-" {
		if source, err = os.Open(name); err != nil {
			return "", err
		}
		defer source.Close()
	}
	folder := settings.Folders().Runtime
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	copied, err := os.CreateTemp(folder, "import-")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(copied, source)
	return copied.Name(), errors.Join(err, copied.Close())
}

func printLine(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
