package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

const noticeService, noticePath = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"

// noticeServer is the desktop's notification server, on a real session bus of the test's own.
type noticeServer struct {
	q    *rig.Quay
	conn *dbus.Conn

	mu sync.Mutex
	// shown has the text of each notification. Its id is its position plus one.
	shown []string
}

// startSessionBus gives Quay a session bus, and returns the test's connection to it.
func startSessionBus(t *testing.T, q *rig.Quay) (conn *dbus.Conn) {
	address, config := q.Env["DBUS_SESSION_BUS_ADDRESS"], filepath.Join(q.Root, "bus.conf")
	q.WriteFile(config, `<busconfig><listen>`+address+`</listen><policy context="default">
		<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`)
	daemon := q.Command("dbus-daemon", "--nofork", "--config-file", config)
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	go daemon.Wait()
	q.Wait("the session bus", func() bool {
		conn, _ = dbus.Connect(address)
		return conn != nil
	})
	t.Cleanup(func() { conn.Close() })
	return conn
}

func startNoticeServer(t *testing.T, q *rig.Quay) *noticeServer {
	s := &noticeServer{q: q, conn: startSessionBus(t, q)}
	if err := s.conn.Export(s, noticePath, noticeService); err != nil {
		t.Fatal(err)
	}
	if _, err := s.conn.RequestName(noticeService, 0); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *noticeServer) Notify(_ string, _ uint32, _, title, body string, actions []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Index(actions, "default") != 0 {
		title = "with nothing to click"
	}
	s.shown = append(s.shown, title+": "+body)
	return uint32(len(s.shown)), nil
}

func (s *noticeServer) wait(text string) (id uint32) {
	s.q.Wait("a notification of "+text, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		id = uint32(1 + slices.IndexFunc(s.shown, func(shown string) bool { return strings.Contains(shown, text) }))
		return id > 0
	})
	return id
}

func TestANotificationSaysWhatHappenedAndAClickGoesThere(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	desktop, played := startNoticeServer(t, q), filepath.Join(q.Root, "played")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), "version = 1\nsounds = true\n")
	q.WriteFile(filepath.Join(q.Bin, "pw-play"), "#!/bin/sh\necho $(head -c 4 \"$1\") $(basename \"$1\") >> "+played+"\n")
	heard := func(file string) {
		q.Wait("the sound "+file, func() bool {
			log, _ := os.ReadFile(played) // absent until the first
			return strings.Contains(string(log), "RIFF "+file)
		})
	}
	w := q.Display(1)
	q.Serve()
	q.Model.On("which tag", model.Say("Use a <b> tag."))
	q.Model.On("tidy up", model.Shell("rm -r build"))
	q.Agent("claude", "careless", "--skip-permissions")
	careful := q.Agent("claude", "careful")
	click := func(id uint32) { desktop.conn.Emit(noticePath, noticeService+".ActionInvoked", id, "default") }

	q.Run("send", "careful", "which tag", "--wait")
	desktop.wait("careful is done: Use a &lt;b&gt; tag.")
	heard("done.wav")
	rig.Post(careful, "careless", "hello")
	held := desktop.wait("careless needs you: A message from careful is held")
	heard("needs-you.wav")
	q.Run("send", "careful", "tidy up")
	asked := desktop.wait("careful needs you: Run rm -r build")

	click(asked)
	rig.WaitFocused(q, w, "careful")
	w.Key("ctrl+shift+m")
	rig.WaitFocused(q, w, "Memory")
	click(held)
	rig.WaitFocused(q, w, "careless")
}
