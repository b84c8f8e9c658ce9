package panels

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"quay/agents/status"
	"quay/panels/git/diff"
	"quay/panels/identity"
	"quay/panels/orders"
	"quay/panels/settings"
)

// checkPause is the least time between two looks at whether the open projects are still where they were.
const checkPause = 2 * time.Second

// projectStores are all the things that the workspace keeps under a project's path.
type projectStores struct{ *Workspace }

func (s projectStores) registry() *identity.Registry {
	return identity.Open(s.config.Folders.Data, []identity.Store{
		{Name: "settings", Paths: s.settingsPaths, Move: func(m identity.Move) error { return s.config.Settings.MoveProject(m.From, m.To) }},
		s.memory.asStore(),
		{Name: "Next list", Paths: s.nextPaths, Move: s.moveNext},
		{Name: "comments", Move: s.moveComments},
		{Name: "ports", Move: s.movePorts},
		// Panels need their ports, and orders their authors.
		{Name: "panels and messages", Paths: s.openPaths, Move: s.movePanels},
		{Name: "work orders", Paths: s.orderPaths, Move: s.moveOrders},
	}, s.tell)
}

func (s projectStores) tell(news string) {
	s.config.Settings.Reload() // A key may name a folder now that it did not before.
	s.update(func() {
		if news != "" {
			slog.Info(news)
			s.notice(news)
		}
	})
}

// watch finds the open projects that have moved: now, and then after changes, so that an idle Quay does nothing.
func (s projectStores) watch() {
	check := func() { s.identities.Check(s.openPaths()) }
	check()
	s.follow(checkPause, check)
}

// load reads what the rail shows of a project. Orders wait while it is away, or they would run in the wrong place.
func (s projectStores) load(root string) {
	_, _ = s.Next(root) // The list shows its own error.
	if s.identities.IsPresent(root) {
		s.openDesk(root)
	}
}

func (m *Memory) asStore() identity.Store {
	return identity.Store{Name: "memory", Paths: m.store.Paths, Move: func(move identity.Move) error {
		defer m.wrote()
		return m.store.MoveRepo(move.From, move.To)
	}}
}

// keptUnder is Memory's way to a project's cards while no Quay runs, and so nothing moves.
func (m *Memory) keptUnder(data, root string) string {
	paths := identity.Open(data, []identity.Store{m.asStore()}, nil).KeptUnder(root)
	for _, path := range paths {
		if repo, err := m.store.RepoAt(path); err == nil && repo.Path == path {
			return path
		}
	}
	if len(paths) == 0 {
		return root + " (new)" // The cards under root are another repository's.
	}
	return root
}

func (s projectStores) settingsPaths() []string {
	return slices.Collect(maps.Keys(s.config.Settings.Current().Projects))
}

