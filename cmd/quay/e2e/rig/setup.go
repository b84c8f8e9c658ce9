package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// InstallGH puts a shell script on PATH in the place of GitHub's command.
func InstallGH(q *Quay, script string) {
	path := filepath.Join(q.Bin, "gh")
	q.WriteFile(path+".new", "#!/bin/sh\n"+script+"\n")
	q.Exec("chmod", "+x", path+".new")
	q.Exec("mv", path+".new", path)
}

func SetChecks(q *Quay, command string) {
	q.WriteFile(filepath.Join(q.QuayHome, "config", "projects.toml"), fmt.Sprintf("[projects.%q]\nchecks = [%q]\n", q.Project, command))
}

func WaitConfigHolds(q *Quay, file, text string) {
	q.Wait(file+" to hold "+text, func() bool {
		saved, _ := os.ReadFile(filepath.Join(q.QuayHome, "config", file))
		return strings.Contains(string(saved), text)
	})
}
