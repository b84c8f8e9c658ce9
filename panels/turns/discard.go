package turns

import (
	"context"
	"errors"

	"quay/panels/git"
	"quay/panels/turns/records"
)

// The methods here write to a checkout for the user. Each returns the number of a record, which TakeBack takes.

var errNoChange = errors.New("The file is that way already.")

// apply is for use inside a job.
func (t *Turns) apply(place git.Place, c *records.Checkout, plan func() (*records.Plan, error)) (record int, err error) {
	if _, err := t.recordNow(context.Background(), place, c); err != nil {
		return 0, err
	}
	p, err := plan()
	if err != nil {
		return 0, err
	} else if len(p.Steps) == 0 {
		return 0, errNoChange
	}
	defer t.parts.Changed()
	return p.Apply()
}

// Revert takes back what a span did to some paths, and keeps the edits made since.
func (t *Turns) Revert(span Span, paths []string) (record int, err error) {
	ctx := context.Background()
	err = t.inSpan(ctx, span, func(place git.Place, c *records.Checkout, changes []records.Change) (err error) {
		record, err = t.apply(place, c, func() (*records.Plan, error) { return c.PlanRevert(ctx, withFolders(changes, paths)) })
		return err
	})
	return record, err
}

// Rewrite gives paths of the checkout around dir the contents that edit makes of their present ones.
func (t *Turns) Rewrite(dir string, paths []string, edit func(now git.Content) (git.Content, error)) (record int, err error) {
	return t.applyIn(dir, func(c *records.Checkout) (*records.Plan, error) { return c.PlanRewrite(paths, edit) })
}

// TakeBack reverts what one of these methods did, and keeps the edits made since.
func (t *Turns) TakeBack(dir string, record int) error {
	_, err := t.applyIn(dir, func(c *records.Checkout) (*records.Plan, error) {
		list, err := c.Records(record-1, record)
		if err != nil {
			return nil, err
		} else if len(list) == 0 || !list[0].ByQuay {
			return nil, errors.New("Quay no longer has what was discarded.")
		}
		return c.PlanRevert(context.Background(), list[0].Changes)
	})
	return err
}

func (t *Turns) applyIn(dir string, plan func(*records.Checkout) (*records.Plan, error)) (record int, err error) {
	place, err := placeOf(context.Background(), dir)
	if err != nil {
		return 0, err
	}
	err = t.do(place, func(c *records.Checkout) (err error) {
		record, err = t.apply(place, c, func() (*records.Plan, error) { return plan(c) })
		return err
	})
	return record, err
}
