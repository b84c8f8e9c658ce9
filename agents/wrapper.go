package agents

import (
	"path"
	"slices"
	"strings"
)

// wrapper is the text of the script that stands on PATH for a CLI, and of the user's function for it.
// Quay cannot know what a script will do, and goes by what it plainly says.
type wrapper string

func (l *Launch) readWrapper(program Executable) wrapper {
	text := string(l.ReadOwn(program.path))
	if !strings.HasPrefix(text, "#!") && !hasExtension(program.path, ".cmd") {
		return ""
	}
	return wrapper(text)
}

func (w wrapper) mentionsExemptions() bool {
	return strings.Contains(strings.ToUpper(string(w)), "NO_PROXY")
}

// flags are the words after the program's name, on each line that passes on the script's arguments.
func (w wrapper) flags(program string) (found Flags) {
	unwrap := strings.NewReplacer("\\\n", " ", `"`, "", "'", "", ";", " ")
	for line := range strings.Lines(unwrap.Replace(spellArguments(string(w)))) {
		words := strings.Fields(line)
		at := slices.IndexFunc(words, func(word string) bool {
			return strings.Contains(strings.ToLower(path.Base(word)), strings.ToLower(path.Base(program)))
		})
		if at >= 0 && slices.Contains(words, "$@") && !strings.HasPrefix(words[0], "#") {
			found = append(found, slices.DeleteFunc(words[at+1:], func(word string) bool { return word == "$@" || word == "--" })...)
		}
	}
	return found
}

// spellArguments writes "$@" for each shell's way of passing on all arguments.
func spellArguments(script string) string {
	return strings.NewReplacer("%*", "$@", "${@}", "$@", "$*", "$@", "${*}", "$@", "$argv", "$@").Replace(script)
}
