// Package chrome starts the user's Chrome, Chromium or Edge and carries DevTools
// protocol sessions to it over a pipe. No debugging port is ever opened.
package chrome

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotInstalled is what a user without a suitable browser reads.
var ErrNotInstalled = errors.New("Browser panels need Google Chrome, Chromium or Microsoft Edge. Install one of them, then try again.")

// Find returns the path of the browser to run: program if it is set, and else
// the first one installed.
func Find(program string) (string, error) {
	if program != "" {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("The browser that browser_program names in Quay's settings cannot be run (%w). Correct the setting or remove it.", err)
		}
		return path, nil
	}
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNotInstalled
}

func candidates(goos string, getenv func(string) string) []string {
	var paths []string
	switch goos {
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if root := getenv(variable); root != "" {
					paths = append(paths, root+`\`+program)
				}
			}
		}
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			for _, root := range []string{"/", getenv("HOME")} {
				paths = append(paths, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	default:
		paths = []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable", "/snap/bin/chromium"}
		// Flatpak's launchers are seldom on PATH.
		for _, id := range []string{"com.google.Chrome", "org.chromium.Chromium", "com.microsoft.Edge"} {
			for _, root := range []string{cmp.Or(getenv("XDG_DATA_HOME"), getenv("HOME")+"/.local/share"), "/var/lib"} {
				paths = append(paths, root+"/flatpak/exports/bin/"+id)
			}
		}
	}
	return paths
}
