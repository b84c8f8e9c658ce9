package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"reflect"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"quay/bridge/remote/link"
	"quay/bridge/remote/loopback"
	"quay/bridge/remote/mirror"
	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/paths"
	"quay/panels/settings"
	"quay/panels/view"
)

// host is one other machine, as the window knows it.
type host struct {
	all *Hosts
	// name marks its places, and address is what ssh is given.
	name, address string
	// arrival is what the next connection begins with. Only serve uses it.
	arrival arrival
	link    *link.Link
	pages   Pages
	proxy   *loopback.Proxy
	// A host gets only so much of the user's attention.
	notices, events *rate.Limiter
	closing         sync.Once

	// The rest is guarded by the lock of Hosts.
	state link.State
	// conn is set from a connection's first report until its end.
	conn *connection
	// failures counts the attempts that have ended. fault is why the last was ended from this side.
	failures    int
	fault       string
	gone        bool
	connections int
	awaited     int
	agreed      bool
	questions   []*question

	// runName is the host's own for its run, and run is that run's mark.
	runName string
	run     int64
	home    string
	// workspace is its snapshot without the projects. None of these is ever changed, only replaced.
	workspace *api.Snapshot
	projects  []*api.Project
	settings  *settings.Settings
	mirrors   map[string]*mirror.Mirror
	// styledBy is the local settings that the mirrors have.
	styledBy *settings.Settings
	// moved is set when its view may no longer be as the last visit left it.
	moved bool
	// wishes are the calls under way, and answers what the frame loop was last told.
	wishes  []*wish
	answers map[answerKey]*answer
}

// connection is what ends with one.
type connection struct {
	*link.Conn
	marks inbound
	state *wire.Conn
	// posted are the calls that nobody waits for, in order.
	posted chan func()
	// serial is that of the last report shown. The lock of Hosts guards it.
	serial uint64

	visiting sync.Mutex
	visited  *visit
}

// add needs the lock.
func (all *Hosts) add(address string) (*host, error) {
	if all.closed {
		return nil, errors.New("Quay is quitting.")
	}
	h := &host{
		all: all, name: NameFor(address), address: address, arrival: arrival{Window: rand.Text()}, state: link.State{Phase: link.Connecting},
		notices: rate.NewLimiter(1, 8), events: rate.NewLimiter(50, 1000),
		workspace: &api.Snapshot{}, settings: &settings.Settings{}, answers: map[answerKey]*answer{},
	}
	var err error
	if h.proxy, err = loopback.Listen(h.openLoopback); err != nil {
		return nil, fmt.Errorf("Quay cannot open a port for %s's browser panels: %w", address, err)
	}
	h.pages = all.local.Pages(h.name, &all.User, h.proxy.ChromeFlags())
	config := link.Config{Host: address, Serve: h.serve, Changed: h.linkChanged, Ask: h.ask, Consent: h.consent}
	if dial := all.local.Dial; dial != nil {
		config.Dial = func(ctx context.Context) (*link.Conn, error) { return dial(ctx, address) }
	}
	h.link, all.hosts = link.Start(config), append(all.hosts, h)
	all.any.Store(true)
	return h, nil
}

func (h *host) close() {
	h.closing.Do(func() {
		h.link.Close()
		h.pages.Quit()
		h.proxy.Close()
	})
}

func (h *host) linkChanged(state link.State) {
	h.all.update(func() {
		if state.Warning != "" && state.Warning != h.state.Warning && h.home == "" {
			h.notice(state.Warning)
		}
		if h.state = state; state.Phase == link.Offline {
			h.failures++
		}
	})
}

// why needs the lock.
func (h *host) why() string { return cmp.Or(h.fault, h.state.Why, "The connection was given up.") }

// describe needs the lock.
func (h *host) describe() api.Host {
	s := h.state
	d := api.Host{Name: h.name, Phase: api.HostPhase(s.Phase), Stopped: s.Stopped, Said: s.Said, Warning: s.Warning, Sent: s.Sent, Total: s.Total, Awaited: h.awaited > 0}
	d.Connections = h.connections
	if h.conn == nil && s.Phase == link.Online {
		d.Phase = api.HostConnecting
	}
	if h.conn == nil {
		d.Why = cmp.Or(h.fault, s.Why)
	}
	if len(h.questions) > 0 {
		d.Question = &h.questions[len(h.questions)-1].HostQuestion
	}
	return d
}

