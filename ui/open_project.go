package ui

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
)

// folderDialog asks for a project's folder, and completes its path as a shell would.
type folderDialog struct {
	w     *Window
	modal kit.Modal
	path  kit.Field
	list  kit.List
	moved bool // the arrows have moved the selection since the path last changed
	// base is what a relative path starts from.
	base string
	// folders are the names inside listed. The latest listing asked for is that of wanted.
	folders        []string
	listed, wanted string
}

func (w *Window) openFolderDialog() {
	d := &folderDialog{w: w, base: resolvePath("~/", "")}
	d.modal = kit.Modal{Title: "Open a project", Confirm: "Open", Width: 560, Focus: d.path.Tag()}
	d.modal.Footer = w.kit.Label("Tab completes the path").Small().Muted().Layout
	d.path.Mono = true
	if w.hasProject() {
		d.base = filepath.Dir(w.project.ID)
	}
	// Selected, so that a whole path can be typed or pasted over it; a bare name still starts from base.
	d.path.SetSelected(strings.TrimSuffix(shortPath(d.base), string(filepath.Separator)) + string(filepath.Separator))
	w.openDialog(d)
}

// completions are the folders whose names start with what is typed after the last separator.
func (d *folderDialog) completions() (parent string, names []string) {
	parent, start := filepath.Split(d.path.Text())
	dir := resolvePath(parent, d.base)
	if dir != d.wanted {
		d.wanted = dir
		var folders []string
		d.w.doThen(func() error { folders = subfolders(dir); return nil }, func(error) {
			if d.wanted == dir {
				d.folders, d.listed = folders, dir
			}
		})
	}
	for _, name := range d.folders {
		hidden := strings.HasPrefix(name, ".") && start == ""
		if dir == d.listed && !hidden && strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) {
			names = append(names, name)
		}
	}
	return parent, names
}

func subfolders(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read has nothing to offer.
	for _, entry := range entries {
		isFolder := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(dir, entry.Name()))
			isFolder = err == nil && target.IsDir()
		}
		if isFolder {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (d *folderDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	parent, names := d.completions()
	d.moved = d.list.Navigate(gtx, d.path.Tag(), len(names)) || d.moved
	tabbed := kit.LastPress(gtx, key.Filter{Focus: d.path.Tag(), Name: key.NameTab}).Name != ""
	submitted := d.path.Submitted(gtx)
	// Enter opens what is typed, unless the arrows have chosen something else.
	if (d.list.Clicked(gtx) || tabbed || submitted && d.moved) && d.list.Selected < len(names) {
		d.path.SetText(parent + names[d.list.Selected] + string(filepath.Separator))
		d.path.SetCaret(d.path.Len(), d.path.Len())
	}
	if d.path.Changed(gtx) {
		d.list.Select(0)
		d.moved, d.modal.Err = false, nil
		_, names = d.completions()
	}
	folders := k.List(&d.list, len(names), func(i int) layout.Widget {
		return k.EntryRow(kit.Entry{Title: names[i], Mark: k.Icon(icons.FileFolderOpen, k.Muted)})
	})
	body := kit.Column(8, k.Field(&d.path, "The project's folder"), kit.MaxHeight(240, folders))
	if w.form(gtx, d, &d.modal, body) || submitted {
		dir := resolvePath(strings.TrimSpace(d.path.Text()), d.base)
		w.submit(d, &d.modal, func() error {
			_, err := w.workspace.OpenProject(dir)
			return err
		})
	}
}
