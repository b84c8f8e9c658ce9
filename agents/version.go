package agents

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Drivers go by signals, never by versions. A version only tells `quay doctor` what to advise, and whether `gh` has Copilot.

const versionTimeout = 10 * time.Second

// printedVersions holds what each programFile printed.
var printedVersions sync.Map

type programFile struct {
	path     string
	modified time.Time
}

// printedVersion runs a program with --version, once for as long as its file stays the same.
func printedVersion(path string, env []string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	file := programFile{path, info.ModTime()}
	if printed, known := printedVersions.Load(file); known {
		return printed.(string)
	}
	ctx, cancel := context.WithTimeout(context.Background(), versionTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, path, "--version")
	command.Env, command.WaitDelay = env, time.Second
	output, _ := command.Output() // One that does not run gives no version.
	printedVersions.Store(file, string(output))
	return string(output)
}

// PrintedVersion is what a program prints for --version, or "" on a made-up host. It blocks.
func (l *Launch) PrintedVersion(program Executable) string {
	if l.Host.Version == nil {
		return ""
	}
	return l.Host.Version(program.path, l.Env.list())
}

// Path is the program's file.
func (e Executable) Path() string { return e.path }

var versionNumber = regexp.MustCompile(`\d+(?:\.\d+)+`)

// VersionIn is the first version number in a text, or "".
func VersionIn(text string) string { return versionNumber.FindString(text) }

// IsOlder reports whether version is known and comes before other.
func IsOlder(version, other string) bool {
	numbers := func(version string) (parts []int) {
		for part := range strings.SplitSeq(version, ".") {
			number, _ := strconv.Atoi(part) // VersionIn has found digits.
			parts = append(parts, number)
		}
		return parts
	}
	return version != "" && slices.Compare(numbers(version), numbers(other)) < 0
}

// ShellQuote makes text one word of a POSIX shell's command.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
