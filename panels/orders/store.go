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

func (m *Manager) path(id string) string { return filepath.Join(m.folder, id+".json") }

// load reads a file for each order, so one that is damaged costs only itself.
// Its number stays taken.
func (m *Manager) load() {
	entries, err := os.ReadDir(m.folder)
	if !errors.Is(err, fs.ErrNotExist) {
		m.unreadable = err
	}
	for _, entry := range entries {
		id, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON || number(id) == 0 {
			continue
		}
		m.numbered = max(m.numbered, number(id))
		o, err := settings.LoadJSON[Order](m.path(id), formatVersion)
		if err == nil && o.ID != id {
			err = fmt.Errorf("%s does not hold the order %s; repair it or move it away", m.path(id), id)
		}
		if err != nil {
			m.board.Problem = cmp.Or(m.board.Problem, err.Error())
			continue
		}
		m.board.Orders = append(m.board.Orders, o)
	}
	if m.unreadable != nil {
		m.board.Problem = m.unreadable.Error()
	}
	slices.SortFunc(m.board.Orders, func(a, b Order) int { return cmp.Compare(number(a.ID), number(b.ID)) })
}

// save puts an order on disk and only then on the board, so nothing is ever
// done for a state that a crash could take back. The caller holds m.mu.
func (m *Manager) save(o Order) error {
	before, _ := m.board.Find(o.ID)
	if o.State != before.State {
		o.Since = time.Now()
		if news := outcome(o); news != "" && o.Proposer.Panel != "" && o.Proposer.Panel != o.Author.Panel {
			o.Proposer.Unsent = news
		}
	}
	if err := settings.SaveJSON(m.path(o.ID), formatVersion, o); err != nil {
		return err
	}
	orders := slices.Clone(m.board.Orders)
	if at, found := m.board.index(o.ID); found {
		orders[at] = o
	} else {
		orders = append(orders, o)
	}
	m.board.Orders = orders
	m.runner.Show(m.board)
	if o.State != before.State {
		m.runner.Announce(o)
	}
	return nil
}

// change applies edit to an order as it stands, and saves the result unless edit refuses.
func (m *Manager) change(id string, edit func(*Order) error) (Order, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	o, err := m.board.Find(id)
	if err == nil {
		err = edit(&o)
	}
	if err == nil {
		err = m.save(o)
	}
	return o, err
}

// record is change for work that has no caller to tell of a full disk.
func (m *Manager) record(id string, edit func(*Order)) bool {
	_, err := m.change(id, func(o *Order) error {
		edit(o)
		return nil
	})
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.runner.Show(Board{m.board.Orders, err.Error()})
	}
	return err == nil
}
