package agents

import (
	"bytes"
	"cmp"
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

func (l *Launch) ReadOwn(path string) []byte {
	data, _ := l.Host.ReadFile(path)
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}

// DecodeJSON allows comments and trailing commas, as most of the CLIs do.
func DecodeJSON(data []byte, into any) { _ = json.Unmarshal(jsonc.ToJSON(data), into) }

func (l *Launch) ReadJSON(into any, paths ...string) {
	for _, path := range paths {
		DecodeJSON(l.ReadOwn(path), into)
	}
}

func (l *Launch) ReadTOML(into any, paths ...string) {
	for _, path := range paths {
		_ = toml.Unmarshal(l.ReadOwn(path), into)
	}
}

func (l *Launch) ReadYAML(into any, paths ...string) {
	for _, path := range paths {
		_ = yaml.Unmarshal(l.ReadOwn(path), into)
	}
}

func (l *Launch) ReadDotenv(path string) map[string]string {
	variables, _ := godotenv.UnmarshalBytes(l.ReadOwn(path))
	return variables
}

// Under gives the path of a name, which has forward slashes, in a folder.
func (l *Launch) Under(dir, name string) string { return l.Host.join(dir, strings.Split(name, "/")...) }

// OwnFolder is a CLI's folder in the home folder, unless a variable moves it.
func (l *Launch) OwnFolder(variable, name string) string {
	if moved := l.Env.Get(variable); moved != "" {
		return l.Folder(moved)
	}
	return l.Under(l.Home(), name)
}

// InProject gives the paths of these names in each folder from the repository's top down to dir.
// Outside a repository it begins below the home folder, whose files are the user's.
func (l *Launch) InProject(dir string, names ...string) (paths []string) {
	for dir != "" && dir != l.Home() {
		var here []string
		for _, name := range names {
			here = append(here, l.Under(dir, name))
		}
		if paths = append(here, paths...); len(l.Host.Glob(dir, ".git")) > 0 {
			break
		}
		dir = dir[:max(0, strings.LastIndexAny(dir, `/\`))]
	}
	return paths
}

// Flags are the arguments that configure a CLI, without its prompt.
type Flags []string

// AllFlags gives those of a wrapper script, of Quay and of the user.
func (l *Launch) AllFlags() Flags {
	all := slices.Concat([]string(l.wrapper.flags(cmp.Or(l.CLI.likeProgram, l.CLI.Program))), l.CLI.leading, l.CLI.Subcommand, l.SkipFlag(), l.CustomFlags())
	if end := slices.Index(all, "--"); end >= 0 {
		return all[:end]
	}
	return all
}

// lists gives, for each use of a flag, the arguments from its value up to the next flag.
// The value may be joined to it: "--name=value", "-n=value" or "-nvalue".
func (f Flags) lists(names ...string) (uses [][]string) {
	for i, arg := range f {
		rest := f[i+1:]
		if end := slices.IndexFunc(rest, LooksLikeFlag); end >= 0 {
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

// Values gives the value of each use of a flag that takes one.
func (f Flags) Values(names ...string) (values []string) {
	for _, use := range f.lists(names...) {
		values = append(values, use[:min(1, len(use))]...)
	}
	return values
}

// Value is the last of Values, or "".
func (f Flags) Value(names ...string) (last string) {
	for _, last = range f.Values(names...) {
	}
	return last
}

// Items gives all that a flag lists, apart by spaces or commas.
func (f Flags) Items(names ...string) []string {
	return strings.Split(strings.Join(slices.Concat(f.lists(names...)...), ","), ",")
}

// On reports whether one of these switches is given, and not as "--name=false".
func (f Flags) On(names ...string) bool {
	return slices.ContainsFunc(f.lists(names...), func(use []string) bool { return len(use) == 0 || use[0] != "false" })
}

func IsYes(value string) bool {
	return slices.Contains([]string{"true", "1", "yes", "on", "y"}, strings.ToLower(strings.TrimSpace(value)))
}

func ContainsAny(list []string, wanted ...string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return slices.Contains(wanted, item) })
}

// CompactJSON encodes a value of Quay's own types, which cannot fail.
func CompactJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
