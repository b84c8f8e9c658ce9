package turns

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/turns/records"
)

// maxComparedBytes bounds the contents that one diff is made from.
const maxComparedBytes = 48 << 20

// Compared is a span of records as a diff.
type Compared struct {
	Files []diff.File
	Size  int
	// Omitted says what Files leaves out, if anything.
	Omitted string
}

func compare(ctx context.Context, changes []records.Change, read func(string, records.Version) (git.Content, error)) (c Compared, err error) {
	var before, after []git.Content
	size := 0
	c.Omitted = leftOutSentence(leftOutOf(changes))
	for _, change := range changes {
		if !isOfFile(change) {
			continue
		} else if size > maxComparedBytes {
			c.Omitted += fmt.Sprintf(" The files hold over %d MiB, so only the first %d are shown.", maxComparedBytes>>20, len(before))
			break
		}
		old, oldErr := read(change.Path, change.Before)
		now, nowErr := read(change.Path, change.After)
		if err := errors.Join(oldErr, nowErr, ctx.Err()); err != nil {
			return c, err
		}
		before, after, size = append(before, old), append(after, now), size+len(old.Data)+len(now.Data)
	}
	c.Files, c.Size, err = git.DiffContents(ctx, before, after)
	return c, err
}

// Span names some of a checkout's records: one turn of an agent, or else all after the record Since.
type Span struct {
	Dir         string
	Agent       string
	Turn, Since int
}

// Looked is how far a checkout's records go, and how far the user has looked. Both are 0 if it has none.
type Looked struct{ Latest, Seen int }

// Look brings the records of the checkout around dir up to a moment, if it has any.
func (t *Turns) Look(ctx context.Context, dir string, at time.Time) (looked Looked, err error) {
	place, err := placeOf(ctx, dir)
	if err != nil || !t.storeOf(place).Exists() {
		return looked, err
	}
	err = t.do(place, func(c *records.Checkout) error {
		summary, err := c.Summary()
		if err == nil && summary.Latest > 0 {
			looked.Seen = max(1, summary.Looked, summary.Pruned)
			looked.Latest, err = t.record(ctx, place, c, records.Moment{At: at})
		}
		return err
	})
	return looked, err
}

// MarkSeen notes that the user has looked at a checkout's files as of a record.
func (t *Turns) MarkSeen(dir string, record int) error {
	place, err := placeOf(context.Background(), dir)
	if err != nil || record == 0 {
		return err
	}
	return t.do(place, func(c *records.Checkout) error { return c.SetLooked(record) })
}

func (t *Turns) inSpan(ctx context.Context, span Span, work func(git.Place, *records.Checkout, []records.Change) error) error {
	if span.Turn > 0 {
		return t.inHistory(ctx, span.Agent, func(h *history) error {
			turn, err := h.turn(span.Turn)
			if err != nil {
				return err
			}
			w, err := h.workOf(turn)
			if err != nil {
				return err
			}
			return work(h.place, h.Checkout, w.changes)
		})
	}
	place, err := placeOf(ctx, span.Dir)
	if err != nil {
		return err
	}
	return t.do(place, func(c *records.Checkout) error {
		summary, err := c.Summary()
		if err != nil {
			return err
		} else if summary.Latest == 0 {
			return errNoRecords
		}
		list, err := c.Records(span.Since, summary.Latest)
		if err != nil {
			return err
		}
		return work(place, c, records.Sum(list))
	})
}

// Compare returns the diff of a span.
func (t *Turns) Compare(ctx context.Context, span Span) (compared Compared, err error) {
	err = t.inSpan(ctx, span, func(_ git.Place, c *records.Checkout, changes []records.Change) (err error) {
		compared, err = compare(ctx, changes, c.Content)
		return err
	})
	return compared, err
}

func changeOf(changes []records.Change, name string) records.Change {
	if at := slices.IndexFunc(changes, func(c records.Change) bool { return c.Path == name }); at >= 0 {
		return changes[at]
	}
	return records.Change{Path: name}
}

// Sides returns a file of a span's diff as it was before and after.
func (t *Turns) Sides(ctx context.Context, span Span, file diff.File) (before, after git.Content, err error) {
	err = t.inSpan(ctx, span, func(_ git.Place, c *records.Checkout, changes []records.Change) (err error) {
		if before, err = c.Content(file.OldPath, changeOf(changes, file.OldPath).Before); err == nil {
			after, err = c.Content(file.Path, changeOf(changes, file.Path).After)
		}
		return err
	})
	return before, after, err
}
