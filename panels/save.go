package panels

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/layout"
	"quay/panels/settings"
	"quay/term/exactjson"
)

const (
	workspaceVersion = 1
	// saveRetry is how soon a disk that was full is tried again, if nothing changes first.
	saveRetry = 5 * time.Second
)

// savedWorkspace is what comes back after a quit or a reboot. It is on disk, so
// it holds no token, and nothing of arming.
type savedWorkspace struct {
	Active   string         `json:"active,omitempty"`
	Projects []savedProject `json:"projects"`
}

type savedProject struct {
	Dir     string       `json:"dir"`
	Layout  *layout.Node `json:"layout,omitempty"`
	Focused string       `json:"focused,omitempty"`
	Zoomed  bool         `json:"zoomed,omitempty"`
	Panels  []savedPanel `json:"panels,omitempty"`
}

type savedPanel struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Spec has no prompt: a launch prompt is never given twice.
	Spec Spec `json:"spec"`
	// Session is the conversation to resume, and Task what it was about.
	Session string `json:"session,omitempty"`
	Task    string `json:"task,omitempty"`
	// Transcript is the conversation's file, if Quay has seen it.
	Transcript string `json:"transcript,omitempty"`
	// Talked is set if there was a conversation, whether or not its id is known.
	Talked bool `json:"talked,omitempty"`
	// Exited says how a program ended that is not to be started again unasked.
	Exited string `json:"exited,omitempty"`
	// Folder is where a shell had got to.
	Folder string `json:"folder,omitempty"`
	// Identity is a browser's cookie jar, and Opener the agent that opened it.
	Identity string `json:"identity,omitempty"`
	Opener   string `json:"opener,omitempty"`
}

// runNote is what a later Quay needs to go on with a program that is still
// running. It lives only in the keeper's memory.
type runNote struct {
	Panel            savedPanel
	Link             agents.Link
	Conversation     conversation
	Amnesia          string
	SkipsPermissions bool
	Tracker          status.Saved
	// Report is the state of the last OSC 7501 report that Tracker has had.
	Report  string
	Draft   bus.Draft
	Since   time.Time
	Unread  bool
	Typed   Typed
	Thread  thread
	MovedTo string
}

// workspaceNote is the same for the workspace. Consents are here because they must end with the agents' processes.
type workspaceNote struct {
	// Proposals are only read: the first release kept them here, and hands them over at an upgrade.
	Proposals []Proposal `json:",omitempty"`
	Consents  []bus.Consent
}

// saving is the state of the two writers. Each has a lock, taken before the workspace's.
type saving struct {
	file, notes sync.Mutex
	proposals   proposalFile
	// unreadable is set while the file on disk must be left as it is, and over by the last write.
	unreadable, over bool
	// err is why the file is out of date, if it is.
	err     error
	written savedWorkspace
	// lastFailure, under the workspace's lock, paces the notices of a full disk.
	lastFailure time.Time
	// finishing counts the work that a later Quay would know nothing of.
	finishing atomic.Int32
	retrying  atomic.Bool
}

func (w *Workspace) workspaceFile() string {
	return filepath.Join(w.config.Folders.Data, "workspace.json")
}

// follow calls act after each change, at most once in each pause, until Quit.
func (w *Workspace) follow(pause time.Duration, act func()) {
	changes, cancel := w.Subscribe()
	go func() {
		defer cancel()
		for {
			act()
			time.Sleep(pause)
			select {
			case <-changes:
			case <-w.done:
				return
			}
		}
	}()
}

func (p *panel) saved() savedPanel {
	saved := savedPanel{ID: p.id, Name: p.name, Spec: p.spec, Session: p.state.SessionID, Task: p.state.Task, Folder: p.folder}
	saved.Transcript, saved.Talked = p.transcriptPath(), p.talked
	saved.Spec.Prompt, saved.Spec.Place, saved.Spec.Focus = "", WhereRoom, false
	if p.state.Status == status.Exited && !p.cutOff {
		saved.Exited = p.state.Reason
	}
	if p.web != nil {
		page := p.web.State()
		saved.Opener = p.web.opener
		saved.Spec.URL, saved.Identity = cmp.Or(page.Lasting, p.spec.URL), page.Identity
	}
	return saved
}

