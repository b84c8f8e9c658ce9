//go:build unix

package triggers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/feed"
	"quay/panels/secrets"
	"quay/panels/settings"
)

func follow(t *testing.T, on settings.On, limit time.Duration) feature.Workspace {
	folders := settings.FoldersUnder(t.TempDir())
	store := settings.Open(folders.Config)
	if err := store.Update(func(s *settings.Settings) { s.On = on }); err != nil {
		t.Fatal(err)
	}
	w := feature.Workspace{Feed: feed.New(), Settings: store, Folders: folders, Mask: secrets.New(store).Mask}
	t.Cleanup(w.Feed.Close)
	Follow(w, func() []string { return []string{"PATH=/usr/bin:/bin"} }, limit)
	return w
}

// lines waits until a command has written so many to a file.
func lines(t *testing.T, w feature.Workspace, name string, count int) []string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(w.Folders.Config, name)); strings.Count(string(text), "\n") >= count {
			return strings.Split(string(text), "\n")[:count]
		}
	}
	t.Fatalf("%s never has %d lines", name, count)
	return nil
}

func TestACommandGetsItsEventsInOrderAndOnlyAsJSON(t *testing.T) {
	w := follow(t, settings.On{Done: "env > environment; cat >> events"}, DefaultLimit)
	const hostile = "$(touch ran) `touch ran` \"; touch ran\n"
	w.Feed.Publish(api.Event{Type: api.EventFailed, Name: "another type"})
	w.Feed.Publish(api.Event{Type: api.EventDone, Name: "DB_PASSWORD=hunter2x9Zq", Text: hostile})
	w.Feed.Publish(api.Event{Type: api.EventDone, Name: "second"})
	var got [2]api.Event
	for i, line := range lines(t, w, "events", 2) {
		if err := json.Unmarshal([]byte(line), &got[i]); err != nil {
			t.Fatal(err)
		}
	}
	if got[0].Text != hostile || strings.Contains(got[0].Name, "hunter2") || got[1].Name != "second" {
		t.Errorf("the command got %+v", got)
	}
	environment, _ := os.ReadFile(filepath.Join(w.Folders.Config, "environment"))
	if _, err := os.Stat(filepath.Join(w.Folders.Config, "ran")); err == nil || strings.Contains(string(environment), "second") {
		t.Errorf("the event's text ran, or is in the environment:\n%s", environment)
	}
}

func TestAFailureIsReportedOnce(t *testing.T) {
	w := follow(t, settings.On{Failed: "echo >> runs; echo no route to the phone >&2; exit 6"}, DefaultLimit)
	for range 3 {
		w.Feed.Publish(api.Event{Type: api.EventFailed})
	}
	lines(t, w, "runs", 3)
	if notices, _ := w.Feed.Latest(); len(notices) != 1 || !strings.Contains(notices[0].Text, "status 6: no route to the phone") {
		t.Errorf("the notices are %+v", notices)
	}
}

func TestACommandIsStoppedAtItsLimitWithWhatItStarted(t *testing.T) {
	w := follow(t, settings.On{Done: "sleep 600 & echo $! >> pids; wait"}, 2*time.Second)
	w.Feed.Publish(api.Event{Type: api.EventDone})
	pid, _ := strconv.Atoi(lines(t, w, "pids", 1)[0])
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		state, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		notices, _ := w.Feed.Latest()
		if ended := syscall.Kill(pid, 0) != nil || strings.Contains(string(state), ") Z"); ended && len(notices) == 1 && strings.Contains(notices[0].Text, "stopped after 2s") {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the command's child has ended: %v; the notices are %+v", ended, notices)
		}
	}
}
