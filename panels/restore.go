package panels

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/store"
	"quay/term/exactjson"
)

// restoredPanel is a panel on its way back.
type restoredPanel struct {
	saved store.Panel
	// project is empty if only the keeper knew of the panel.
	project string
	entry   *entry
}

// Restore brings back what an earlier Quay had, and from then on keeps it saved.
// Programs that the keeper holds go on; other panels wait until they are shown
// or addressed. It blocks, and comes before any other use of the workspace.
func (w *Workspace) Restore() {
	f, feed := &w.features, w.shared.Feed
	saved, err := w.file.Load()
	if err != nil {
		w.restoreFailed(fmt.Errorf("%w. Until then the workspace is not saved", err))
	}
	var kept note
	_ = exactjson.Unmarshal(w.config.Keeper.Note(), &kept) // A new keeper has none.
	restored := gather(saved, f.terminals.Survivors())
	for _, r := range restored {
		w.masker.Learn(r.saved.Spec.Variables) // before a trail that was written in clear is masked
	}
	w.restoreFailed(f.messages.Restore())
	w.restoreFailed(f.proposals.Restore(kept.Proposals))
	store.RemoveHalfWritten(w.config.Folders.Data)
	w.restoreFailed(w.restorePanels(restored, saved))
	w.resuming.Lock()
	w.listRestored(restored, saved)
	f.terminals.Resume(w.restoreFailed)
	f.bus.RecoverConsents(kept.Consents)
	w.resuming.Unlock()
	w.watchForMoves()
	f.messages.Resume()
	f.sessions.Follow(f.terminals)
	feed.Follow(20*time.Millisecond, w.leaveNotes)
	feed.Follow(50*time.Millisecond, w.save)
}

func (w *Workspace) restoreFailed(err error) {
	if err != nil {
		slog.Error("not everything was restored", "error", err)
		w.shared.Feed.Notice("Not everything was restored: " + err.Error() + ".")
	}
}

// gather lists the saved panels, with what the keeper says in place of what the file does.
func gather(saved store.Workspace, survivors []store.Panel) (restored []*restoredPanel) {
	for _, project := range saved.Projects {
		for _, p := range project.Panels {
			// The id names a file.
			if filepath.IsLocal(p.ID) {
				restored = append(restored, &restoredPanel{saved: p, project: project.Dir})
			}
		}
	}
	for _, p := range survivors {
		if at := slices.IndexFunc(restored, func(r *restoredPanel) bool { return r.saved.ID == p.ID }); at >= 0 {
			restored[at].saved = p
		} else {
			restored = append(restored, &restoredPanel{saved: p})
		}
	}
	return restored
}

// restorePanels does the slow part of their return, several at a time.
func (w *Workspace) restorePanels(restored []*restoredPanel, saved store.Workspace) error {
	var group errgroup.Group
	group.SetLimit(2 * runtime.NumCPU())
	places := map[string]func() git.Place{}
	for _, r := range restored {
		dir := r.saved.Spec.Dir
		if places[dir] == nil {
			places[dir] = sync.OnceValue(func() git.Place { return git.Identify(context.Background(), dir) })
		}
		place := places[dir]
		group.Go(func() (err error) {
			e := &entry{workspace: w, id: r.saved.ID, name: r.saved.Name, project: cmp.Or(r.project, place().Root), spec: r.saved.Spec}
			e.name, e.spec.Name = w.masker.Mask(e.name), w.masker.Mask(e.spec.Name) // An earlier Quay may have saved them in clear.
			e.announce.Do(func() {})                                                // It was opened by an earlier Quay.
			r.entry = e
			e.panel, err = w.features.kind(e.spec.Kind).Restore(e, feature.Restored{Panel: r.saved, Checkout: place(), Shown: saved.Shows(e.id)})
			return err
		})
	}
	return group.Wait()
}

func (w *Workspace) listRestored(restored []*restoredPanel, saved store.Workspace) {
	restored = slices.DeleteFunc(slices.Clone(restored), func(r *restoredPanel) bool { return r.entry.panel == nil })
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, project := range saved.Projects {
		open := w.openProject(project.Dir)
		var ids []string
		for _, r := range restored {
			if r.project == project.Dir {
				open.entries, ids = append(open.entries, r.entry), append(ids, r.entry.id)
			}
		}
		w.shared.View.Restore(project.Dir, ids, project.Panes)
	}
	w.shared.View.ShowProject(saved.Shown)
	w.shared.View.SetWindowSize(saved.Window.Size)
	w.shared.View.SetRail(saved.Window.Rail)
	for _, r := range restored {
		if e := r.entry; e.name == "" {
			e.name = cmp.Or(e.spec.Name, w.unusedName(feature.Request{Spec: e.spec}.DefaultName(w.masker.Mask)))
		}
		if r.project == "" {
			w.list(r.entry, api.WhereRoom, false)
		}
		w.shared.View.SetUnread(r.entry.id, r.saved.Unread)
	}
}
