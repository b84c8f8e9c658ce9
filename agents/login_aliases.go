package agents

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// aliasLine is a line that `alias` prints. Bash and fish begin it with "alias", and fish puts a space for the "=".
var aliasLine = regexp.MustCompile(`^(?:alias )?([\w.+-]+)[= ](.+)$`)

// parseAliases gives the text that each alias stands for.
func parseAliases(listing string) map[string]string {
	aliases := map[string]string{}
	for line := range strings.SplitSeq(listing, "\n") {
		if parts := aliasLine.FindStringSubmatch(line); parts != nil {
			if words := shellWords(parts[2], func(string) string { return "" }); len(words) == 1 {
				aliases[parts[1]] = words[0]
			}
		}
	}
	return aliases
}

var (
	shellPiece = regexp.MustCompile(`^(?:'[^']*'|"[^"\\]*"|\\.|[ \t]+|[^'"\\ \t;&|<>()]+)`)
	assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	homeMark   = regexp.MustCompile(`^(\w+=)?~(/|$)`)
)

// shellWords splits a simple command as a shell does, with its quotes, variables and "~".
// It is nil for anything more, such as a pipe or a substitution.
func shellWords(text string, variable func(string) string) (words []string) {
	for between := true; text != ""; {
		piece := shellPiece.FindString(text)
		if piece == "" {
			return nil
		}
		text = text[len(piece):]
		switch first := piece[0]; {
		case first == ' ' || first == '\t':
			between = true
			continue
		case first == '\'':
			piece = piece[1 : len(piece)-1]
		case first == '\\':
			piece = piece[1:]
		case strings.Contains(piece, "`") || strings.Contains(piece, "$("):
			return nil
		case first == '"':
			piece = os.Expand(piece[1:len(piece)-1], variable)
		case between:
			piece = os.Expand(homeMark.ReplaceAllString(piece, "${1}$${HOME}${2}"), variable)
		default:
			piece = os.Expand(piece, variable)
		}
		if between {
			words, between = append(words, ""), false
		}
		words[len(words)-1] += piece
	}
	return words
}

// takeAlias follows the user's alias for the CLI's program: it sets the alias's variables and keeps the words
// that start the CLI. The flags after those are left out, since they may skip permissions or clash with Quay's.
func (l *Launch) takeAlias() {
	words, variables := shellWords(l.Host.Aliases[l.CLI.Program], l.Env.Get), map[string]string{}
	for ; len(words) > 0; words = words[1:] {
		if assignment.MatchString(words[0]) {
			name, value, _ := strings.Cut(words[0], "=")
			variables[name] = value
		} else if !slices.Contains([]string{"command", "env", "exec", "noglob", "nocorrect"}, words[0]) {
			break
		}
	}
	end := slices.IndexFunc(words, l.CLI.isNamedBy) + 1
	if end == 0 && len(words) > 0 && path.IsAbs(words[0]) && (len(words) == 1 || LooksLikeFlag(words[1])) {
		end = 1
	}
	// Any other alias is for something else of that name, as pi='pip install' is.
	if end > 0 && !LooksLikeFlag(words[0]) && !logsIn(words[:end]) {
		l.alias = words[:end]
		l.Env.setAll(variables)
	}
}

// isNamedBy reports whether a word is the CLI's program or its package, as "@anthropic-ai/claude-code" is.
func (c CLI) isNamedBy(word string) bool {
	name := path.Base(word)
	if strings.HasPrefix(word, "@") {
		name, _, _ = strings.Cut(name, "@")
	}
	return slices.ContainsFunc([]string{c.Program, c.likeProgram}, func(program string) bool {
		return program != "" && (name == program || strings.HasPrefix(name, program+"-"))
	})
}

// aliased is the program of the user's alias, unless that is gone. It is never one from the project's folder.
func (l *Launch) aliased() (Executable, bool) {
	if len(l.alias) == 0 || strings.Contains(l.alias[0], "/") && !path.IsAbs(l.alias[0]) {
		return Executable{}, false
	}
	program, ok := l.named(l.alias[0])
	program.Args = l.alias[1:]
	return program, ok
}
