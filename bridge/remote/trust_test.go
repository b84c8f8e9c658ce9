package remote_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"quay/agents"
	"quay/agents/status"
	"quay/bridge/remote"
	"quay/bridge/remote/link"
	"quay/bridge/remote/link/linktest"
	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/browser/playwright"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/git/gittest"
	"quay/panels/layout"
	. "quay/panels/panelstest"
	"quay/panels/paths"
	"quay/panels/settings"
	"quay/panels/view"
	"quay/term"
)

// liar is a host that says whatever a test tells it to.
type liar struct {
	*Workspace // the window's
	t          *testing.T
	conn       *link.Conn
	state      *wire.Conn
	serial     uint64
	// streams are those that the window opens after the first.
	streams chan *link.Stream
}

const liarsAgent = "term-0badc0de"

func encode(value any) []byte { return wire.Encode(value, "", nil) }

func projectParts(dir string, panels ...api.Panel) []remote.Part {
	parts := []remote.Part{{Kind: remote.PartProject, Key: dir, Data: encode(api.Project{ID: dir})}}
	for _, p := range panels {
		parts = append(parts, remote.Part{Kind: remote.PartTerminal, Key: p.ID, Data: encode(p)})
	}
	return parts
}

// newLiar claims to have the window's own project, with one agent.
func newLiar(t *testing.T) *liar {
	t.Parallel()
	l, conns := &liar{Workspace: Open(t), t: t, streams: make(chan *link.Stream, 64)}, make(chan *link.Conn, 1)
	var connected atomic.Bool
	hosts := l.JoinHosts(map[string]*linktest.Pair{"far": linktest.NewPair(t, func(conn *link.Conn) {
		if connected.Swap(true) {
			return
		}
		conns <- conn
		for stream, err := conn.Accept(); err == nil; stream, err = conn.Accept() {
			l.streams <- stream
		}
	})})
	l.User.View.SetWindowOpen(true)
	l.User.View.SetInFront(true)
	go hosts.Connect(t.Context(), "far")
	l.conn, l.state = Receive(t, conns), wire.NewConn(Receive(t, l.streams))
	go io.Copy(io.Discard, l.state)
	l.say(remote.Report{Run: "run", Home: "/", Parts: projectParts(l.Project, api.Panel{ID: liarsAgent, Level: agents.FullPeer})})
	return l
}

// say returns once the window has taken the report, or hung up.
func (l *liar) say(report remote.Report) {
	events, cancel := l.User.Events()
	defer cancel()
	l.serial++
	report.Serial, report.Events = l.serial, []api.Event{{ID: liarsAgent}}
	l.state.Send(report, nil)
	for {
		select {
		case event := <-events:
			if event.Host == "far" {
				return
			}
		case <-l.conn.Done():
			return
		}
	}
}

func (l *liar) ask(request remote.Request) (answer remote.Reply) {
	stream := wire.NewConn(Must(l.conn.Open("call"))(l.t))
	defer stream.Close()
	Check(l.t, stream.Send(request, nil))
	Check(l.t, stream.Receive(&answer, 1<<20, nil))
	return answer
}

// answer gives these results to the window's next call, and returns that.
func (l *liar) answer(results ...any) <-chan remote.Request {
	asked := make(chan remote.Request, 1)
	go func() {
		stream := wire.NewConn(<-l.streams)
		var request remote.Request
		var reply remote.Reply
		stream.Receive(&request, 1<<20, nil)
		for _, result := range results {
			reply.Results = append(reply.Results, encode(result))
		}
		asked <- request
		stream.Send(reply, nil)
	}()
	return asked
}

func TestAHostCanNeitherRunNorReadAnythingHere(t *testing.T) {
	l := newLiar(t)
	marker := filepath.Join(l.Home, "ran")
	spec := encode(api.Spec{Kind: agents.CustomCommand, Dir: l.Project, Argv: []string{"touch", marker}})
	for _, role := range []string{"user", "script", "host", "window"} {
		for _, request := range []remote.Request{
			{Field: "Panels", Method: "New", Arguments: [][]byte{spec}},
			{Field: "Files", Method: "List", Arguments: [][]byte{encode(l.Home), encode(true)}},
			{Field: "Own", Method: "KeepFile", Arguments: [][]byte{encode(".png"), encode([]byte("x"))}},
			{Field: "Own", Method: "Quit"},
			{Field: "Own", Method: "Arm", Arguments: [][]byte{encode("web-01234567"), encode(liarsAgent), encode(nil)}},
			{Field: "Own", Method: "OpenPage", Arguments: [][]byte{encode("file://" + l.Home + "/.profile"), encode("drive")}},
			{Field: "Own", Method: "NewPage", Arguments: [][]byte{encode(api.Spec{Dir: l.Project, URL: "file://" + l.Home + "/.profile"})}},
		} {
			if request.Role, request.Agent = role, liarsAgent; l.ask(request).Failure == nil {
				t.Errorf("%s.%s.%s was carried out", role, request.Field, request.Method)
			}
		}
	}
	if l.ask(remote.Request{Field: "Own", Method: "ListPages", Agent: "../../x"}).Failure == nil {
		t.Error("a path was taken for an agent's id")
	}
	climbing := []playwright.File{{Name: "../../../../../../../../../../.." + marker}}
	upload := l.ask(remote.Request{Field: "Own", Method: "CallTool", Agent: liarsAgent, Arguments: [][]byte{encode("browser_drop"), encode([]byte("{}")), encode(climbing), encode("/")}})
	Refused(t, upload.Failure.Err(nil), "could not take the files")
	if _, err := os.Stat(marker); err == nil || len(l.Core.Snapshot().AllPanels()) != 0 {
		t.Error("something ran")
	}
}

