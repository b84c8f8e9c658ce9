// Package editor says how to open a file in the user's editor.
package editor

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
)

// Launch is a program to run in a panel: Argv, or else the shell's Command with Variables.
type Launch struct {
	Argv      []string
	Command   string
	Variables map[string]string
}

// Open returns the launch that edits the file at an absolute path. A line or column of 0 is the first.
func Open(path string, line, column int) (Launch, error) {
	if _, err := os.Stat(path); err != nil {
		return Launch{}, fmt.Errorf("There is no file %s to open.", path)
	}
	if runtime.GOOS == "windows" {
		return Launch{Argv: []string{"notepad.exe", path}}, nil
	}
	place := map[string]string{"EDIT_FILE": path, "EDIT_LINE": strconv.Itoa(max(1, line)), "EDIT_COLUMN": strconv.Itoa(max(1, column))}
	return Launch{Command: script, Variables: place}, nil
}

// script starts the user's editor at a line, and at a column if its way to take one is known; plain vi has
// none. The file's name comes in a variable, so that it stays text.
const script = `e=${VISUAL:-${EDITOR:-vi}}
program=${e%% *}
case ${program##*/} in
code*|cursor*|windsurf*) exec $e -g "$EDIT_FILE:$EDIT_LINE:$EDIT_COLUMN" ;;
subl*|zed*|hx*) exec $e "$EDIT_FILE:$EDIT_LINE:$EDIT_COLUMN" ;;
vim|nvim|gvim|mvim) exec $e "+call cursor($EDIT_LINE,$EDIT_COLUMN)" "$EDIT_FILE" ;;
nano) exec $e "+$EDIT_LINE,$EDIT_COLUMN" "$EDIT_FILE" ;;
emacs*) exec $e "+$EDIT_LINE:$EDIT_COLUMN" "$EDIT_FILE" ;;
*) exec $e "+$EDIT_LINE" "$EDIT_FILE" ;;
esac`
