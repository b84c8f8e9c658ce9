package agents

import (
	"slices"
	"strings"
)

// passing is what a shell function does with its arguments. A prompt may come from another agent or from an
// issue, so a function that splits it into flags, or hands it to a shell as a command, must not get it.
type passing int

const (
	passesNothing passing = iota
	passesWhole
	passesAltered
)

// passingOf follows the arguments into the functions that are given them. It goes by what the text plainly says, and
// does not follow them through a variable. splits is for a shell that splits a variable that has no quotes.
func passingOf(function string, definitions map[string]string, splits bool) (found passing) {
	given := []string{function}
	for i := 0; i < len(given); i++ { // The list grows.
		for _, words := range commandsOf(definitions[given[i]]) {
			if !slices.ContainsFunc(words, hasArguments) || onlyLooks(words) {
				continue
			}
			for _, word := range words {
				if word == "eval" || logsIn([]string{word}) || hasArguments(word) && !isEachArgument(word, splits) {
					return passesAltered
				}
				if found = passesWhole; !strings.HasPrefix(word, "$") && definitions[word] != "" && !slices.Contains(given, word) {
					given = append(given, word)
				}
			}
		}
	}
	return found
}

func hasArguments(word string) bool {
	return slices.ContainsFunc([]string{"$@", "$*", "${@", "${*", "$argv", "${argv"}, func(form string) bool { return strings.Contains(word, form) })
}

// isEachArgument reports whether a word becomes one word for each argument.
func isEachArgument(word string, splits bool) bool {
	return word == `"$@"` || word == `"${@}"` || strings.HasPrefix(word, `"${@:`) && strings.HasSuffix(word, `}"`) ||
		!splits && (slices.Contains([]string{"$@", "${@}", "$*", "$argv"}, word) || strings.HasPrefix(word, "$argv["))
}

// onlyLooks reports whether a command tests or prints its words.
func onlyLooks(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool {
		return !slices.Contains(strings.Fields("if elif else then while do ! not and or command builtin"), word)
	})
	return slices.Contains(words, "]]") || at >= 0 && slices.Contains(strings.Fields("[ [[ test case switch contains count string echo printf"), words[at])
}

// commandsOf splits a script into simple commands, and those into words with their quotes left on.
func commandsOf(script string) (commands [][]string) {
	var words []string
	var quote byte
	script += "\n"
	for start, at := 0, 0; at < len(script); at++ {
		switch c := script[at]; {
		case c == '\\' && quote != '\'' && at < len(script)-2:
			at++
		case quote != 0 && at < len(script)-1:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && at == start:
			at += strings.IndexByte(script[at:], '\n') - 1
			start = at + 1
		case strings.IndexByte(" \t\n;&|()", c) >= 0:
			if at > start {
				words = append(words, script[start:at])
			}
			if start = at + 1; c != ' ' && c != '\t' {
				commands, words = append(commands, words), nil
			}
		}
	}
	return commands
}
