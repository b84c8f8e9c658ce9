package remote

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"quay/bridge/remote/mirror"
	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/paths"
	"quay/panels/settings"
	"quay/panels/view"
)

// parts are those of a connection's last whole report, decoded.
type parts map[partKey]decoded

type decoded struct {
	value any
	size  int
}

// hostState is a host's snapshot, put together and found sound.
type hostState struct {
	workspace *api.Snapshot
	settings  *settings.Settings
	projects  []*api.Project
	terminals map[string]bool
}

func malformed(why string) error { return fmt.Errorf("%w (%s)", wire.ErrMalformed, why) }

// read replaces the known parts with those of a report.
func (known *parts) read(listed []part, marks inbound) (*hostState, error) {
	if len(listed) > 2+maxProjects+maxPanels {
		return nil, malformed(fmt.Sprintf("more than %d projects or %d panels", maxProjects, maxPanels))
	}
	next, size := parts{}, 0
	state := &hostState{workspace: &api.Snapshot{}, settings: &settings.Settings{}, terminals: map[string]bool{}}
	for _, p := range listed {
		key := partKey{p.Kind, p.Key}
		d, err := (*known)[key], error(nil)
		if p.Data != nil {
			d.value, err = decodePart(p, marks)
			d.size = len(p.Data)
		}
		if size += d.size; err != nil {
			return nil, err
		} else if size > maxReport {
			return nil, malformed("a snapshot that is too large")
		} else if err := state.add(p.Kind, d.value); err != nil {
			return nil, err
		}
		next[key] = d
	}
	*known = next
	return state, nil
}

// decodePart gives nil for a kind that only a later Quay knows.
func decodePart(p part, marks inbound) (any, error) {
	switch p.Kind {
	case partWorkspace:
		workspace := &api.Snapshot{}
		return workspace, wire.Decode(p.Data, workspace, "", marks)
	case partSettings: // They may be saved again, so they are read exactly.
		var theirs settings.Settings
		err := wire.Decode(p.Data, &theirs, "", nil)
		kept := &settings.Settings{CLIs: theirs.CLIs[:min(len(theirs.CLIs), maxCLIs)], Projects: map[string]settings.Project{}}
		for dir, project := range theirs.Projects {
			if host, _ := paths.Host(paths.On(marks.host, dir)); host != "" { // Any other would be saved as this machine's.
				kept.Projects[paths.On(marks.host, dir)] = project
			}
		}
		return kept, err
	case partProject:
		project := &api.Project{}
		err := wire.Decode(p.Data, project, "", marks)
		if project.Host = marks.host; err == nil && !strings.HasPrefix(project.ID, paths.On(marks.host, "/")) {
			err = malformed("a project with no folder")
		}
		return project, err
	case partTerminal, partPanel:
		panel := &api.Panel{}
		err := wire.Decode(p.Data, panel, "", marks)
		if panel.Host = marks.host; err == nil && (!isPanelOf(marks.host, panel.ID) || panel.Kind == api.BrowserKind) {
			err = malformed("a panel that cannot be")
		}
		return panel, err
	}
	return nil, nil
}

func (s *hostState) add(kind partKind, value any) error {
	switch value := value.(type) {
	case *api.Snapshot:
		s.workspace = value
	case *settings.Settings:
		s.settings = value
	case *api.Project:
		if len(s.projects) == maxProjects || slices.ContainsFunc(s.projects, func(p *api.Project) bool { return p.ID == value.ID }) {
			return malformed("too many projects, or one twice")
		}
		project := *value
		project.Panels, s.projects = nil, append(s.projects, &project)
	case *api.Panel:
		if _, twice := s.terminals[value.ID]; twice || len(s.projects) == 0 {
			return malformed("a panel twice, or outside any project")
		}
		panel, project := *value, s.projects[len(s.projects)-1]
		panel.Project, panel.Dir = project.ID, cmp.Or(panel.Dir, project.ID)
		project.Panels, s.terminals[panel.ID] = append(project.Panels, &panel), kind == partTerminal
	}
	return nil
}

var errItself = errors.New("That is the Quay that you are using, and no other machine.")

// take shows a report.
func (h *host) take(conn *connection, known *parts, news report) (err error) {
	all, first := h.all, conn.marks.run == 0
	if first && all.local.Server != nil && news.Run == all.local.Server.run {
		return errItself
	} else if first {
		all.update(func() { h.begin(conn, news) })
	}
	var state *hostState
	if first || len(news.Parts) > 0 {
		if state, err = known.read(news.Parts, conn.marks); err != nil {
			return err
		}
	}
	var before []*api.Project
	all.update(func() {
		if before, conn.serial = h.projects, news.Serial; h.gone {
			return
		}
		if h.conn, h.fault = conn, ""; first {
			h.connections++
		}
		wish := h.currentWish()
		if state != nil {
			h.show(state.projects, state.terminals, cmp.Or(wish, &noWish).where)
			h.takeWorkspace(state, first)
		}
		if news.Moved != nil {
			h.move(*news.Moved, before, wish)
		}
		for _, m := range h.mirrors {
			m.Connect(conn.dialTerminal)
		}
	})
	if first {
		go h.keepUp(conn)
	}
	if state != nil {
		h.followAgents(before, state.projects)
	}
	h.announce(news)
	return nil
}

func (conn *connection) dialTerminal() (*wire.Conn, error) {
	stream, err := conn.Open(terminalPurpose)
	if err != nil {
		return nil, err
	}
	return wire.NewConn(stream), nil
}