func (h *host) online() *connection {
	h.all.mu.Lock()
	defer h.all.mu.Unlock()
	return h.conn
}

func (h *host) errOffline() error {
	return linkDown{fmt.Errorf("The host %s is offline, so nothing was done. Try again when it is back.", h.name)}
}

// linkDown is the error of a call that had no connection, or lost it.
type linkDown struct{ error }

// notice shows a sentence of the host's as that.
func (h *host) notice(text string) {
	if h.notices.Allow() {
		h.all.local.Feed.Notice(fmt.Sprintf("%s: %.1000s", h.name, withoutEscapes(text)))
	}
}

func (h *host) openLoopback() (net.Conn, error) {
	conn := h.online()
	if conn == nil {
		return nil, h.errOffline()
	}
	return conn.Open(loopbackPurpose)
}

const (
	maxPosted = 256
	// reportSpacing keeps a host that never stops reporting from using up the window's processor.
	reportSpacing, reportsAtOnce = 10 * time.Millisecond, 200
)

// serve follows the host's reports until the connection ends, or the host breaks the protocol.
func (h *host) serve(c *link.Conn) {
	defer c.Close()
	stream, err := c.Open(statePurpose)
	if err != nil {
		return
	}
	conn := &connection{Conn: c, marks: inbound{host: h.name}, state: wire.NewConn(stream), posted: make(chan func(), maxPosted)}
	go h.answerHost(conn)
	known, pace := parts{}, rate.NewLimiter(rate.Every(reportSpacing), reportsAtOnce)
	for err = conn.state.Send(h.arrival, nil); err == nil; {
		var news report
		if err = conn.state.Receive(&news, maxReport, inbound{host: h.name}); err == nil {
			err = cmp.Or(h.take(conn, &known, news), pace.Wait(c.Context()))
			h.arrival.Heard = cmp.Or(news.Heard, h.arrival.Heard)
		}
	}
	h.all.update(func() {
		if h.conn = nil; errors.Is(err, wire.ErrMalformed) {
			h.fault = fmt.Sprintf("Quay closed the connection, because %v.", err)
		} else if errors.Is(err, errItself) {
			h.fault = err.Error()
		}
		for _, m := range h.mirrors {
			m.Connect(nil)
		}
	})
}

// begin is for a connection's first report, and needs the lock.
func (h *host) begin(conn *connection, first report) {
	if first.Run != h.runName || h.run == 0 {
		h.all.serial++
		delete(h.all.runs, h.run)
		h.runName, h.run, h.all.runs[h.all.serial] = first.Run, h.all.serial, h.name
	}
	conn.marks.run, h.home = h.run, cmp.Or(first.Home, paths.On(h.name, "/"))
	clear(h.answers)
}

// keepUp does a connection's work in the background, from its first report on.
func (h *host) keepUp(conn *connection) {
	go func() {
		for {
			select {
			case call := <-conn.posted:
				call()
			case <-conn.Done():
				return
			}
		}
	}()
	changes, cancel := h.all.local.Feed.Subscribe()
	defer cancel()
	for {
		h.visit(conn)
		time.Sleep(reportPause)
		select {
		case <-changes:
		case <-conn.Done():
			return
		}
	}
}

// visit tells the host what the window shows of it, if that has changed. It learns nothing of other machines.
func (h *host) visit(conn *connection) {
	conn.visiting.Lock()
	defer conn.visiting.Unlock()
	palette := h.all.local.TerminalOptions().Palette
	h.all.mu.Lock()
	state := h.all.local.View.State()
	now := &visit{view.State{WindowOpen: state.WindowOpen, Panes: map[string]view.Panes{}}, h.all.local.View.InFront(), palette}
	for _, p := range h.projects {
		if now.View.Panes[p.ID] = state.Panes[p.ID]; p.ID == state.Shown {
			now.View.Shown = p.ID
		}
	}
	if now.View.Cover.On = state.Cover.On; panelsOf(h.projects)[state.Cover.Showing] != nil {
		now.View.Cover = state.Cover
	}
	if h.moved {
		conn.visited, h.moved = nil, false
	}
	h.all.mu.Unlock()
	if !reflect.DeepEqual(now, conn.visited) {
		conn.visited = now
		_ = conn.state.Send(*now, outbound(conn.marks)) // The reader of reports fails too.
	}
}