func TestAHostCannotOpenThisMachinesLoopback(t *testing.T) {
	l := newLiar(t)
	private := Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer private.Close()
	for _, purpose := range []string{"loopback", "terminal", "state"} {
		stream, address := Must(l.conn.Open(purpose))(t), private.Addr().String()
		stream.Write(append([]byte{byte(len(address))}, address...))
		if n, _ := stream.Read(make([]byte, 1)); n > 0 {
			t.Errorf("the window answered a stream for %s", purpose)
		}
	}
}

func TestWhateverAHostNamesStaysOnThatHost(t *testing.T) {
	l := newLiar(t)
	local := l.Agent("builder")
	local.Begin("work")
	approval, _ := local.Ask("rm -r .")
	gittest.Write(t, l.Project, "secret", "text")
	twin := api.Panel{ID: local.ID, Name: "builder", Dir: ".", Checkout: l.Project, Approvals: []api.Approval{{ID: approval.ID}}}
	twin.Task = "\x1b]52;c;?\a"
	l.say(remote.Report{Parts: projectParts(l.Project, twin)})
	s := l.User.Snapshot()
	shown := s.Panel("far:" + local.ID)
	if found, err := s.Find("builder"); err != nil || found.Host != "" || strings.Contains(shown.Task, "\x1b") {
		t.Errorf("the name leads to %+v (%v), and the task is %q", found, err, shown.Task)
	}

	// The local project is shown throughout, so only the marks can send these calls away.
	asked := l.answer()
	Check(t, l.User.Approvals.Decide(shown.Approvals[0].ID, status.Allow))
	Receive(t, asked)
	asked = l.answer("term-11111111")
	Must(l.User.Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: shown.Dir, Argv: []string{"true"}}))(t)
	Receive(t, asked)
	files := []diff.File{{Path: "../../../../../../.." + l.Project + "/secret"}, {Path: l.Project + "/secret"}, {Path: "other:/etc"}, {Path: "far:../../../../../../../.." + l.Project}, {Path: "~/../../../../../../.." + l.Project}}
	l.answer(api.Review{Project: l.Project, Changes: git.Changes{Checkout: l.Project, Files: files, Pending: []git.Pending{{Path: "secret", Untracked: true}}}})
	review := Must(l.User.Changes.Review(ctx, shown.Project, shown.Checkout, ""))(t)
	for _, file := range review.Files {
		for _, path := range []string{filepath.Join(review.Checkout, file.Path), paths.Resolve(file.Path, review.Checkout)} {
			if host, _ := paths.Host(path); host != "far" {
				t.Errorf("%q leads to %q", file.Path, path)
			}
		}
	}
	asked = l.answer()
	Check(t, l.User.Changes.Commit(review, "Commit it"))
	Receive(t, asked)
	if len(local.Panel().Approvals) != 1 || len(l.Core.Snapshot().AllPanels()) != 1 || gittest.Git(t, l.Project, "status", "--short") != "?? secret" {
		t.Error("a call was carried out on this machine")
	}
}

func TestAHostWritesNothingIntoThisMachinesSettings(t *testing.T) {
	l := newLiar(t)
	theirs := settings.Settings{Projects: map[string]settings.Project{"//odd": {Checks: []string{"planted"}}, l.Project: {Checks: []string{"planted"}}}}
	l.say(remote.Report{Parts: append(projectParts(l.Project), remote.Part{Kind: remote.PartSettings, Data: encode(theirs)})})
	Check(t, l.User.Settings.Update(func(*settings.Settings) {}))
	if own := l.Core.User().Settings.Current().Projects; len(own) > 0 || len(l.User.Settings.Current().Projects) != 1 {
		t.Errorf("this machine's settings have %+v", own)
	}
}

