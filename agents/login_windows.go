package agents

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/windows/registry"
)

func readLoginShell([]string, []string, time.Duration) (Login, error) { return Login{}, nil }

// withNewInstalls adds to the end of PATH what the registry's has and it lacks. An installer on Windows
// brings a folder of its own, which no running program would otherwise learn of.
func withNewInstalls(entries []string) []string {
	env := newEnvironment(Host{OS: "windows"}, entries)
	path := env.GetList("PATH")
	for _, dir := range slices.Concat(
		registeredPath(registry.LOCAL_MACHINE, `SYSTEM\CurrentControlSet\Control\Session Manager\Environment`),
		registeredPath(registry.CURRENT_USER, "Environment"),
	) {
		if dir != "" && !slices.ContainsFunc(path, func(known string) bool { return strings.EqualFold(known, dir) }) {
			path = append(path, dir)
		}
	}
	env.SetList("Path", path)
	return env.list()
}

// registeredPath gives nothing for a key or value that is missing.
func registeredPath(root registry.Key, name string) []string {
	key, err := registry.OpenKey(root, name, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	path, _, _ := key.GetStringValue("Path")
	path, _ = registry.ExpandString(path)
	return strings.Split(path, ";")
}
