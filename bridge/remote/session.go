package remote

import (
	"bytes"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"quay/bridge/remote/link"
	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/settings"
	"quay/panels/view"
	"quay/term"
)

// reportPause spaces the reports of a host on which something changes with every line that is printed.
const reportPause = 50 * time.Millisecond

// catchUp is how old an event or a notification may be for a window that comes back to get it. It covers a
// cut, and spares the user all that happened during a night's sleep.
const catchUp = 2 * time.Minute

// session is one window's connection, as the host sees it.
type session struct {
	server        *Server
	conn          *link.Conn
	window        string
	notifications chan raised
	latest        atomic.Pointer[visit]
	// seen is the host's view as this window knows it. The server's lock guards it.
	seen view.State

	// reporting is held from making a report until it is sent, and guards the rest.
	reporting sync.Mutex
	state     *wire.Conn
	serial    uint64
	snapshot  *api.Snapshot
	settings  *settings.Settings
	parts     []part
}

// follow keeps the window up to date until the connection ends.
func (w *session) follow(state *wire.Conn) {
	s := w.server
	defer w.conn.Close()
	var arrived arrival
	if state.Receive(&arrived, maxReport, nil) != nil {
		return
	}
	told := heard{resumeAt(arrived.Heard.Events), resumeAt(arrived.Heard.Notifications)}
	changes, cancel := s.config.User.Subscribe()
	defer cancel()
	events, cancelEvents := s.config.Feed.EventsSince(told.Events)
	defer cancelEvents()

	w.reporting.Lock()
	w.state, w.window, w.notifications = state, arrived.Window, make(chan raised, keptNotifications)
	w.reporting.Unlock()
	// Only silence would end it, and till then it would keep the terminals' size and deliver late keys.
	if former := w.enter(told.Notifications); former != nil {
		former.conn.Close()
	}
	go func() {
		defer w.leave()
		defer w.conn.Close()
		for next := new(visit); state.Receive(next, maxReport, nil) == nil; next = new(visit) {
			w.visit(next, next.InFront)
		}
	}()
	w.flush(report{Heard: told})
	for {
		var news report
		select {
		case <-changes:
		case event, open := <-events:
			if news.Events = []api.Event{event}; !open {
				return
			}
			for range len(events) {
				news.Events = append(news.Events, <-events)
			}
			told.Events = news.Events[len(news.Events)-1].Time
			news.Heard = told
			// This machine's own hosts are no business of a window elsewhere.
			news.Events = slices.DeleteFunc(news.Events, func(e api.Event) bool { return e.Host != "" })
		case n := <-w.notifications:
			told.Notifications = n.at
			news.Notifications, news.Heard = []attention.Notification{n.Notification}, told
		case <-w.conn.Done():
			return
		}
		w.flush(news)
		time.Sleep(reportPause)
	}
}

// resumeAt is from when a window is told what happens, if it was last told up to that time.
func resumeAt(last time.Time) time.Time {
	if now := time.Now(); last.IsZero() || last.After(now) {
		return now
	} else if now.Sub(last) > catchUp {
		return now.Add(-catchUp)
	}
	return last
}

// enter lists the session, with the notifications since then. It takes the place of its window's former one, which it returns.
func (w *session) enter(since time.Time) (former *session) {
	s := w.server
	s.attached.Lock()
	defer s.attached.Unlock()
	for _, n := range s.raised {
		if n.at.After(since) {
			w.notifications <- n
		}
	}
	if at := slices.IndexFunc(s.sessions, func(other *session) bool { return other.window == w.window }); at >= 0 {
		former, s.sessions[at] = s.sessions[at], w
	} else {
		s.sessions = slices.Insert(s.sessions, 0, w)
	}
	return former
}

// flush sends news with whatever has changed, and returns the serial of the latest report.
func (w *session) flush(news report) uint64 {
	s := w.server
	w.reporting.Lock()
	defer w.reporting.Unlock()
	if w.state == nil {
		return 0
	}
	s.mu.Lock()
	snapshot := s.config.User.Snapshot()
	news.Moved = w.moved(snapshot)
	s.mu.Unlock()
	current := s.config.User.Settings.Current()
	if snapshot == w.snapshot && current == w.settings && len(news.Events)+len(news.Notifications) == 0 {
		return w.serial
	}
	if w.serial == 0 {
		news.Run, news.Home = s.run, s.config.Home
	}
	parts := s.split(snapshot, current)
	w.serial++
	news.Serial, news.Parts = w.serial, changedParts(w.parts, parts)
	w.snapshot, w.settings, w.parts = snapshot, current, parts
	if w.state.Send(news, nil) != nil {
		w.conn.Close()
	}
	return w.serial
}

