package records

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/panels/git"
)

// Sum adds records up to one change for each path that ends other than it began, in order of path.
func Sum(records []Record) []Change {
	sums := map[string]Change{}
	for _, r := range records {
		for _, c := range r.Changes {
			if earlier, found := sums[c.Path]; found {
				c.Before, c.Late = earlier.Before, c.Late || earlier.Late
			}
			sums[c.Path] = c
		}
	}
	changes := slices.SortedFunc(maps.Values(sums), func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Before == c.After })
}

// A Step is a change that Quay means to make. Before is what is on the disk.
type Step struct {
	Change
	// Merged is set if the file has been edited since, and keeps those edits.
	Merged bool
	// Conflict says why the step cannot be taken. It follows the path in a sentence.
	Conflict string
	// Written is when the file that is on the disk was last written to.
	Written time.Time
	stamp   uint64
}

// A Plan is steps in order of path, with the contents that they need and the store lacks.
type Plan struct {
	Steps    []Step
	checkout *Checkout
	contents map[Hash][]byte
}

// Content returns a version of one of the plan's paths.
func (p *Plan) Content(name string, v Version) (git.Content, error) {
	if data, found := p.contents[v.Hash]; found && v.Kind.hasContents() {
		return contentOf(name, v, data), nil
	}
	return p.checkout.Content(name, v)
}

// Content returns a recorded version of a path. Anything but a file or a link is absent.
func (c *Checkout) Content(name string, v Version) (git.Content, error) {
	data, err := c.Contents(v)
	return contentOf(name, v, data), err
}

func contentOf(name string, v Version, data []byte) git.Content {
	c := git.Content{Path: name, Absent: !v.Kind.hasContents(), Mode: v.Mode, Data: data}
	if v.Kind == Link {
		c.Mode = fs.ModeSymlink
	}
	return c
}

// look begins a step from what is at a path now.
func (p *Plan) look(d disk, name string) Step {
	var buffer bytes.Buffer
	s := d.stat(name)
	step := Step{Change: Change{Path: name, Before: d.read(name, s, &buffer)}, Written: time.Unix(0, s.written), stamp: s.stamp}
	if step.Before.Kind.hasContents() && !p.checkout.has(step.Before.Hash) {
		p.contents[step.Before.Hash] = buffer.Bytes()
	}
	return step
}

func (p *Plan) versionOf(c git.Content) Version {
	if c.Absent {
		return Version{}
	}
	v := Version{File, c.Mode, hashOf(c.Data)}
	if p.contents[v.Hash] = c.Data; c.Mode&fs.ModeSymlink != 0 {
		v.Kind, v.Mode = Link, 0
	}
	return v
}

// PlanRevert works out how to take changes back from the files as they are now. It writes nothing.
// Changes that were left out of their record, or have been taken back already, get no step.
func (c *Checkout) PlanRevert(ctx context.Context, changes []Change) (*Plan, error) {
	d, err := openDisk(c.dir)
	if err != nil {
		return nil, err
	}
	defer d.top.Close()
	p := &Plan{checkout: c, contents: map[Hash][]byte{}}
	for _, change := range changes {
		if change.WhyLeftOut() != "" {
			continue
		}
		step := p.look(d, change.Path)
		step.After = change.Before
		switch now := step.Before; {
		case now == change.After, now == step.After:
		case change.IsOfFolder():
			continue // Any file that needs the folder has its own conflict.
		case now.Kind == Folder && !change.After.Kind.hasContents(): // It is in the way only if it holds something.
		case now.Kind == File && change.Before.Kind == File && change.After.Kind == File:
			if err := p.merge(ctx, &step, change); err != nil {
				return nil, err
			}
		case now.Kind == Absent:
			step.Conflict = "has been deleted since"
		case change.After.Kind == Absent:
			step.Conflict = "has been made again since"
		default:
			step.Conflict = "has been changed since"
		}
		if step.Before != step.After {
			p.Steps = append(p.Steps, step)
		}
	}
	p.findObstacles(d)
	return p, ctx.Err()
}

// merge takes a change back from a file that has been edited since, and keeps those edits.
func (p *Plan) merge(ctx context.Context, step *Step, change Change) error {
	now := step.Before
	if step.Merged = true; now.Mode != change.After.Mode {
		step.After.Mode = now.Mode
	}
	if now.Hash == change.After.Hash || now.Hash == change.Before.Hash {
		return nil
	} else if change.Before.Hash == change.After.Hash {
		step.After.Hash = now.Hash
		return nil
	}
	var texts [3][]byte
	for i, v := range []Version{change.After, now, change.Before} {
		content, err := p.Content(step.Path, v)
		if err != nil {
			return err
		}
		texts[i] = content.Data
	}
	merged, clean, err := git.MergeText(ctx, texts[0], texts[1], texts[2])
	if clean {
		step.After = p.versionOf(git.Content{Mode: step.After.Mode, Data: merged})
	} else {
		step.Conflict = "has been edited since, in the same place"
	}
	return err
}

// PlanRewrite plans to give paths the contents that edit makes of their present ones.
func (c *Checkout) PlanRewrite(names []string, edit func(now git.Content) (git.Content, error)) (*Plan, error) {
	d, err := openDisk(c.dir)
	if err != nil {
		return nil, err
	}
	defer d.top.Close()
	p := &Plan{checkout: c, contents: map[Hash][]byte{}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if !filepath.IsLocal(name) || path.Clean(name) != name {
			return nil, fmt.Errorf("%q is not a path inside the checkout", name)
		}
		step := p.look(d, name)
		now, err := p.Content(name, step.Before)
		if err != nil {
			return nil, err
		}
		if why := step.Before.Kind.WhyLeftOut(); why != "" {
			step.Conflict = "could not be brought back afterwards (" + why + ")"
		} else if step.Before.Kind == Folder {
			step.Conflict = "is a folder"
		} else if now, err = edit(now); err != nil {
			return nil, err
		}
		if step.After = p.versionOf(now); step.Before != step.After || step.Conflict != "" {
			p.Steps = append(p.Steps, step)
		}
	}
	p.findObstacles(d)
	return p, nil
}

// findObstacles gives a conflict to each file whose place is taken by something that the plan does not remove.
func (p *Plan) findObstacles(d disk) {
	leaving := map[string]bool{}
	for _, step := range p.Steps {
		leaving[step.Path] = step.Conflict == "" && !step.After.Kind.hasContents()
	}
	for i := range p.Steps {
		step := &p.Steps[i]
		if step.Conflict != "" || !step.After.Kind.hasContents() {
			continue
		}
		for parent := path.Dir(step.Path); parent != "." && step.Before.Kind == Absent; parent = path.Dir(parent) {
			if kind := d.stat(parent).kind; kind != Absent && kind != Folder && !leaving[parent] {
				step.Conflict = "needs a folder where " + parent + " is"
			}
		}
		if step.Before.Kind == Folder {
			_ = filepath.WalkDir(filepath.Join(d.top.Name(), step.Path), func(name string, e fs.DirEntry, err error) error { // The function returns none.
				name, _ = filepath.Rel(d.top.Name(), name) // It is inside.
				if name = filepath.ToSlash(name); err != nil || !e.IsDir() && !leaving[name] {
					step.Conflict = "is now a folder that holds " + name
					return fs.SkipAll
				}
				return nil
			})
		}
	}
}
