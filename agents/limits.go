package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	// maxUnixString is Linux's MAX_ARG_STRLEN less the closing NUL. macOS
	// allows more, but one limit keeps a brief portable.
	maxUnixString = 128<<10 - 1
	// maxWindowsLine is CreateProcess's limit in UTF-16 units, less the NUL.
	maxWindowsLine = 32766
)

// checkLimits refuses what the system would, with a better sentence.
func checkLimits(c Command, os string) error {
	const advice = "put the long text in a file and name the file instead"
	if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		return errors.New("a command line cannot hold a NUL character; remove it from the prompt, flags or command")
	}
	if os == "windows" {
		length := 0
		for _, arg := range c.Args {
			// Quoting adds a space, two quotes and an escape for each inner quote.
			length += len(utf16.Encode([]rune(arg))) + 3 + strings.Count(arg, `"`)
		}
		if length > maxWindowsLine {
			return fmt.Errorf("the command line is %d characters long and Windows allows %d; %s", length, maxWindowsLine, advice)
		}
		return nil
	}
	for _, text := range slices.Concat(c.Args, c.Env) {
		if len(text) > maxUnixString {
			return fmt.Errorf("a prompt, command or variable is %d bytes long and the limit is %d; %s", len(text), maxUnixString, advice)
		}
	}
	return nil
}
