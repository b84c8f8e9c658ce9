package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"quay/bridge/remote/link"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/feed"
	"quay/panels/paths"
	"quay/panels/settings"
	"quay/panels/store"
	"quay/panels/view"
	"quay/term"
)

// Local is the workspace of the window's machine.
type Local struct {
	User   api.User
	Script api.Script
	// View holds the hosts' projects as well, and Feed tells of their changes.
	View    *view.View
	Feed    *feed.Feed
	Folders settings.Dirs
	// Notify raises a notification in the background, unless the user is looking or wants none.
	Notify          func(attention.Notification)
	TerminalOptions func() term.Options
	SaveFailed      func(error)
	// Pages makes the browser panels of a host. user includes the hosts, and Chrome gets the flags.
	Pages func(host string, user *api.User, chromeFlags []string) Pages
	// Server, if set, is this machine's own, which cannot be its host.
	Server *Server
	// Dial replaces ssh, in tests.
	Dial func(ctx context.Context, host string) (*link.Conn, error)
}

// Hosts joins the hosts' workspaces to the local one. It implements api.Hosts.
type Hosts struct {
	// User and Script are the roles over all the machines.
	User   api.User
	Script api.Script

	local Local
	file  *store.File[savedHosts]
	// any is set while there are hosts.
	any atomic.Bool

	// mu guards the rest, and each host's state. Nothing that waits is done under it, so
	// the frame loop may take it. It comes before the locks of the view, the pages and the terminals.
	mu     sync.Mutex
	hosts  []*host
	closed bool
	// serial numbers questions and the runs of hosts, and runs leads from the second to a host's name.
	serial int64
	runs   map[int64]string
	merged merged
}

// Join brings back the hosts that were in the window. They connect in the background.
func Join(local Local) *Hosts {
	all := &Hosts{local: local, runs: map[int64]string{}, file: store.NewFile[savedHosts](filepath.Join(local.Folders.Data, "hosts.json"), savedVersion)}
	all.joinRoles()
	all.restore()
	return all
}

// Close ends the links. The hosts' agents go on.
func (all *Hosts) Close() {
	all.reportUnsaved(all.file.Close(all.saved))
	all.mu.Lock()
	all.closed = true
	all.mu.Unlock()
	var closing sync.WaitGroup
	for _, h := range all.listed() {
		closing.Go(h.close)
	}
	closing.Wait()
}

// update changes what a snapshot shows. The feed hears of it before the lock is free, so no
// reader can find a panel in the latest snapshot that has no surface.
func (all *Hosts) update(change func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	defer all.local.Feed.Changed()
	change()
}

