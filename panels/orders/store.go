package orders

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/panels/settings"
)

// formatVersion is that of an order's file.
const formatVersion = 1

func (d *Desk) path(id string) string { return filepath.Join(d.folder, id+".json") }

// load reads a file for each order, so one that is damaged costs only itself.
// Its number stays taken.
func (d *Desk) load() {
	entries, err := os.ReadDir(d.folder)
	if !errors.Is(err, fs.ErrNotExist) {
		d.unreadable = err
	}
	for _, entry := range entries {
		id, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON || number(id) == 0 {
			continue
		}
		d.numbered = max(d.numbered, number(id))
		o, err := settings.LoadJSON[Order](d.path(id), formatVersion)
		if err == nil && o.ID != id {
			err = fmt.Errorf("%s does not hold the order %s; repair it or move it away", d.path(id), id)
		}
		if err != nil {
			d.board.Err = cmp.Or(d.board.Err, err)
			continue
		}
		d.board.Orders = append(d.board.Orders, o)
	}
	d.board.Err = cmp.Or(d.unreadable, d.board.Err)
	slices.SortFunc(d.board.Orders, func(a, b Order) int { return cmp.Compare(number(a.ID), number(b.ID)) })
}

// save puts an order on disk and only then on the board, so nothing is ever
// done for a state that a crash could take back. The caller holds d.mu.
func (d *Desk) save(o Order) error {
	before, _ := d.board.Find(o.ID)
	if o.State != before.State {
		o.Since = time.Now()
		if news := outcome(o); news != "" && o.Proposer.Panel != o.Author.Panel {
			o.Proposer.Unsent = news
		}
	}
	if err := settings.SaveJSON(d.path(o.ID), formatVersion, o); err != nil {
		return err
	}
	orders := slices.Clone(d.board.Orders)
	if at, found := d.board.index(o.ID); found {
		orders[at] = o
	} else {
		orders = append(orders, o)
	}
	d.board.Orders = orders
	d.crew.Show(d.board)
	if o.State != before.State {
		d.crew.Announce(o)
	}
	return nil
}

// change applies edit to an order as it stands, and saves the result unless edit refuses.
func (d *Desk) change(id string, edit func(*Order) error) (Order, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	o, err := d.board.Find(id)
	if err == nil {
		err = edit(&o)
	}
	if err == nil {
		err = d.save(o)
	}
	return o, err
}

// record is change for work that has no caller to tell of a full disk.
func (d *Desk) record(id string, edit func(*Order)) bool {
	_, err := d.change(id, func(o *Order) error {
		edit(o)
		return nil
	})
	if err != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.crew.Show(Board{d.board.Orders, err})
	}
	return err == nil
}