// stored lists what is in one of the data folder's folders.
func (s projectStores) stored(folder, suffix string) (paths []string) {
	folder = filepath.Join(s.config.Folders.Data, folder)
	names, _ := fs.Glob(os.DirFS(folder), "*"+suffix) // The pattern is good.
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

func (s projectStores) nextPaths() (projects []string) {
	for _, path := range s.stored("next", ".json") {
		file, _ := settings.LoadJSON[nextFile](path, nextFormat) // A damaged one names no project.
		projects = append(projects, file.Project)
	}
	return projects
}

func (s projectStores) moveNext(m identity.Move) error {
	old, err := s.Next(m.From)
	if err != nil || isGone(s.nextPath(m.From)) {
		return err
	}
	_, err = s.editNext(m.To, func(e *nextEdit) error {
		e.items = union(old.Items, e.items, func(a, b NextItem) bool { return a.ID == b.ID })
		e.deleted = append(s.next.deleted[m.From], e.deleted...)
		delete(s.next.deleted, m.From)
		return nil
	})
	if err == nil {
		err = os.Remove(s.nextPath(m.From))
	}
	_, _ = s.Next(m.From) // Whatever takes that path must be shown an empty list.
	return err
}

// union is those of old that present lacks, and then present.
func union[T any](old, present []T, same func(a, b T) bool) []T {
	return append(slices.DeleteFunc(slices.Clone(old), func(a T) bool {
		return slices.ContainsFunc(present, func(b T) bool { return same(a, b) })
	}), present...)
}

func (s projectStores) moveComments(m identity.Move) error {
	for _, path := range s.stored("comments", ".json") {
		old, _ := settings.LoadJSON[commentsFile](path, commentsFormat) // A damaged one names no checkout.
		to := m.Path(old.Checkout)
		if to == old.Checkout {
			continue
		}
		present, err := s.Comments(to)
		if err == nil {
			err = s.KeepComments(to, union(old.Comments, present, func(a, b diff.Comment) bool { return reflect.DeepEqual(a, b) }))
		}
		if err == nil {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s projectStores) movePorts(m identity.Move) error {
	s.ports.Lock()
	defer s.ports.Unlock()
	path := filepath.Join(s.config.Folders.Data, "ports.json")
	ports, _ := settings.LoadJSON[map[string]int](path, portsFormat) // An unreadable file costs only the old numbers.
	moved := maps.Clone(ports)
	for checkout, port := range ports {
		if to := m.Path(checkout); to != checkout {
			moved[to] = port
			delete(moved, checkout)
		}
	}
	if maps.Equal(moved, ports) {
		return nil
	}
	return settings.SaveJSON(path, portsFormat, moved)
}

func (s projectStores) orderPaths() (projects []string) {
	for _, folder := range s.stored("orders", "") {
		projects = append(projects, orders.ProjectIn(folder))
	}
	return projects
}

func (s projectStores) moveOrders(m identity.Move) error {
	s.desks.opening.Lock()
	defer s.desks.opening.Unlock()
	for _, project := range []string{m.From, m.To} {
		if desk := s.desks.open[project]; desk != nil {
			desk.Close()
			delete(s.desks.open, project)
		}
	}
	s.update(func() {
		if delete(s.desks.shown, m.From); s.project(m.To) != nil {
			go s.load(m.To)
		}
	})
	folder := filepath.Join(s.config.Folders.Data, "orders")
	return orders.Move(filepath.Join(folder, folderKey(m.From)), filepath.Join(folder, folderKey(m.To)), m.To, m.Path)
}

func (s projectStores) openPaths() (dirs []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, project := range s.projects {
		dirs = append(dirs, project.dir)
	}
	return dirs
}

// movePanels changes the running workspace, and returns once its file and the keeper's notes say the same.
func (s projectStores) movePanels(m identity.Move) error {
	located := map[string]Spec{}
	for _, project := range s.Snapshot().Projects {
		for _, p := range project.Panels {
			if _, done := located[p.Dir]; project.ID == m.From && !done {
				located[p.Dir] = s.relocate(m.Path(p.Dir))
			}
		}
	}
	s.update(func() {
		s.bus.MoveProject(m.From, m.To)
		proposals := s.takeSetAside(m.From)
		if project := s.project(m.From); project != nil {
			proposals, project.proposals = append(proposals, project.proposals...), nil
			for _, p := range project.panels {
				s.movePanel(p, m, located)
			}
			s.rename(project, m.To)
		}
		for _, proposal := range proposals {
			if proposal.Project = m.To; proposal.Agent != nil {
				proposal.Agent = new(*proposal.Agent)
				proposal.Agent.Dir = m.Path(proposal.Agent.Dir)
			}
			s.putBack(proposal)
		}
	})
	s.save(false)
	s.saving.file.Lock()
	over, err := s.saving.over, s.saving.err
	s.saving.file.Unlock()
	if over {
		return errors.New("Quay is stopping")
	}
	s.leaveNotes()
	return err
}

func (s projectStores) movePanel(p *panel, m identity.Move, located map[string]Spec) {
	s.monitor.Forget(p.spec.place.Checkout)
	defer delete(p.project.branches, p.spec.place.Checkout)
	if spec, found := located[p.spec.Dir]; found {
		p.spec.place, p.spec.port = spec.place, spec.port
	}
	if m.Path(p.spec.Dir) != p.spec.Dir {
		p.spec.Former, p.spec.LeftBehind = append(slices.Clip(p.spec.Former), p.spec.Dir), p.state.SessionID
	}
	p.spec.Dir, p.folder, p.transcript.path = m.Path(p.spec.Dir), m.Path(p.folder), m.Path(p.transcript.path)
	// One that could not be started while its folder was away comes back as it would at the next start.
	if p.unwoken && !p.isRunning() {
		p.unwoken, p.dormant, p.state.Status, p.state.Reason = false, true, status.Unknown, ""
		if p.cli.IsAgent() {
			p.state.Status = status.Idle
		}
	}
}

// rename gives a project another folder, and the panels of any project that is open there.
func (s projectStores) rename(moved *project, dir string) {
	present := s.project(dir)
	moved.dir = dir
	moved.proposals = s.takeSetAside(dir)
	if present != nil {
		active := s.active
		s.projects = slices.DeleteFunc(s.projects, func(p *project) bool { return p == present })
		moved.proposals = append(moved.proposals, present.proposals...)
		maps.Copy(moved.branches, present.branches)
		for _, p := range present.panels {
			p.project = moved
			s.add(p, WhereRoom, false)
		}
		if s.active = active; active == present {
			s.active = moved
		}
	}
	for _, p := range moved.panels {
		if p.isRunning() {
			s.followCheckout(p, p.run)
		}
	}
}

// moveOpenCodeSession comes before the agent counts as ready, so that no prompt runs in the old folder.
func (s projectStores) moveOpenCodeSession(p *panel, r *run, server status.OpenCodeServer) {
	s.mu.Lock()
	spec, session := p.spec, r.tracker.State().SessionID
	s.mu.Unlock()
	if len(spec.Former) == 0 || session == "" {
		return
	}
	if err := server.MoveSession(r.alive, session, spec.Former, spec.Dir); err != nil && r.alive.Err() == nil {
		s.update(func() {
			s.notice(fmt.Sprintf("OpenCode could not move the conversation of %s to %s (%v). Begin a new one with /new.", p.name, spec.Dir, err))
		})
	}
}
