package settings

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"quay/agents"
)

const maxEnvBlock = 256 << 10

// ParseEnv reads the text of a .env file: NAME=value lines, with comments,
// "export" and quoted values that may span lines. Nothing is expanded. Inside
// double quotes, \n, \r, \" and \\ are escapes and other backslashes are text.
//
// An error names the line and never quotes it, since it may hold a secret.
func ParseEnv(block string) (map[string]string, error) {
	if len(block) > maxEnvBlock {
		return nil, fmt.Errorf("this text is larger than the %d KiB that a .env block may be", maxEnvBlock>>10)
	}
	rest := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(block, "\uFEFF"))
	variables := map[string]string{}
	for line := 1; rest != ""; {
		after, err := readAssignment(rest, line, variables)
		if err != nil {
			return nil, err
		}
		line, rest = line+strings.Count(rest[:len(rest)-len(after)], "\n"), after
	}
	return variables, nil
}

var (
	// assignmentStart runs up to the value.
	assignmentStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ \t]*(?:export[ \t]+)?([\pL\pN_.]+)[ \t]*[=:]`) })
	envEscapes      = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`, `\\`, `\`)
)

// readAssignment adds the assignment that text starts with, if that is not a blank line or a comment, and
// returns the text after it.
func readAssignment(text string, line int, variables map[string]string) (after string, _ error) {
	first, after, _ := strings.Cut(text, "\n")
	if isBlankOrComment(first) {
		return after, nil
	}
	malformed := func() (string, error) { return "", fmt.Errorf("line %d is not of the form NAME=value", line) }
	start := assignmentStart().FindStringSubmatch(first)
	if start == nil {
		return malformed()
	}
	name, value := start[1], strings.TrimSpace(withoutComment(first[len(start[0]):]))
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		quoted := text[strings.IndexByte(text, value[0]):]
		end := closingQuote(quoted)
		if end < 0 {
			return "", fmt.Errorf("the quote that opens on line %d is never closed", line)
		}
		if value = quoted[1:end]; quoted[0] == '"' {
			value = envEscapes.Replace(value)
		}
		var tail string
		if tail, after, _ = strings.Cut(quoted[end+1:], "\n"); !isBlankOrComment(tail) {
			return malformed()
		}
	}
	if agents.CheckVariables(map[string]string{name: value}) != nil {
		return malformed()
	}
	variables[name] = value
	return after, nil
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// withoutComment cuts an unquoted value at the first # that follows a space or a tab.
func withoutComment(value string) string {
	value, _, _ = strings.Cut(value, " #")
	value, _, _ = strings.Cut(value, "\t#")
	return value
}

// closingQuote is the index of the quote that ends the one that text starts with, or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i
		}
		if text[i] == '\\' && text[0] == '"' {
			i++
		}
	}
	return -1
}
