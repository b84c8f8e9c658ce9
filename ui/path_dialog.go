package ui

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
)

const separator = string(filepath.Separator)

// pathDialog asks for a folder or a file, and completes its path as a shell would.
type pathDialog struct {
	w     *Window
	modal kit.Modal
	path  kit.Field
	list  kit.List
	up    kit.Button
	moved bool // the arrows have moved the selection since the path last changed
	// base is what a relative path starts from.
	base string
	// files offers files as well as folders.
	files bool
	// open is given the absolute path, off the frame loop.
	open func(path string) error
	// entries are the names inside listed, a folder's ending in a separator. The latest listing asked for is that of wanted.
	entries        []string
	listed, wanted string
	unreadable     error // why listed has no entries
}

func (w *Window) openFolderDialog() {
	d := &pathDialog{base: resolvePath("~/", ""), open: func(dir string) error {
		_, err := w.workspace.OpenProject(dir)
		return err
	}}
	if w.hasProject() {
		d.base = filepath.Dir(w.project.ID)
	}
	w.openPathDialog(d, "Open a project", "Open", "")
}

func (w *Window) openPathDialog(d *pathDialog, title, verb, tip string) {
	d.w, d.path.Mono = w, true
	d.modal = kit.Modal{Title: title, Confirm: verb, Width: 560, Focus: d.path.Tag()}
	d.modal.Footer = w.kit.Label("Tab completes the path" + tip).Small().Muted().Layout
	// Selected, so that a whole path can be typed or pasted over it; a bare name still starts from base.
	d.path.SetSelected(asFolder(d.base))
	w.openDialog(d)
}

func asFolder(dir string) string { return strings.TrimSuffix(shortPath(dir), separator) + separator }

func (d *pathDialog) setPath(path string) {
	d.path.SetText(path)
	d.path.SetCaret(d.path.Len(), d.path.Len())
}

func (d *pathDialog) nothingListed() string {
	switch _, start := filepath.Split(d.path.Text()); {
	case d.unreadable != nil:
		return kit.Sentence(d.unreadable)
	case start != "":
		return "Nothing here starts with “" + start + "”."
	case d.files:
		return "This folder is empty."
	}
	return "No folders inside this one."
}

// completions are the entries whose names start with what is typed after the last separator.
func (d *pathDialog) completions() (parent string, names []string) {
	parent, start := filepath.Split(d.path.Text())
	dir := resolvePath(parent, d.base)
	if dir != d.wanted {
		d.wanted = dir
		var entries []string
		d.w.doThen(func() (err error) { entries, err = listFolder(dir, d.files); return err }, func(err error) {
			if d.wanted == dir {
				d.entries, d.listed, d.unreadable = entries, dir, err
			}
		})
	}
	for _, name := range d.entries {
		hidden := strings.HasPrefix(name, ".") && start == ""
		if dir == d.listed && !hidden && strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) {
			names = append(names, name)
		}
	}
	return parent, names
}

func listFolder(dir string, files bool) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("this folder cannot be listed: %w", errors.Unwrap(err))
	}
	for _, entry := range entries {
		isFolder := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(dir, entry.Name()))
			isFolder = err == nil && target.IsDir()
		}
		if isFolder {
			names = append(names, entry.Name()+separator)
		} else if files {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

func (d *pathDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	if kit.LastPress(gtx, key.Filter{Name: key.NameUpArrow, Required: key.ModAlt}).Name != "" || d.up.Clicked(gtx) {
		d.setPath(asFolder(filepath.Join(d.wanted, "..")))
	}
	parent, names := d.completions()
	d.moved = d.list.Navigate(gtx, d.path.Tag(), len(names)) || d.moved
	tabbed := kit.LastPress(gtx, key.Filter{Focus: d.path.Tag(), Name: key.NameTab}).Name != ""
	submitted := d.path.Submitted(gtx)
	// Enter opens what is typed, unless the arrows have chosen something else or it is only the start of a
	// folder's name. A file is never guessed at: it may be about to leave the machine.
	_, start := filepath.Split(d.path.Text())
	unfinished := !d.files && strings.Trim(start, ".") != "" && !slices.Contains(names, start+separator)
	if (d.list.Clicked(gtx) || tabbed || submitted && (d.moved || unfinished)) && d.list.Selected < len(names) {
		d.setPath(parent + names[d.list.Selected])
		// On the way to a file, Enter on a folder only goes into it.
		submitted = submitted && !(d.files && strings.HasSuffix(d.path.Text(), separator))
	}
	if d.path.Changed(gtx) {
		d.list.Select(0)
		d.moved, d.modal.Err = false, nil
		_, names = d.completions()
	}
	folders := k.List(&d.list, len(names), func(i int) layout.Widget {
		name, icon := names[i], icons.EditorInsertDriveFile
		if folder, ok := strings.CutSuffix(name, separator); ok {
			name, icon = folder, icons.FileFolderOpen
		}
		return k.EntryRow(kit.Entry{Title: name, Mark: k.Icon(icon, k.Muted)})
	})
	field := kit.Row(6, kit.Grow(k.Field(&d.path, "A path")), kit.Fit(k.IconButton(&d.up, icons.NavigationArrowUpward, "The folder above", "Alt+Up")))
	if parent, _ := filepath.Split(d.path.Text()); len(names) == 0 && d.listed == resolvePath(parent, d.base) {
		folders = kit.Pad(10, 6, k.Label(d.nothingListed()).Muted().Layout)
	}
	body := kit.Column(8, field, kit.MaxHeight(240, folders))
	if w.form(gtx, d, &d.modal, body) || submitted {
		if d.moved && d.list.Selected < len(names) { // The button, like Enter, takes what the arrows chose.
			d.setPath(parent + names[d.list.Selected])
		}
		path := resolvePath(strings.TrimSpace(d.path.Text()), d.base)
		w.submit(d, &d.modal, func() error { return d.open(path) })
	}
}