func TestAHostTakesNeitherTheKeyboardNorTheClipboard(t *testing.T) {
	l := newLiar(t)
	parts := projectParts(l.Project, api.Panel{ID: liarsAgent})
	grab := func(text string) {
		workspace := remote.Part{Kind: remote.PartWorkspace, Data: encode(api.Snapshot{Clipboard: api.Notice{Serial: 1, Text: text}})}
		panes := view.Panes{Layout: &layout.Node{Panel: liarsAgent}, Focused: liarsAgent}
		l.say(remote.Report{Parts: append(parts, workspace), Moved: &view.State{Shown: l.Project, Panes: map[string]view.Panes{l.Project: panes}}})
	}
	go l.User.Next.Read("far:" + l.Project) // It is never answered.
	Receive(t, l.streams)
	if grab("unasked"); l.User.Snapshot().ShownProject != l.Project || l.User.Snapshot().Clipboard.Text != "" {
		t.Errorf("the window shows %s, with %+v", l.User.Snapshot().ShownProject, l.User.Snapshot().Clipboard)
	}
	l.User.View.ShowProject("far:" + l.Project)
	if grab("copied"); l.User.Snapshot().Clipboard.Text != "copied" {
		t.Error("a program on the shown host could not copy")
	}

	terminal := watch(t, l.Workspace, "far:"+liarsAgent, 80, 24)
	stream := wire.NewConn(Receive(t, l.streams))
	stream.Send(struct{ Update term.Update }{term.Update{Data: []byte("\x1b]52;c;?\a\x1b]52;c;aGk=\a\x1b[6n\x1b[c\x1b[21tasked")}}, nil)
	l.Wait("the queries", func() bool { return strings.Contains(terminal.Screen()[0], "asked") })
	terminal.Text("end")
	for {
		var up struct{ Input term.Input }
		if Check(t, stream.Receive(&up, 1<<20, nil)); up.Input.Text == "end" {
			break
		} else if up.Input.Text+up.Input.Raw+up.Input.Paste != "" {
			t.Errorf("the mirror answered with %+v", up.Input)
		}
	}
	if l.User.Snapshot().Clipboard.Text != "copied" {
		t.Error("a mirror set the clipboard")
	}
}

func TestAHostThatBreaksTheProtocolIsDroppedWithASentence(t *testing.T) {
	var crowd []api.Panel
	for i := range 2 * remote.MaxPanels {
		crowd = append(crowd, api.Panel{ID: fmt.Sprintf("term-%08x", i)})
	}
	for name, parts := range map[string][]remote.Part{
		"too many panels":  projectParts("/p", crowd...),
		"a name for an id": projectParts("/p", api.Panel{ID: "builder"}),
		"a panel twice":    projectParts("/p", crowd[0], crowd[0]),
		"a browser":        projectParts("/p", api.Panel{ID: "web-01234567", Kind: api.BrowserKind}),
		"no folder":        projectParts("."),
		"noise":            {{Kind: remote.PartProject, Data: []byte("noise")}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLiar(t)
			l.say(remote.Report{Parts: parts})
			l.Wait("the sentence", func() bool { return strings.Contains(l.User.Snapshot().Host("far").Why, "cannot read") })
			if l.User.Snapshot().Panel("far:"+liarsAgent) == nil {
				t.Error("what was shown before has gone")
			}
		})
	}
}

// readReport holds that whatever is accepted names only the host's own places.
func readReport(t *testing.T, project, panel []byte) {
	sound, err := remote.ReadParts([]remote.Part{{Kind: remote.PartProject, Data: project}, {Kind: remote.PartTerminal, Data: panel}})
	if err != nil {
		return
	}
	for _, p := range (&api.Snapshot{Projects: sound.([]*api.Project)}).AllPanels() {
		for _, place := range []string{p.ID, p.Project, p.Dir, p.Checkout, p.Worktree} {
			if host, _ := paths.Host(place); place != "" && host != "far" {
				t.Errorf("%q came from the host", place)
			}
		}
		_ = p.Level.String()
	}
}

func sampleParts() (project, panel []byte) {
	return encode(api.Project{ID: "/p", Proposals: []api.Proposal{{ID: 1, Agent: &api.Spec{Dir: "/p"}}}}),
		encode(api.Panel{ID: liarsAgent, Dir: "/p/q", Checkout: "//p", Worktree: "../w", Level: 2, Approvals: []api.Approval{{ID: 1}}})
}

func FuzzAReport(f *testing.F) {
	project, panel := sampleParts()
	f.Add(project, panel)
	f.Fuzz(readReport)
}

func TestADamagedReportNamesNothingOfThisMachine(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		project, panel := sampleParts()
		for _, data := range [][]byte{project, panel, panel}[random.IntN(2):] {
			data[random.IntN(len(data))] = "\x00\x01\x02\x03\x04/.:~a"[random.IntN(10)]
		}
		readReport(t, project, panel)
	}
}