func panelsOf(projects []*api.Project) map[string]*api.Panel {
	panels := map[string]*api.Panel{}
	for _, p := range (&api.Snapshot{Projects: projects}).AllPanels() {
		panels[p.ID] = p
	}
	return panels
}

func isSamePanel(a, b *api.Panel) bool { return a.ID == b.ID }

// show makes the view and the mirrors follow the host's list of projects. It needs the lock.
func (h *host) show(projects []*api.Project, terminals map[string]bool, where api.Place) {
	local := h.all.local
	for _, p := range projects {
		p.Panels = slices.DeleteFunc(p.Panels, func(panel *api.Panel) bool { return h.pages.Has(panel.ID) })
	}
	before, now := panelsOf(h.projects), panelsOf(projects)
	for id, p := range before {
		if now[id] == nil || now[id].Project != p.Project {
			local.View.Remove(id)
		}
	}
	for _, p := range h.projects {
		if (&api.Snapshot{Projects: projects}).Project(p.ID) == nil {
			local.View.RemoveProject(p.ID)
		}
	}
	mirrors := map[string]*mirror.Mirror{}
	for _, project := range projects {
		var ids []string
		for _, p := range project.Panels {
			if ids = append(ids, p.ID); terminals[p.ID] {
				if mirrors[p.ID] = h.mirrors[p.ID]; mirrors[p.ID] == nil {
					_, id := paths.Host(p.ID)
					mirrors[p.ID] = mirror.New(h.name, id, local.TerminalOptions(), h.notice)
				}
			}
			// The host marks a panel, and the user's look clears the mark here at once, even offline.
			if was := before[p.ID]; was == nil || was.Unread != p.Unread || p.Unread && !was.Since.Equal(p.Since) {
				local.View.SetUnread(p.ID, p.Unread)
			}
		}
		local.View.Attach(project.ID, ids, where)
		if was := (&api.Snapshot{Projects: h.projects}).Project(project.ID); was != nil && !slices.EqualFunc(was.Panels, project.Panels, isSamePanel) {
			for position, id := range ids {
				local.View.Reorder(id, position)
			}
		}
	}
	for id, m := range h.mirrors {
		if mirrors[id] == nil {
			m.Connect(nil)
		}
	}
	h.projects, h.mirrors = projects, mirrors
}

// takeWorkspace needs the lock. What was said before the connection is not said again.
func (h *host) takeWorkspace(state *hostState, first bool) {
	local, before, now := h.all.local, h.workspace, state.workspace
	if h.workspace = now; !reflect.DeepEqual(h.settings, state.settings) {
		h.settings, h.all.merged.settings = state.settings, nil
	}
	if first {
		return
	}
	told := append([]api.Notice{{}}, before.Notices...)
	own, _ := local.Feed.Latest()
	for _, notice := range now.Notices {
		// Two machines that are each other's hosts would pass a notice back and forth for ever.
		isEcho := slices.ContainsFunc(own, func(n api.Notice) bool { return strings.HasSuffix(notice.Text, ": "+n.Text) })
		if notice.Serial > told[len(told)-1].Serial && !isEcho {
			h.notice(notice.Text)
		}
	}
	// A program may set the clipboard only while the user is working on its machine.
	if shown, _ := paths.Host(local.View.State().Shown); now.Clipboard != before.Clipboard && shown == h.name && local.View.InFront() {
		local.Feed.Copy(now.Clipboard.Text)
	}
}

// wish is a call that the user waits for. Only during one may the host move panes or the keyboard.
type wish struct {
	at    time.Time
	where api.Place
	// focus lets it take the window from another machine's project, once.
	focus bool
}

var noWish wish

// currentWish needs the lock.
func (h *host) currentWish() (best *wish) {
	for _, w := range h.wishes {
		if h.all.local.View.MayTakeFocus(w.at) && (best == nil || w.focus || !best.focus) {
			best = w
		}
	}
	return best
}

// move follows what the host has done to its own view. It needs the lock.
func (h *host) move(moved view.State, before []*api.Project, wish *wish) {
	v := h.all.local.View
	state, known, open := v.State(), &api.Snapshot{Projects: before}, &api.Snapshot{Projects: h.projects}
	shownHost, _ := paths.Host(state.Shown)
	if h.moved = true; wish != nil && open.Project(moved.Shown) != nil && (wish.focus || shownHost == h.name) {
		wish.focus, state.Shown = false, moved.Shown
		v.ShowProject(moved.Shown)
	}
	for id, panes := range moved.Panes {
		switch project := open.Project(id); {
		case project == nil || wish == nil && known.Project(id) != nil:
		case !slices.ContainsFunc(state.Panes[id].Layout.Panels(), h.pages.Has):
			v.Arrange(id, panes)
		case state.Shown == id && panelsOf([]*api.Project{project})[panes.Focused] != nil:
			v.Focus(panes.Focused) // The host's layout lacks the browser panels.
		}
	}
}

func (h *host) announce(news report) {
	for _, event := range news.Events {
		if isPanelOf(h.name, event.ID) && h.events.Allow() {
			event.Host, event.Text = h.name, fmt.Sprintf("%.*s", api.MaxAnswerBytes, event.Text)
			h.all.local.Feed.Publish(event)
		}
	}
	for _, n := range news.Notifications {
		if (n.Panel == "" || isPanelOf(h.name, n.Panel)) && h.notices.Allow() {
			n.Title, n.Body = fmt.Sprintf("%s: %.200s", h.name, n.Title), fmt.Sprintf("%.1000s", n.Body)
			if host, _ := paths.Host(n.Panel); host != h.name {
				n.Panel = "" // A click must not lead to another machine's panel.
			}
			h.all.local.Notify(n)
		}
	}
}
