package ui

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"github.com/pkg/browser"

	"quay/agents"
	"quay/agents/status"
	"quay/panels"
	"quay/term"
	"quay/ui/kit"
)

// openLink follows a Ctrl+click in p's terminal. The program chose the link, so only a web or mail address
// goes to the system's opener, which would run a script or start any scheme's handler; a file goes to an editor.
func (w *Window) openLink(p *panels.Panel, link term.Link) {
	if link.URL != "" {
		address, err := url.Parse(link.URL)
		switch {
		case err == nil && address.Scheme == "file":
			link.Path = address.Path
		case err == nil && (address.Scheme == "http" || address.Scheme == "https" || address.Scheme == "mailto"):
			w.openURL(address.String())
			return
		default:
			w.kit.Warn("Quay opens only http, https, mailto and file links. Select this one to copy it.")
			return
		}
	}
	dir := cmp.Or(p.Terminal.Directory(), p.Dir)
	w.doThenType("Starting your editor", func() error { return w.editFile(resolvePath(link.Path, dir), link.Line, link.Column, p.Dir) }, w.report)
}

func (w *Window) openURL(address string) {
	for _, f := range w.features {
		if f.openURL != nil && f.openURL(address) {
			return
		}
	}
	w.do("Opening the link", func() error {
		if err := browser.OpenURL(address); err != nil {
			return fmt.Errorf("Your browser could not be asked to open the link (%w). Select the link to copy it.", err)
		}
		return nil
	})
}

// addressDialog shows an address that some work ended with.
type addressDialog struct {
	w       *Window
	modal   kit.Modal
	address string
	copy    kit.Button
}

func (w *Window) openAddress(title, address string) {
	d := &addressDialog{w: w, address: address}
	d.modal = kit.Modal{Title: title, Cancel: "Close", Width: 620, Footer: w.kit.Button(&d.copy, "Copy")}
	if strings.HasPrefix(address, "https://") { // A program printed it; see openLink.
		d.modal.Confirm = "Open in your browser"
	}
	w.openDialog(d)
}

func (d *addressDialog) layout(gtx layout.Context) {
	w := d.w
	if d.copy.Clicked(gtx) {
		copyText(gtx, d.address)
		w.kit.Toast("Copied.")
	}
	if w.form(gtx, d, &d.modal, w.kit.Code(d.address)) {
		if w.closeDialog(d); d.modal.Confirm != "" {
			w.openURL(d.address)
		}
	}
}

// resolvePath makes a path that a program printed in dir absolute.
func resolvePath(path, dir string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir() // Without one, the file is not found.
		return filepath.Join(home, rest)
	}
	// A file link has a slash before the drive: file:///C:/src.
	if rest := strings.TrimPrefix(path, "/"); len(filepath.VolumeName(rest)) == len("C:") {
		path = rest
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// editScript starts the user's editor at a line, and at a column if its way to take one is known; plain vi has
// none. The file's name comes in a variable, so that it stays text.
const editScript = `e=${VISUAL:-${EDITOR:-vi}}
program=${e%% *}
case ${program##*/} in
code*|cursor*|windsurf*) exec $e -g "$EDIT_FILE:$EDIT_LINE:$EDIT_COLUMN" ;;
subl*|zed*|hx*) exec $e "$EDIT_FILE:$EDIT_LINE:$EDIT_COLUMN" ;;
vim|nvim|gvim|mvim) exec $e "+call cursor($EDIT_LINE,$EDIT_COLUMN)" "$EDIT_FILE" ;;
nano) exec $e "+$EDIT_LINE,$EDIT_COLUMN" "$EDIT_FILE" ;;
emacs*) exec $e "+$EDIT_LINE:$EDIT_COLUMN" "$EDIT_FILE" ;;
*) exec $e "+$EDIT_LINE" "$EDIT_FILE" ;;
esac`

// editFile opens an absolute path in the user's editor, in a panel that starts in dir. It blocks.
func (w *Window) editFile(path string, line, column int, dir string) error {
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("There is no file %s to open.", path)
	}
	spec := panels.Spec{Kind: agents.CustomCommand, Dir: dir, Name: "edit", Focus: true}
	if runtime.GOOS == "windows" {
		spec.Argv = []string{"notepad.exe", path}
	} else {
		spec.Command = editScript
		spec.Variables = map[string]string{"EDIT_FILE": path, "EDIT_LINE": strconv.Itoa(max(1, line)), "EDIT_COLUMN": strconv.Itoa(max(1, column))}
	}
	id, err := w.workspace.NewPanel(spec)
	w.post(func() { w.editors = append(w.editors, id) })
	return err
}

// closeFinishedEditors leaves a panel whose editor failed, since its screen says why.
func (w *Window) closeFinishedEditors() {
	w.editors = slices.DeleteFunc(w.editors, func(id string) bool {
		p := w.workspace.Snapshot().Panel(id)
		if p != nil && p.Status == status.Exited && p.Reason == "exited" {
			w.kit.Report(w.workspace.Close(id))
		}
		return p == nil || p.Status == status.Exited
	})
}
