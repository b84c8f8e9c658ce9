package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/agents"
)

// withDirenv is for a shell that has no hook for direnv, or whose hooks Quay cannot run, such as tcsh or Nushell.
// Only direnv reads an .envrc, and it refuses one that the user has not allowed.
// notice says why the variables are missing, if they are.
func withDirenv(host agents.Host, dir string) (_ agents.Host, notice string) {
	direnv, installed := host.FindOnPath("direnv")
	if !installed {
		return host, ""
	}
	// Quay may have inherited another folder's variables, which direnv then takes back.
	file := nearestEnvrc(dir)
	if file == "" && !slices.ContainsFunc(host.Env, func(entry string) bool { return strings.HasPrefix(entry, "DIRENV_DIFF=") }) {
		return host, ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), agents.FolderTimeout)
	defer cancel()
	var printed, complaints bytes.Buffer
	export := exec.CommandContext(ctx, direnv, "export", "json")
	export.Dir, export.Env, export.WaitDelay = dir, append(slices.Clone(host.Env), "PWD="+dir), time.Second
	export.Stdout, export.Stderr = &printed, &complaints
	if err := export.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) { // It may have started a daemon.
		notice = fmt.Sprintf("The variables of %s were left out: direnv failed (%v). Run `direnv reload` there to see why.", file, err)
		if ctx.Err() != nil {
			notice = fmt.Sprintf("The variables of %s were left out: direnv took more than %v.", file, agents.FolderTimeout)
		} else if strings.Contains(complaints.String(), "is blocked") {
			notice = fmt.Sprintf("%s was not run, as you have not allowed it. To use it, run `direnv allow` there and start again.", file)
		}
	}
	var changes map[string]*string
	_ = json.Unmarshal(printed.Bytes(), &changes) // It prints nothing when nothing changes.
	host.Env = slices.DeleteFunc(slices.Clone(host.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, changed := changes[name]
		return changed
	})
	for name, value := range changes {
		if value != nil {
			host.Env = append(host.Env, name+"="+*value)
		}
	}
	return host, notice
}

// direnvRan reports whether a shell's hook has run direnv between two environments. It notes the files that it read.
func direnvRan(before, after []string) bool {
	return slices.ContainsFunc(after, func(entry string) bool {
		return strings.HasPrefix(entry, "DIRENV_WATCHES=") && !slices.Contains(before, entry)
	})
}

func nearestEnvrc(dir string) string {
	file := filepath.Join(dir, ".envrc")
	if _, err := os.Stat(file); err == nil {
		return file
	}
	if parent := filepath.Dir(dir); parent != dir {
		return nearestEnvrc(parent)
	}
	return ""
}
