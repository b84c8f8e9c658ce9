package files

import (
	"fmt"
	"os"
	"runtime"
	"strconv"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
)

// Edit implements api.Files.
func (f *Files) Edit(at api.Position, dir string) error {
	if _, err := os.Stat(at.Path); err != nil {
		return fmt.Errorf("There is no file %s to open.", at.Path)
	}
	spec := api.Spec{Kind: agents.CustomCommand, Dir: dir, Name: "edit", Focus: true}
	if runtime.GOOS == "windows" {
		spec.Argv = []string{"notepad.exe", at.Path}
	} else {
		spec.Command = script
		spec.Variables = map[string]string{"EDIT_FILE": at.Path, "EDIT_LINE": strconv.Itoa(max(1, at.Line)), "EDIT_COLUMN": strconv.Itoa(max(1, at.Column))}
	}
	id, err := f.panels.New(spec)
	if err == nil {
		go f.closeWhenFinished(id)
	}
	return err
}

// closeWhenFinished leaves a panel whose editor failed, since its screen says why.
func (f *Files) closeWhenFinished(id string) {
	changes, cancel := f.state.Subscribe()
	defer cancel()
	for {
		p := f.state.Snapshot().Panel(id)
		if p == nil {
			return
		}
		if p.Status == status.Exited {
			if p.Reason == "exited" {
				_ = f.panels.Close(id) // It fails only if the user has just closed it.
			}
			return
		}
		select {
		case <-changes:
		case <-f.quit:
			return
		}
	}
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
