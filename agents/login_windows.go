package agents

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

func readLoginShell([]string, time.Duration) ([]string, error) { return nil, nil }

// withNewInstalls adds to the end of PATH what the registry's has and it lacks. An installer on Windows
// brings a folder of its own, which no running program would otherwise learn of.
func withNewInstalls(entries []string) []string {
	var user windows.Token
	if windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE|windows.TOKEN_IMPERSONATE, &user) != nil {
		return entries
	}
	defer user.Close()
	registered, _ := user.Environ(false) // With none, PATH stays as it is.
	host := Host{OS: "windows"}
	env := newEnvironment(host, entries)
	path := env.getList("PATH")
	for _, dir := range newEnvironment(host, registered).getList("PATH") {
		if !slices.ContainsFunc(path, func(known string) bool { return strings.EqualFold(known, dir) }) {
			path = append(path, dir)
		}
	}
	env.setList("Path", path)
	return env.list()
}
