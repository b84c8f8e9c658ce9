package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"quay/bridge/remote/link"
	"quay/bridge/remote/loopback"
	"quay/bridge/remote/mirror"
	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/feed"
	"quay/panels/settings"
	"quay/panels/view"
)

// ServerConfig is the workspace that a Server offers. Its roles are the machine's own, with no hosts joined to them.
type ServerConfig struct {
	User    api.User
	Script  api.Script
	View    *view.View
	Feed    *feed.Feed
	Folders settings.Dirs
	// Home is the user's folder.
	Home string
	// ForLinks is set if this Quay is there for windows elsewhere, even while none is attached.
	ForLinks bool
}

// Server is the host's end.
type Server struct {
	config    ServerConfig
	run       string
	terminals *mirror.Sources

	// mu keeps a visit apart from the making of a report. It is taken before any lock of the workspace.
	mu sync.Mutex
	// attached guards the lists. The last session is the one in use.
	attached sync.Mutex
	sessions []*session
	raised   []raised
}

// NewServer does no work until a window connects.
func NewServer(config ServerConfig) *Server {
	return &Server{config: config, run: rand.Text(), terminals: mirror.NewSources(config.User)}
}

// Serve gives a connection the user's authority until it ends.
func (s *Server) Serve(conn *link.Conn) {
	window := &session{server: s, conn: conn}
	for {
		stream, err := conn.Accept()
		if err != nil {
			return
		}
		switch stream.Purpose {
		case statePurpose:
			go window.follow(wire.NewConn(stream))
		case callPurpose:
			go answerCall(stream, maxCall, window.answer)
		case terminalPurpose:
			go s.terminals.Serve(wire.NewConn(stream))
		case loopbackPurpose:
			go loopback.Serve(stream)
		default:
			stream.Close()
		}
	}
}

func (s *Server) listed() []*session {
	s.attached.Lock()
	defer s.attached.Unlock()
	return slices.Clone(s.sessions)
}

// raised is one of the last keptNotifications.
type raised struct {
	attention.Notification
	at time.Time
}

const keptNotifications = 16

// Notify passes a notification to every attached window, and keeps it for one whose link has just been cut.
func (s *Server) Notify(n attention.Notification) {
	s.attached.Lock()
	defer s.attached.Unlock()
	latest := raised{n, time.Now()}
	s.raised = append(s.raised[max(0, len(s.raised)-keptNotifications+1):], latest)
	for _, window := range s.sessions {
		select {
		case window.notifications <- latest:
		default: // A window that far behind is about to be dropped.
		}
	}
}

func (w *session) answer(ctx context.Context, asked request) reply {
	s := w.server
	roles := map[string]any{userRole: s.config.User, scriptRole: s.config.Script, hostRole: hostSide{hostEnd(s.config)}}
	// What the call does to the panes must start from this window's, and not another's.
	if _, described, _ := findMethod(roles[asked.Role], asked); described.Blocks && !w.isInUse() {
		w.visit(nil, true)
	}
	answer := perform(ctx, roles[asked.Role], asked, atHome(s.config.Home), nil)
	answer.Serial = w.flush(report{})
	return answer
}

// hostEnd implements hostMethods.
type hostEnd ServerConfig

func (h hostEnd) SetProjectSettings(project string, now settings.Project) error {
	return h.User.Settings.Update(func(s *settings.Settings) { s.Projects[project] = now })
}

func (h hostEnd) Quit() { go h.User.Process.Quit() }

// uploadLife is long, as an agent may read a pasted image again later in its session.
const uploadLife = 7 * 24 * time.Hour

func (h hostEnd) KeepFile(extension string, data []byte) (string, error) {
	dir := filepath.Join(h.Folders.Cache, "uploaded")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir) // Whatever stays is tried again at the next upload.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > uploadLife {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	file, err := os.CreateTemp(dir, "pasted-*"+extension)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}
