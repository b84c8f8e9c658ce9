package reader

import (
	"log/slog"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/store"
)

// settle lets a write end, and keeps a file that is written all the time from being read all the time.
const settle = 100 * time.Millisecond

// panel implements feature.Panel and feature.Guarded.
type panel struct {
	feature.Passive
	changed func()
	opener  string

	mu       sync.Mutex
	checkout string
	reading  api.Reading
	watcher  *fsnotify.Watcher
	stopped  bool
}

func (r *Reader) newPanel(place git.Place, opener string) *panel {
	return &panel{changed: r.workspace.Feed.Changed, opener: opener, checkout: place.Checkout}
}

// goTo watches the file's folder, since most programs save by putting a new file in its place.
func (p *panel) goTo(at api.Position) {
	target, _ := filepath.EvalSymlinks(at.Path) // If the file is gone, its own name is watched for.
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		if err = watcher.Add(filepath.Dir(at.Path)); target != "" {
			err = watcher.Add(filepath.Dir(target))
		}
		go p.follow(watcher, filepath.Base(at.Path), filepath.Base(target))
	}
	if err != nil {
		slog.Warn("a reader cannot follow its file", "path", at.Path, "error", err)
	}
	defer p.changed()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reading = api.Reading{Position: at, Revision: p.reading.Revision + 1, Visit: p.reading.Visit + 1}
	if !p.stopped {
		watcher, p.watcher = p.watcher, watcher
	}
	if watcher != nil {
		go watcher.Close()
	}
}

func (p *panel) follow(watcher *fsnotify.Watcher, names ...string) {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			if name := filepath.Base(event.Name); settled == nil && (name == names[0] || name == names[1]) {
				settled = time.After(settle)
			}
		case err := <-watcher.Errors:
			slog.Debug("a reader may have missed a change", "error", err)
			settled = time.After(settle)
		case <-settled:
			settled = nil
			p.mu.Lock()
			p.reading.Revision++
			p.mu.Unlock()
			p.changed()
		}
	}
}

func (p *panel) Describe(view *api.Panel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	view.KindTitle, view.Status, view.Checkout, view.Opener = "Reader", status.Idle, p.checkout, p.opener
	view.Reading, view.Label, view.URL = p.reading, diff.Visible(filepath.Base(p.reading.Path)), p.address()
}

func (p *panel) address() string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(p.reading.Path)}).String()
}

func (p *panel) SeenBy(_ string, listed *api.ListedPanel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	listed.Title, listed.URL = filepath.Base(p.reading.Path), p.address()
}

func (p *panel) Save(saved *store.Panel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	saved.File, saved.Opener = p.reading.Path, p.opener
}

func (p *panel) Surface() api.Surface { return p }

func (p *panel) Moved(move feature.Move) {
	p.mu.Lock()
	p.checkout = move.Checkout.Checkout
	path := move.Path(p.reading.Path)
	p.mu.Unlock()
	p.goTo(api.Position{Path: path})
}

func (p *panel) Stop(string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped = true; p.watcher != nil {
		go p.watcher.Close()
	}
}

func (p *panel) Close() <-chan struct{} {
	p.Stop("")
	return nil
}