// save writes the workspace's file if it is out of date. With last, it is the last write.
func (w *Workspace) save(last bool) {
	w.saveProposals()
	w.saving.file.Lock()
	defer w.saving.file.Unlock()
	if w.saving.unreadable = w.saving.unreadable && !isGone(w.workspaceFile()); w.saving.unreadable || w.saving.over {
		return
	}
	if w.saving.over = last; last {
		w.lookForConversations()
	}
	w.noteFolders()
	var saved savedWorkspace
	w.mu.Lock()
	for _, project := range w.projects {
		entry := savedProject{Dir: project.dir, Layout: project.layout, Focused: project.focused, Zoomed: project.zoomed}
		for _, p := range project.panels {
			entry.Panels = append(entry.Panels, p.saved())
		}
		if saved.Projects = append(saved.Projects, entry); project == w.active {
			saved.Active = project.dir
		}
	}
	w.mu.Unlock()
	if reflect.DeepEqual(saved, w.saving.written) {
		w.saving.err = nil
		return
	}
	if w.saving.err = settings.SaveJSON(w.workspaceFile(), workspaceVersion, saved); w.saving.err == nil {
		w.saving.written = saved
		return
	}
	w.storageFailed(w.saving.err)
	if !w.saving.retrying.Swap(true) {
		time.AfterFunc(saveRetry, func() {
			w.saving.retrying.Store(false)
			w.changed()
		})
	}
}

// Unsaved says why the workspace on disk is out of date, or is nil.
func (w *Workspace) Unsaved() error {
	w.saving.file.Lock()
	defer w.saving.file.Unlock()
	return w.saving.err
}

// isGone reports whether there is no such file, as when the user has moved a damaged one away.
func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// noteFolders asks each shell where it is: the system where it can say, or else OSC 7.
func (w *Workspace) noteFolders() {
	for _, project := range w.Snapshot().Projects {
		for _, shell := range project.Panels {
			if shell.Kind != agents.Shell && shell.Kind != agents.PowerShell || shell.PID == 0 {
				continue
			}
			folder, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", shell.PID)) // Only Linux has it.
			folder = cmp.Or(folder, shell.Terminal.Directory())
			w.mu.Lock()
			if p := w.panel(shell.ID); p != nil && folder != "" {
				p.folder = folder
			}
			w.mu.Unlock()
		}
	}
}

// storageFailed takes the lock. What was on disk before is still there.
func (w *Workspace) storageFailed(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.saving.lastFailure) > time.Minute {
		w.saving.lastFailure = time.Now()
		slog.Error("the workspace is not being saved", "error", err)
		w.notice(fmt.Sprintf("Quay cannot save its workspace (%v). Your agents go on, and what was saved before is kept.", err))
	}
}

func (r *run) note(p *panel) runNote {
	note := runNote{
		Panel: p.saved(), Link: r.link, Conversation: r.conversation, Amnesia: p.amnesia, SkipsPermissions: r.skipsPermissions,
		Tracker: r.tracker.Save(), Report: string(r.report), Since: p.since, Unread: p.unread, Thread: r.thread, MovedTo: r.movedTo,
	}
	if r.mailbox != nil {
		note.Draft = r.mailbox.Draft()
	}
	if p.typed.Stage == TypedAtPrompt {
		note.Typed = p.typed.Typed
	}
	return note
}

// leaveNotes brings the keeper's notes up to date.
func (w *Workspace) leaveNotes() {
	w.saving.notes.Lock()
	defer w.saving.notes.Unlock()
	notes := map[*run]runNote{}
	w.mu.Lock()
	own := workspaceNote{Consents: w.bus.Consents()}
	for _, project := range w.projects {
		for _, p := range project.panels {
			if w.takeSubmissions(p); p.isRunning() {
				notes[p.run] = p.run.note(p)
			}
		}
	}
	w.mu.Unlock()
	for r, note := range notes {
		if !reflect.DeepEqual(note, r.noted) {
			r.noted = note
			r.process.SetNote(encodeNote(note))
		}
	}
	if note := encodeNote(own); !bytes.Equal(note, w.config.Keeper.Note()) {
		w.config.Keeper.SetNote(note)
	}
}

// withdrawNote tells a later Quay to end the program and not to take it up.
func (w *Workspace) withdrawNote(r *run) {
	w.saving.notes.Lock()
	defer w.saving.notes.Unlock()
	r.process.SetNote(nil)
}

func encodeNote[T runNote | workspaceNote](note T) []byte {
	data, _ := exactjson.Marshal(note) // These types always encode.
	return data
}

// finish does work in the background that neither a quit nor a restart may cut short.
func (w *Workspace) finish(work func()) {
	w.saving.finishing.Add(1)
	w.ending.Go(func() {
		defer w.saving.finishing.Add(-1)
		work()
	})
}

// awaitFinishing is no WaitGroup, as work may be added meanwhile.
func (w *Workspace) awaitFinishing() {
	for began := time.Now(); w.saving.finishing.Load() > 0 && time.Since(began) < 10*time.Second; {
		time.Sleep(5 * time.Millisecond)
	}
}

// HandOver leaves everything as a new Quay will want to find it, and ends no
// program. The process must be replaced or end straight afterwards.
func (w *Workspace) HandOver() {
	w.closeDesks()
	w.save(true)
	w.browsers.Close()
	w.awaitFinishing()
	_ = w.memory.Close() // Every card is on disk already.
	w.leaveNotes()
}
