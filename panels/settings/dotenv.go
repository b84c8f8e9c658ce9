package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/joho/godotenv"

	"quay/agents"
)

const maxEnvBlock = 256 << 10

// The parser expands $NAME and drops backslashes, which would corrupt passwords
// and Windows paths. These noncharacters stand in for them while it runs.
const (
	maskedDollar    = "\uFDD0"
	maskedBackslash = "\uFDD1"
	maskedQuote     = "\uFDD2"
)

// ParseEnv reads the text of a .env file: NAME=value lines, with comments,
// "export" and quoted values that may span lines. Nothing is expanded. Inside
// double quotes, \n, \r, \" and \\ are escapes and other backslashes are text.
//
// An error names the line and never quotes it, since it may hold a secret.
func ParseEnv(block string) (map[string]string, error) {
	if len(block) > maxEnvBlock {
		return nil, fmt.Errorf("this text is larger than the %d KiB that a .env block may be", maxEnvBlock>>10)
	}
	if strings.ContainsAny(block, maskedDollar+maskedBackslash+maskedQuote) {
		return nil, errors.New("this is not the text of a .env file: it holds a Unicode noncharacter")
	}
	mask := strings.NewReplacer("$", maskedDollar, `\n`, `\n`, `\r`, `\r`,
		`\"`, `\`+maskedQuote, `\\`, `\`+maskedBackslash, `\`, maskedBackslash)
	unmask := strings.NewReplacer(maskedDollar, "$", maskedBackslash, `\`, maskedQuote, `"`)
	block = mask.Replace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(block, "\uFEFF")))

	variables := map[string]string{}
	// The parser gets one assignment at a time, so that its line is known.
	start, end, line := 0, 0, 1
	var unclosed byte // the quote that the assignment so far leaves open
	for text := range strings.Lines(block) {
		end += len(text)
		if unclosed != 0 && strings.IndexByte(text, unclosed) < 0 {
			continue
		}
		assignment := block[start:end]
		parsed, err := godotenv.Unmarshal(assignment)
		if unclosed == 0 && err != nil && strings.HasPrefix(err.Error(), "unterminated") {
			unclosed = assignment[strings.IndexAny(assignment, `"'`)]
			continue
		}
		if err != nil || len(parsed) > 1 || agents.CheckVariables(parsed) != nil {
			return nil, fmt.Errorf("line %d is not of the form NAME=value", line)
		}
		for name, value := range parsed {
			variables[name] = unmask.Replace(value)
		}
		start, line, unclosed = end, line+strings.Count(assignment, "\n"), 0
	}
	if unclosed != 0 {
		return nil, fmt.Errorf("the quote that opens on line %d is never closed", line)
	}
	return variables, nil
}
