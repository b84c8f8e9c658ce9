package agents

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v3"
)

// This file reads a CLI's own settings. Each reader lays its files over a value in order, so the
// last one wins. A file that is missing or malformed adds nothing: it is for the CLI to complain.

func (l *launch) readOwn(path string) []byte {
	data, _ := l.host.ReadFile(path)
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}

// decodeJSON allows comments and trailing commas, as most of the CLIs do.
func decodeJSON(data []byte, into any) { _ = json.Unmarshal(jsonc.ToJSON(data), into) }

func (l *launch) readJSON(into any, paths ...string) {
	for _, path := range paths {
		decodeJSON(l.readOwn(path), into)
	}
}

func (l *launch) readTOML(into any, paths ...string) {
	for _, path := range paths {
		_ = toml.Unmarshal(l.readOwn(path), into)
	}
}

func (l *launch) readYAML(into any, paths ...string) {
	for _, path := range paths {
		_ = yaml.Unmarshal(l.readOwn(path), into)
	}
}

func (l *launch) readDotenv(path string) map[string]string {
	variables, _ := godotenv.UnmarshalBytes(l.readOwn(path))
	return variables
}

// under gives the path of a name, which has forward slashes, in a folder.
func (l *launch) under(dir, name string) string { return l.host.join(dir, strings.Split(name, "/")...) }

// ownFolder is a CLI's folder in the home folder, unless a variable moves it.
func (l *launch) ownFolder(variable, name string) string {
	if moved := l.env.get(variable); moved != "" {
		return l.folder(moved)
	}
	return l.under(l.home(), name)
}

// inProject gives the paths of these names in each folder from the repository's top down to dir.
// Outside a repository it begins below the home folder, whose files are the user's.
func (l *launch) inProject(dir string, names ...string) (paths []string) {
	for dir != "" && dir != l.home() {
		var here []string
		for _, name := range names {
			here = append(here, l.under(dir, name))
		}
		if paths = append(here, paths...); len(l.host.Glob(dir, ".git")) > 0 {
			break
		}
		dir = dir[:max(0, strings.LastIndexAny(dir, `/\`))]
	}
	return paths
}

// flags are the arguments that configure a CLI, without its prompt.
type flags []string

func (l *launch) flags() flags {
	all := slices.Concat([]string(l.wrapper.flags(l.cli.program)), l.cli.subcommand, l.skipFlag(), l.customFlags())
	if end := slices.Index(all, "--"); end >= 0 {
		return all[:end]
	}
	return all
}

// lists gives, for each use of a flag, the arguments from its value up to the next flag.
// The value may be joined to it: "--name=value", "-n=value" or "-nvalue".
func (f flags) lists(names ...string) (uses [][]string) {
	for i, arg := range f {
		rest := f[i+1:]
		if end := slices.IndexFunc(rest, looksLikeFlag); end >= 0 {
			rest = rest[:end]
		}
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case slices.Contains(names, name) && !joined:
			uses = append(uses, rest)
		case slices.Contains(names, name):
			uses = append(uses, slices.Concat([]string{value}, rest))
		case len(arg) > 2 && slices.Contains(names, arg[:2]):
			uses = append(uses, slices.Concat([]string{arg[2:]}, rest))
		}
	}
	return uses
}

// values gives the value of each use of a flag that takes one.
func (f flags) values(names ...string) (values []string) {
	for _, use := range f.lists(names...) {
		values = append(values, use[:min(1, len(use))]...)
	}
	return values
}

// value is the last of values, or "".
func (f flags) value(names ...string) (last string) {
	for _, last = range f.values(names...) {
	}
	return last
}

// items gives all that a flag lists, apart by spaces or commas.
func (f flags) items(names ...string) []string {
	return strings.Split(strings.Join(slices.Concat(f.lists(names...)...), ","), ",")
}

// on reports whether one of these switches is given, and not as "--name=false".
func (f flags) on(names ...string) bool {
	return slices.ContainsFunc(f.lists(names...), func(use []string) bool { return len(use) == 0 || use[0] != "false" })
}

func isYes(value string) bool {
	return slices.Contains([]string{"true", "1", "yes", "on", "y"}, strings.ToLower(strings.TrimSpace(value)))
}

func containsAny(list []string, wanted ...string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return slices.Contains(wanted, item) })
}
