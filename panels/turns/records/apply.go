package records

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/snappy"
)

// Apply takes the plan's steps, and returns the number of the record that PlanRevert can take them back from.
// That record, with all that is replaced, is on the disk before the first file is touched. The checkout
// must have been recorded just before the plan was made. With an error and a number, some steps were taken.
func (p *Plan) Apply() (record int, err error) {
	c := p.checkout
	summary, err := c.Summary()
	if err != nil {
		return 0, err
	}
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	d, err := openDisk(c.dir)
	if err != nil {
		return 0, err
	}
	defer d.top.Close()

	made, packed := Record{At: time.Now(), ByQuay: true}, map[Hash][]byte{}
	var entries []*entry
	for _, step := range p.Steps {
		if step.Conflict != "" {
			return 0, fmt.Errorf("nothing was changed: %s %s", step.Path, step.Conflict)
		}
		if err := d.checkUnchanged(step); err != nil {
			return 0, fmt.Errorf("nothing was changed: %w", err)
		}
		made.Changes, entries = append(made.Changes, step.Change), append(entries, &entry{path: step.Path, now: known{Version: step.After}, listed: true})
	}
	if len(made.Changes) == 0 {
		return 0, nil
	}
	for hash, data := range p.contents {
		packed[hash] = snappy.Encode(nil, data)
	}
	if record, err = c.commit(summary, made, entries, packed); err != nil {
		return 0, err
	}
	return record, errors.Join(p.remove(root, d), p.create(root, d))
}

// checkUnchanged catches an agent that has written to a file since the plan was made.
func (d disk) checkUnchanged(step Step) error {
	if step.Before.Kind == Folder {
		return nil // Removing one takes no file with it.
	}
	if now := d.stat(step.Path); now.stamp != step.stamp && (now.kind != Folder || step.Before.Kind != Absent) {
		return fmt.Errorf("%s has just been changed, and was left as it is", step.Path)
	}
	return nil
}

// remove clears away, from the inside out, what is not simply replaced.
func (p *Plan) remove(root *os.Root, d disk) (failed error) {
	for _, step := range slices.Backward(p.Steps) {
		switch {
		case step.Before.Kind == Folder && step.After.Kind == Absent:
			_ = root.Remove(step.Path) // It stays if it holds anything else.
		case step.Before.Kind == Folder && step.After.Kind != Folder:
			failed = errors.Join(failed, removeEmptyFolders(root, step.Path))
		case step.Before.Kind.hasContents() && !step.After.Kind.hasContents():
			err := d.checkUnchanged(step)
			if err == nil {
				err = root.Remove(step.Path)
			}
			failed = errors.Join(failed, err)
		}
	}
	return failed
}

// removeEmptyFolders fails at a file, where os.RemoveAll would take it along.
func removeEmptyFolders(root *os.Root, name string) error {
	inside, _ := os.ReadDir(filepath.Join(root.Name(), name)) // Remove says what is wrong.
	for _, e := range inside {
		if e.IsDir() {
			if err := removeEmptyFolders(root, path.Join(name, e.Name())); err != nil {
				return err
			}
		}
	}
	return root.Remove(name)
}

// create writes from the outside in. Folders get their modes last, since one may forbid writing.
func (p *Plan) create(root *os.Root, d disk) (failed error) {
	for _, step := range p.Steps {
		if step.After.Kind == Folder {
			failed = errors.Join(failed, root.MkdirAll(path.Dir(step.Path), 0o777), root.MkdirAll(step.Path, 0o700))
		} else if step.After.Kind.hasContents() {
			failed = errors.Join(failed, p.write(root, d, step))
		}
	}
	for _, step := range slices.Backward(p.Steps) {
		if step.After.Kind == Folder && d.stat(step.Path).kind == Folder {
			failed = errors.Join(failed, root.Chmod(step.Path, step.After.Mode))
		}
	}
	return failed
}

// write replaces a path in one step, so that no program sees half a file.
func (p *Plan) write(root *os.Root, d disk, step Step) error {
	content, err := p.Content(step.Path, step.After)
	if err = cmp.Or(err, root.MkdirAll(path.Dir(step.Path), 0o777)); err != nil {
		return err
	}
	fresh := path.Join(path.Dir(step.Path), ".quay-"+rand.Text())
	if step.After.Kind == Link {
		err = root.Symlink(string(content.Data), fresh)
	} else if err = root.WriteFile(fresh, content.Data, 0o600); err == nil {
		err = root.Chmod(fresh, step.After.Mode)
	}
	if err == nil {
		err = d.checkUnchanged(step)
	}
	if err == nil {
		err = root.Rename(fresh, step.Path)
	}
	if err != nil {
		_ = root.Remove(fresh) // It may never have been made.
	}
	return err
}
