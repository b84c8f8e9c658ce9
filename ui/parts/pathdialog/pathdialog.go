// Package pathdialog asks for a folder or a file.
package pathdialog

import (
	"path/filepath"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Dialog asks for a folder or a file, and completes its path as a shell would.
type Dialog struct {
	w     shell.Host
	modal kit.Modal
	path  kit.Field
	list  kit.List
	up    kit.Button
	moved bool // the arrows have moved the selection since the path last changed
	// Base is what a relative path starts from.
	Base string
	// Files offers files as well as folders.
	Files bool
	// Open is given the absolute path, off the frame loop.
	Open func(path string) error
	// entries are the names inside listed, a folder's ending in a separator. The latest listing asked for is that of wanted.
	entries        []string
	listed, wanted string
	unreadable     error // why listed has no entries
}

func Open(w shell.Host, d *Dialog, title, verb, tip string) {
	d.w, d.path.Mono = w, true
	d.modal = kit.Modal{Title: title, Confirm: verb, Width: 560, Focus: d.path.Tag()}
	d.modal.Footer = w.Kit().Label("Tab completes the path" + tip).Small().Muted().Layout
	// Selected, so that a whole path can be typed or pasted over it; a bare name still starts from base.
	d.path.SetSelected(asFolder(d.Base))
	w.OpenDialog(d)
}

func asFolder(dir string) string {
	return strings.TrimSuffix(paths.Short(dir), paths.Separator) + paths.Separator
}

func (d *Dialog) setPath(path string) {
	d.path.SetText(path)
	d.path.SetCaret(d.path.Len(), d.path.Len())
}

func (d *Dialog) nothingListed() string {
	switch _, start := filepath.Split(d.path.Text()); {
	case d.unreadable != nil:
		return kit.Sentence(d.unreadable)
	case start != "":
		return "Nothing here starts with “" + start + "”."
	case d.Files:
		return "This folder is empty."
	}
	return "No folders inside this one."
}

// completions are the entries whose names start with what is typed after the last separator.
func (d *Dialog) completions() (parent string, names []string) {
	parent, start := filepath.Split(d.path.Text())
	dir := paths.Resolve(parent, d.Base)
	if dir != d.wanted {
		d.wanted = dir
		var entries []string
		d.w.DoThen(func() (err error) { entries, err = d.w.User().Files.List(dir, d.Files); return err }, func(err error) {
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

func (d *Dialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if kit.LastPress(gtx, key.Filter{Name: key.NameUpArrow, Required: key.ModAlt}).Name != "" || d.up.Clicked(gtx) {
		d.setPath(asFolder(paths.Resolve("..", d.wanted)))
	}
	parent, names := d.completions()
	d.moved = d.list.Navigate(gtx, d.path.Tag(), len(names)) || d.moved
	tabbed := kit.LastPress(gtx, key.Filter{Focus: d.path.Tag(), Name: key.NameTab}).Name != ""
	submitted := d.path.Submitted(gtx)
	// Enter opens what is typed, unless the arrows have chosen something else or it is only the start of a
	// folder's name. A file is never guessed at: it may be about to leave the machine.
	_, start := filepath.Split(d.path.Text())
	unfinished := !d.Files && strings.Trim(start, ".") != "" && !slices.Contains(names, start+paths.Separator)
	if (d.list.Clicked(gtx) || tabbed || submitted && (d.moved || unfinished)) && d.list.Selected < len(names) {
		d.setPath(parent + names[d.list.Selected])
		// On the way to a file, Enter on a folder only goes into it.
		submitted = submitted && !(d.Files && strings.HasSuffix(d.path.Text(), paths.Separator))
	}
	if d.path.Changed(gtx) {
		d.list.Select(0)
		d.moved, d.modal.Err = false, nil
		_, names = d.completions()
	}
	folders := k.List(&d.list, len(names), func(i int) layout.Widget {
		name, icon := names[i], icons.EditorInsertDriveFile
		if folder, ok := strings.CutSuffix(name, paths.Separator); ok {
			name, icon = folder, icons.FileFolderOpen
		}
		return k.EntryRow(kit.Entry{Title: name, Mark: k.Icon(icon, k.Muted)})
	})
	field := kit.Row(6, kit.Grow(k.Field(&d.path, "A path")), kit.Fit(k.IconButton(&d.up, icons.NavigationArrowUpward, "The folder above", "Alt+Up")))
	if parent, _ := filepath.Split(d.path.Text()); len(names) == 0 && d.listed == paths.Resolve(parent, d.Base) {
		folders = kit.Pad(10, 6, k.Label(d.nothingListed()).Muted().Layout)
	}
	body := kit.Column(8, field, kit.MaxHeight(240, folders))
	if w.Form(gtx, d, &d.modal, body) || submitted {
		if d.moved && d.list.Selected < len(names) { // The button, like Enter, takes what the arrows chose.
			d.setPath(parent + names[d.list.Selected])
		}
		path := paths.Resolve(strings.TrimSpace(d.path.Text()), d.Base)
		w.Submit(d, &d.modal, func() error { return d.Open(path) })
	}
}
