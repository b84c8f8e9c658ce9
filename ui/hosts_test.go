package ui

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"log"
	"log/slog"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"quay/bridge/remote"
	"quay/bridge/remote/link/linktest"
	"quay/bridge/remote/stubs"
	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/ui/uitest"
)

// nonsense is a workspace whose state and answers have every field chosen at random.
type nonsense struct {
	api.State
	random *rand.Rand
	now    atomic.Pointer[api.Snapshot]
}

func (n *nonsense) Snapshot() *api.Snapshot { return n.now.Load() }

func (n *nonsense) Active() bool { return true }

// Call answers by the round and the method, so that the order of the window's calls changes nothing.
func (n *nonsense) Call(method string, _, results []any) bool {
	round := n.Snapshot().Projects[0].Messages
	own := &nonsense{random: rand.New(rand.NewPCG(uint64(round), uint64(crc32.ChecksumIEEE([]byte(method)))))}
	for _, result := range results {
		own.fill(reflect.ValueOf(result).Elem(), 0)
	}
	return true
}

var nonsenseTexts = []string{
	"", "\n", "\xff", "/", "a\nb", strings.Repeat("long ", 200), "term-00000000", "term-00000001", "term-ffffffff",
	"idle", "working", "waiting", "exited", "error", "claude", "reader", "changes", "OPEN", "proposed", "running",
}

func (n *nonsense) fill(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case !v.CanSet() || depth > 7:
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(n.random.Int64N(4e9), 0)))
	case kind == reflect.Bool:
		v.SetBool(n.random.IntN(2) == 0)
	case v.CanInt():
		v.SetInt([]int64{0, 0, 1, 2, 3, -1, 99, 1 << 40}[n.random.IntN(8)])
	case v.CanUint():
		v.SetUint(uint64(n.random.IntN(9)))
	case v.CanFloat():
		v.SetFloat(n.random.NormFloat64() * 1e3)
	case kind == reflect.String:
		v.SetString(nonsenseTexts[n.random.IntN(len(nonsenseTexts))])
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		n.fill(v.Elem(), depth)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		for range n.random.IntN(3) {
			item := reflect.New(v.Type().Elem()).Elem()
			if n.fill(item, depth+1); item.Kind() != reflect.Pointer || !item.IsNil() {
				v.Set(reflect.Append(v, item))
			}
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.Kind() != reflect.Pointer || n.random.IntN(2) == 0 {
				n.fill(field, depth+1)
			}
		}
	}
}

// next keeps only the ids sound, as the window hangs up on a host that does not.
func (n *nonsense) next(round int) {
	s, project := &api.Snapshot{}, &api.Project{}
	n.fill(reflect.ValueOf(s).Elem(), 4)
	n.fill(reflect.ValueOf(project).Elem(), 0)
	project.ID, project.Messages, project.Panels, s.Projects = "/p", round, nil, []*api.Project{project}
	for i := range 3 {
		p := &api.Panel{}
		n.fill(reflect.ValueOf(p).Elem(), 0)
		p.ID, project.Panels = fmt.Sprintf("term-%08x", i), append(project.Panels, p)
	}
	n.now.Store(s)
}

// faults counts what the log says could not be drawn.
type faults struct{ count atomic.Int32 }

func watchFaults(t *testing.T) *faults {
	f, before := &faults{}, slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(f, nil)))
	t.Cleanup(func() { slog.SetDefault(before); log.SetOutput(os.Stderr) })
	return f
}

func (f *faults) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("could not be drawn")) {
		f.count.Add(1)
	}
	return os.Stderr.Write(line)
}

type brokenDialog struct{}

func (brokenDialog) Layout(gtx layout.Context) {
	clip.Rect{}.Push(gtx.Ops)
	panic("made up for the test")
}

func TestADialogThatAHostBreaksCostsOnlyItself(t *testing.T) {
	faults := watchFaults(t)
	w := uitest.OnWith(t, panelstest.OpenJoined(t).Near, features)
	w.OpenDialog(brokenDialog{})
	if w.Draw(); w.Dialog() != nil || faults.count.Load() != 1 {
		t.Errorf("after %d faults the dialog is %T", faults.count.Load(), w.Dialog())
	}
	w.Press("P", key.ModCtrl|key.ModShift)
	w.DrawUntil(func() bool { return w.Dialog() != nil })
}

func TestTheWindowDrawsWhateverAHostSays(t *testing.T) {
	faults := watchFaults(t)
	near, far := panelstest.Open(t), panelstest.Open(t)
	state, user := &nonsense{State: far.User.State, random: rand.New(rand.NewPCG(19, 19))}, far.User
	state.next(0)
	user.State = state
	for _, field := range reflect.ValueOf(&user).Elem().Fields() {
		if !field.IsNil() {
			stubs.Wrap(field, state)
		}
	}
	server := remote.NewServer(remote.ServerConfig{User: user, View: far.Core.Shared().View, Feed: far.Core.Shared().Feed, Folders: far.Folders, Home: far.Home})
	pair := linktest.NewPair(t, server.Serve)
	panelstest.Must(near.JoinHosts(map[string]*linktest.Pair{"far": pair}).Connect(t.Context(), "far"))(t)
	w := uitest.OnWith(t, near, features)
	const rounds = 6
	for round := 1; round <= rounds; round++ {
		state.next(round)
		far.Core.Shared().Feed.Changed()
		near.Wait("the host's state", func() bool { return w.User().Snapshot().Project("far:/p").Messages == round })
		if round == rounds { // A call that has no error to give then answers with zeros.
			pair.Down()
		}
		for _, id := range strings.Fields("overview orders next messages palette panel_menu projects read_request review_order review_proposal edit_follow_up kept_worktrees new_terminal " +
			"memory memory_of_file new_task fork swarm finish undo_turn redo_turn changes open_file open_worktree remove_worktree remove_this_worktree trust_filters " +
			"workspace_settings open_project run_project update_task refresh_pull_request") {
			if w.Commands().ByID[id] == nil {
				t.Fatalf("there is no command %s", id)
			}
			w.User().View.Focus(fmt.Sprintf("far:term-%08x", round%3))
			w.Draw()
			w.AfterLayout = func(gtx layout.Context) { w.AfterLayout = nil; w.Run(gtx, id) }
			w.DrawUntil(func() bool { return true })
			for range 3 { // What a view reads in the background comes after this answer.
				w.User().Projects.Lost()
				w.Draw()
			}
			if id != "palette" && id != "panel_menu" { // Those could run any command.
				w.Press(key.NameReturn, 0)
				w.DrawUntil(func() bool { return true })
			}
			w.Press(key.NameEscape, 0)
			w.CloseDialog(w.Dialog())
			if w.CloseView(); faults.count.Swap(0) > 0 {
				t.Errorf("%s could not be drawn in round %d", id, round)
			}
		}
	}
}