// moved returns what the host has done to its view since the last report or visit.
func (w *session) moved(snapshot *api.Snapshot) *view.State {
	now, moved := view.State{Shown: snapshot.ShownProject, Panes: map[string]view.Panes{}}, view.State{Panes: map[string]view.Panes{}}
	for _, p := range snapshot.Projects {
		if now.Panes[p.ID] = (view.Panes{Layout: p.Layout, Focused: p.Focused, Zoomed: p.Zoomed}); !reflect.DeepEqual(now.Panes[p.ID], w.seen.Panes[p.ID]) {
			moved.Panes[p.ID] = now.Panes[p.ID]
		}
	}
	if now.Shown != w.seen.Shown {
		moved.Shown = now.Shown
	}
	if w.seen = now; moved.Shown == "" && len(moved.Panes) == 0 {
		return nil
	}
	return &moved
}

func (s *Server) split(snapshot *api.Snapshot, current *settings.Settings) []part {
	top := *snapshot
	top.Projects, top.Attention, top.ShownProject = nil, nil, ""
	parts := []part{
		{Kind: partWorkspace, Data: wire.Encode(top, "", nil)},
		{Kind: partSettings, Data: wire.Encode(settings.Settings{CLIs: current.CLIs, Projects: current.Projects}, "", nil)},
	}
	for _, p := range snapshot.Projects {
		project := *p
		project.Panels, project.Layout, project.Focused, project.Zoomed = nil, nil, "", false
		parts = append(parts, part{partProject, p.ID, wire.Encode(project, "", nil)})
		for _, panel := range p.Panels {
			kind := partPanel
			if _, mirrored := s.config.User.Panels.Surface(panel.ID).(*term.Terminal); mirrored {
				kind = partTerminal
			}
			// A page in the host's own Chrome has no picture to send.
			if panel.Kind != api.BrowserKind {
				parts = append(parts, part{kind, panel.ID, wire.Encode(*panel, "", nil)})
			}
		}
	}
	return parts
}

type partKey struct {
	kind partKind
	key  string
}

// changedParts returns nothing if the two are the same.
func changedParts(before, now []part) []part {
	sent := make(map[partKey][]byte, len(before))
	for _, p := range before {
		sent[partKey{p.Kind, p.Key}] = p.Data
	}
	changed, same := slices.Clone(now), len(before) == len(now)
	for i, p := range now {
		if bytes.Equal(sent[partKey{p.Kind, p.Key}], p.Data) {
			changed[i].Data = nil
		}
		same = same && changed[i].Data == nil && before[i].Key == p.Key
	}
	if same {
		return nil
	}
	return changed
}

func (w *session) isInUse() bool {
	sessions := w.server.listed()
	return len(sessions) == 0 || sessions[len(sessions)-1] == w
}

// visit notes what the window shows, if next is set. With used, it becomes the window in use.
func (w *session) visit(next *visit, used bool) {
	s := w.server
	if next != nil {
		w.latest.Store(next)
	}
	s.attached.Lock()
	if at := slices.Index(s.sessions, w); used && at >= 0 {
		s.sessions = append(slices.Delete(s.sessions, at, at+1), w)
	}
	s.attached.Unlock()
	w.flush(report{}) // What the host has moved must not be undone unseen.
	s.showVisitor()
}

func (w *session) leave() {
	s := w.server
	s.attached.Lock()
	s.sessions = slices.DeleteFunc(s.sessions, func(other *session) bool { return other == w })
	s.attached.Unlock()
	s.showVisitor()
}

// visitor is the last used of the sessions that have an open window, or nil.
func (s *Server) visitor() *session {
	for _, w := range slices.Backward(s.listed()) {
		if latest := w.latest.Load(); latest != nil && latest.View.WindowOpen {
			return w
		}
	}
	return nil
}

// showVisitor makes the host's view that of the window in use.
func (s *Server) showVisitor() {
	s.mu.Lock()
	defer s.mu.Unlock()
	shown := &visit{}
	if w := s.visitor(); w != nil {
		shown = w.latest.Load()
	}
	now := s.config.View.Visit(shown.View, shown.InFront, shown.Palette)
	for _, w := range s.listed() {
		w.seen = now
	}
}
