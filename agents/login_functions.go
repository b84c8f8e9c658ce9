package agents

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Function is a function of the user's shell that has a program's name. Quay runs it as a wrapper script, in a shell
// that reads no start-up file: one might replace Quay's variables, or start something else in the agent's terminal.
type Function struct {
	// Shell is "bash", "zsh" or "fish".
	Shell string
	// Script defines it, and the functions and unexported variables that it may use.
	Script string
	// Bodies is the text of those without the line that names each function.
	Bodies string

	passing passing
}

// parseFunctions takes a shell's name, a line that sets it up, and then the name and text of each definition.
// A variable's name begins with "$".
func parseFunctions(entries, programs, env []string) map[string]Function {
	if len(entries) < 2 {
		return nil
	}
	exported, definitions := newEnvironment(Host{}, env).entries, map[string]string{}
	for rest := entries[2:]; len(rest) >= 2; rest = rest[2:] {
		if name, isVariable := strings.CutPrefix(rest[0], "$"); !isVariable || exported[name] == "" {
			definitions[rest[0]] = rest[1]
		}
	}
	functions := map[string]Function{}
	for _, program := range programs {
		if definitions[program] == "" {
			continue
		}
		var script, bodies strings.Builder
		for _, name := range usedBy(program, definitions) {
			text := definitions[name]
			script.WriteString(text + "\n")
			if name[0] != '$' {
				_, text, _ = strings.Cut(text, "\n")
			}
			bodies.WriteString(text + "\n")
		}
		functions[program] = Function{
			Shell: entries[0], Script: entries[1] + "\n" + script.String(), Bodies: bodies.String(),
			passing: passingOf(program, definitions, entries[0] == "bash" || strings.Contains(entries[1], "[shwordsplit]=on")),
		}
	}
	return functions
}

// usedBy lists a function and the definitions that it names, however indirectly.
func usedBy(function string, definitions map[string]string) []string {
	used, seen := []string{function}, map[string]bool{function: true}
	use := func(name string) {
		if definitions[name] != "" && !seen[name] {
			used, seen[name] = append(used, name), true
		}
	}
	for i := 0; i < len(used); i++ { //nolint:intrange // The list grows.
		text := definitions[used[i]]
		for _, word := range wordsOf(text, "_-.:+") {
			use(word)
		}
		for _, word := range wordsOf(text, "_") {
			use("$" + word)
		}
	}
	return used
}

// wordsOf gives the runs of letters, digits and these marks.
func wordsOf(text, marks string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	})
}

// function is the user's function for the CLI's program, if it passes on its arguments and names the CLI.
// Any other is for something else of that name. An alias comes first, as it does in the shell.
func (l *Launch) function() (Function, bool) {
	function, defined := l.Host.Functions[l.CLI.Program]
	if !defined || l.alias != nil {
		return function, false
	}
	names := false
	for line := range strings.Lines(function.Bodies) {
		words := wordsOf(line, "_-./@")
		names = names || slices.ContainsFunc(words, l.CLI.isNamedBy) && !logsIn(words)
	}
	if names && function.passing == passesAltered {
		l.Notice = cmp.Or(l.Notice, fmt.Sprintf(
			`Your shell's function %s was not run, as it would split or run the text of a prompt. Have it pass on "$@" ($argv in fish), without eval.`, l.CLI.Program))
	}
	return function, names && function.passing == passesWhole
}

// logsIn reports whether a command opens a shell on another machine, which may have a CLI's name, as in `ssh pi`.
func logsIn(words []string) bool {
	return slices.Contains(words, "ssh") || slices.Contains(words, "mosh")
}

func (l *Launch) shellOf(function Function) (Executable, bool) {
	if own := l.Env.Get("SHELL"); path.Base(own) == function.Shell {
		return l.named(own)
	}
	found, ok := l.Host.FindOnPath(function.Shell)
	return Executable{path: found, name: function.Shell}, ok
}

// maxScriptPiece is within what Linux allows for one variable. nvm's functions are longer.
const maxScriptPiece = 100 << 10

// through gives the command that runs the function. Its text may hold a key, so it goes in the
// environment, which other users cannot read, and is taken out of that before the CLI starts.
func (l *Launch) through(function Function, shell Executable) Executable {
	unset, call := "unset", ` "$@"`
	if function.Shell == "fish" {
		unset, call = "set -e", " $argv"
	}
	// The shell looks for the program, and would take a repository's from a relative folder.
	l.Env.SetList("PATH", slices.DeleteFunc(l.Env.GetList("PATH"), func(dir string) bool { return !path.IsAbs(dir) }))
	var joined, cleanUp string
	for i, piece := range slices.Collect(slices.Chunk([]byte(function.Script), maxScriptPiece)) {
		name := fmt.Sprint("QUAY_FUNCTION_", i)
		l.Env.Set(name, string(piece))
		joined, cleanUp = joined+"$"+name, cleanUp+unset+" "+name+"; "
	}
	line := `eval "` + joined + `"; ` + cleanUp + l.CLI.Program + call
	shell.Args = map[string][]string{
		"bash": {"--norc", "-c", line, l.CLI.Program},
		"zsh":  {"-f", "-c", line, l.CLI.Program},
		"fish": {"--no-config", "-c", line, "--"},
	}[function.Shell]
	return shell
}

// Programs are the names that a function of the user's may stand for.
func (c Catalog) Programs() (names []string) {
	for _, cli := range c {
		if words := wordsOf(cli.Program, "_-"); len(words) == 1 && words[0] == cli.Program && !LooksLikeFlag(cli.Program) {
			names = append(names, cli.Program)
		}
	}
	return names
}
