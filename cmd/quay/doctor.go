package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"quay/agents"
	"quay/agents/status"
	"quay/bridge/control"
	"quay/cmd/quay/instance"
	"quay/panels/browser/chrome"
	"quay/panels/browser/playwright"
	"quay/panels/settings"
)

// finding is one line of the doctor's report: what was found, or what to do.
type finding struct {
	subject, found string
	problem        error
}

// findingRecord is a finding as `quay doctor --json` prints it.
type findingRecord struct {
	Subject string `json:"subject"`
	OK      bool   `json:"ok"`
	Text    string `json:"text"`
}

func doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "doctor", Short: "Say what is installed, what is missing and how to get it", Args: takes(0),
		RunE: func(command *cobra.Command, _ []string) error {
			var records []findingRecord
			for _, f := range examine() {
				record := findingRecord{f.subject, f.problem == nil, f.found}
				if !record.OK {
					record.Text = f.problem.Error()
				}
				records = append(records, record)
			}
			if asJSON {
				return printRecords(command, true, records)
			}
			report := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintf(report, "Quay %s on %s/%s\n\n", version, runtime.GOOS, runtime.GOARCH)
			for _, r := range records {
				fmt.Fprintf(report, "%s\t%s\t%s\n", map[bool]string{true: "ok", false: "no"}[r.OK], r.Subject, r.Text)
			}
			return report.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of subject, ok and text")
	return command
}

// examine looks where a launch would, and runs nothing but the user's shell, with its hooks for this folder, and a few programs' --version.
func examine() []finding {
	folders := settings.Folders()
	running := make(chan finding, 1)
	go func() { running <- examineRunning() }() // It and the login shell may each take seconds.
	store := settings.Open(folders.Config)
	login, loginErr := agents.ReadLogin(os.Environ(), agents.LoginTimeout, store.Current().Catalog().Programs()...)
	if dir, err := os.Getwd(); err == nil && loginErr == nil {
		login, loginErr = login.In(dir)
	}
	if login.Complaint != "" {
		loginErr = errors.New("In this folder it says: " + status.Headline(login.Complaint))
	}
	host := login.Host("")
	findings := []finding{
		<-running,
		{"Display", cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY"), "available"), instance.CheckDisplay()},
		{"Settings", folders.Config, store.Problem()},
		{"Data", folders.Data, checkWritable(folders.Data)},
	}
	if runtime.GOOS != "windows" {
		findings = append(findings, finding{"Login shell", "gave its environment", loginErr})
	}
	findings = append(findings, examineAgents(store.Current().Catalog(), host)...)
	if findings[0].problem == nil {
		findings = append(findings, examinePanels()...)
	}
	browser, err := chrome.Find(store.Current().BrowserProgram)
	findings = append(findings, finding{"Chrome", browser, err}, examineNode(host, login.Env))
	for _, tool := range tools() {
		f := finding{subject: tool.program}
		var found bool
		if f.found, found = host.FindOnPath(tool.program); tool.onOwnPath {
			f.found, err = exec.LookPath(tool.program)
			found = err == nil
		}
		if !found {
			f.problem = errors.New(tool.advice)
		}
		findings = append(findings, f)
	}
	return findings
}

// checkWritable tries the folder, or else the one that it would be made in.
func checkWritable(dir string) error {
	file, err := os.CreateTemp(dir, "doctor-")
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return checkWritable(parent)
	} else if err != nil {
		return fmt.Errorf("Nothing can be saved (%w). Repair the folder, or set QUAY_HOME to one that you can write to.", err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func examineRunning() finding {
	running, err := call(instance.VersionVerb, control.None{})
	if err == nil && running != version {
		err = fmt.Errorf("Version %s is running. After an upgrade, `quay restart` replaces it and keeps its agents.", running)
	} else if err == nil {
		_, err = call(instance.KeeperVerb, control.None{})
	}
	return finding{"Running", "this version", err}
}

func examineNode(host agents.Host, environment []string) finding {
	advice := fmt.Sprintf("Agents need Node.js %d or later to drive a browser.", playwright.OldestNode)
	path, found := host.FindOnPath("node")
	if !found {
		return finding{"node", "", errors.New(advice + " Install it.")}
	}
	ctx, cancel := context.WithTimeout(context.Background(), agents.LoginTimeout)
	defer cancel()
	node := exec.CommandContext(ctx, path, "--version")
	node.Env = environment
	printed, _ := node.Output() // One that does not run gives no version.
	var major int
	if _, err := fmt.Sscanf(string(printed), "v%d", &major); err != nil || major < playwright.OldestNode {
		return finding{"node", path, fmt.Errorf("%s The version of %s is %q.", advice, path, bytes.TrimSpace(printed))}
	}
	return finding{"node", path, nil}
}

// A tool is a program that some feature needs.
type tool struct {
	program, advice string
	// onOwnPath is set if Quay looks for it on its own PATH, and not on a terminal's.
	onOwnPath bool
}

func tools() []tool {
	all := []tool{
		{"git", "Worktrees, work orders and Changes need it. Install git, in a folder on the PATH that Quay starts with.", true},
		{"gh", "Opening a pull request needs it. Install the GitHub CLI.", false},
		{"npm", "Quay fetches Playwright MCP with it. Install npm.", false},
	}
	switch {
	case runtime.GOOS == "windows":
		all = append(all, tool{"pwsh.exe", "Shell panels need it. Install it with `winget install Microsoft.PowerShell`.", false})
	case runtime.GOOS == "darwin":
	case os.Getenv("WAYLAND_DISPLAY") != "":
		all = append(all, tool{"wl-paste", "Pasting an image needs it. Install wl-clipboard.", true})
	case os.Getenv("DISPLAY") != "":
		all = append(all, tool{"xclip", "Pasting an image or a very long text needs it. Install xclip.", true})
	}
	return all
}