// await returns once done, which is called with the lock held, says so.
func (all *Hosts) await(ctx context.Context, done func() bool) error {
	changes, cancel := all.local.Feed.Subscribe()
	defer cancel()
	for {
		all.mu.Lock()
		finished := done()
		all.mu.Unlock()
		if finished {
			return nil
		}
		select {
		case <-changes:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (all *Hosts) listed() []*host {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.hosts)
}

// named needs the lock. It returns nil if there is no such host.
func (all *Hosts) named(name string) *host {
	if i := slices.IndexFunc(all.hosts, func(h *host) bool { return h.name == name }); i >= 0 {
		return all.hosts[i]
	}
	return nil
}

// of returns the host of a folder or a panel, or nil for this machine's.
func (all *Hosts) of(place string) *host {
	if !all.any.Load() {
		return nil
	}
	name, _ := paths.Host(place)
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.named(name)
}

// NameFor is what marks the places of the host that ssh knows by address, which may hold colons and slashes.
func NameFor(address string) string {
	name := strings.Map(func(r rune) rune {
		if paths.IsHostName("aa" + string(r)) {
			return r
		}
		return '+'
	}, strings.TrimPrefix(address, "ssh://"))
	if !paths.IsHostName(name) {
		name = "+" + name
	}
	return name
}

// Names implements api.Hosts.
func (all *Hosts) Names() []string { return link.Names() }

// Connect implements api.Hosts. A host that has never answered is dropped again.
func (all *Hosts) Connect(ctx context.Context, address string) (home string, err error) {
	return all.connect(ctx, address, false)
}

// ConnectAgreed is Connect for a user who named the host on the command line, and so is told of an installation and not asked.
func (all *Hosts) ConnectAgreed(ctx context.Context, address string) (home string, err error) {
	return all.connect(ctx, address, true)
}

func (all *Hosts) connect(ctx context.Context, address string, agreed bool) (home string, err error) {
	if err := link.CheckName(address); err != nil {
		return "", err
	}
	var h *host
	var failures int
	all.update(func() {
		if h = all.named(NameFor(address)); h == nil {
			if h, err = all.add(address); err != nil {
				return
			}
		} else if h.state.Phase != link.Connecting { // A retry would give up a login at which the user may be signing in.
			h.link.Retry()
		}
		h.awaited, h.agreed, failures = h.awaited+1, agreed, h.failures
	})
	if err != nil {
		return "", err
	}
	err = all.await(ctx, func() bool { return h.conn != nil || h.failures > failures || h.gone })
	var unused bool
	all.update(func() {
		if h.awaited, h.agreed, home = h.awaited-1, false, h.home; err == nil && h.conn == nil {
			err = fmt.Errorf("Quay could not connect to %s. %s", h.name, h.why())
		}
		unused = home == "" && h.awaited == 0 && len(h.projects) == 0
	})
	if unused {
		all.Disconnect(h.name)
	}
	return home, err
}

// Retry implements api.Hosts.
func (all *Hosts) Retry(name string) {
	if h := all.of(paths.On(name, "")); h != nil {
		h.link.Retry()
	}
}

// Disconnect implements api.Hosts.
func (all *Hosts) Disconnect(name string) {
	var h *host
	all.update(func() {
		if h = all.named(name); h != nil {
			h.gone, all.hosts = true, slices.DeleteFunc(all.hosts, func(other *host) bool { return other == h })
			all.any.Store(len(all.hosts) > 0)
			h.show(nil, nil, api.WhereRoom)
			all.merged.settings = nil
		}
	})
	if h != nil {
		h.pages.KeepOnly(nil)
		h.close()
	}
}

// Uninstall implements api.Hosts.
func (all *Hosts) Uninstall(ctx context.Context, name string) error {
	h := all.of(paths.On(name, ""))
	if h == nil {
		return fmt.Errorf("%s is not one of the window's hosts.", name)
	}
	all.update(func() { h.awaited++ })
	defer all.update(func() { h.awaited-- })
	if conn := h.online(); conn != nil {
		if err := h.wait(ownCall[hostMethods](hostRole, "Quit", nil), &clues{}); err != nil && conn.Err() == nil {
			return err
		}
		select {
		case <-conn.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	h.link.Close()
	_, err := link.Login{Host: h.address, Ask: h.ask}.Remove(ctx)
	all.Disconnect(name)
	return err
}

// maxUpload is as much as a clipboard may hold.
const maxUpload = 64 << 20

// Upload implements api.Hosts.
func (all *Hosts) Upload(project, file string) (path string, err error) {
	h := all.of(project)
	if h == nil {
		return file, nil
	}
	if info, err := os.Stat(file); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || info.Size() > maxUpload {
		return "", fmt.Errorf("Only a file of up to %d MB can be sent to %s.", maxUpload>>20, h.name)
	}
	data, err := os.ReadFile(file)
	if err == nil {
		err = h.wait(ownCall[hostMethods](hostRole, "KeepFile", []any{filepath.Ext(file), data}, &path), &clues{})
	}
	return path, err
}

// question is one that waits for the user. Its channel has room for the one answer, which is nil for a refusal.
type question struct {
	api.HostQuestion
	answer chan *string
}

var errDeclined = errors.New("The question was not answered.")

func (h *host) ask(ctx context.Context, prompt link.Prompt) (string, error) {
	all, q := h.all, &question{api.HostQuestion{Kind: api.HostQuestionKind(prompt.Kind), Text: prompt.Text}, make(chan *string, 1)}
	all.update(func() {
		all.serial++
		q.ID, h.questions = int(all.serial), append(h.questions, q)
	})
	defer all.update(func() { h.questions = slices.DeleteFunc(h.questions, func(other *question) bool { return other == q }) })
	select {
	case answer := <-q.answer:
		if answer == nil {
			return "", errDeclined
		} else if q.Kind != api.AskSecret {
			return "yes", nil
		}
		return *answer, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (h *host) consent(ctx context.Context, install link.Install) bool {
	h.all.mu.Lock()
	agreed := h.agreed
	h.all.mu.Unlock()
	if agreed {
		h.all.local.Feed.Notice(install.Sentence())
		return true
	}
	_, err := h.ask(ctx, link.Prompt{Kind: link.PromptKind(api.AskInstall), Text: install.Sentence()})
	return err == nil
}

// Answer implements api.Hosts.
func (all *Hosts) Answer(id int, secret string) { all.settle(id, &secret) }

// Decline implements api.Hosts.
func (all *Hosts) Decline(id int) { all.settle(id, nil) }

func (all *Hosts) settle(id int, answer *string) {
	all.update(func() {
		for _, h := range all.hosts {
			h.questions = slices.DeleteFunc(h.questions, func(q *question) bool {
				if q.ID == id {
					q.answer <- answer
				}
				return q.ID == id
			})
		}
	})
}
