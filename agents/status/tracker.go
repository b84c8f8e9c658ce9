package status

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"quay/assets/safetext"
)

// MaxSessionFiles bounds what a runaway agent can make a Session hold.
const MaxSessionFiles = 500

// Tracker folds one agent's signals into its State. It is not safe for
// concurrent use, and its callbacks run inside the call that causes them.
//
// Signals travel by two routes, the terminal and HTTP, so they can overtake
// each other. Where a program reports through OSC 7501, that report has the
// last word: only it covers Esc, queued prompts and running subagents.
type Tracker struct {
	OnAnswer     func(Answer)
	OnSessionEnd func(Session)
	// Mask, if set, replaces the secrets in the task and the reason, which are saved and shown to other agents.
	Mask func(string) string

	// Approvals is set at launch, and follows a CLI that reports its mode.
	Approvals Approvals
	// Owner and Pending are for the driver. They are here to be saved.
	Owner   Owner
	Pending Pending

	state   State
	session Session
	usage   Usage
	// usageOf is the conversation that usage counts.
	usageOf string
	lacks   []Lack
	launch  launchPrompt
	// preparing is set from Prepare until the next status that is no error.
	preparing bool
	// reported is the status of the latest OSC 7501 report, or "" before one.
	reported Status
}

// Pending are the prompts that a CLI has announced and not yet answered.
type Pending struct {
	// Prompts are oldest first.
	Prompts []string
	// TurnID is the CLI's name for the turn of the oldest, if it is known.
	TurnID string
	// Stale is set once a turn ends. The prompts stay, because an answer
	// can trail its turn's end, but the next prompt replaces them.
	Stale bool
}

// NewTracker starts at Starting for a CLI that is known to give signals, and at
// Unknown for any other program.
func NewTracker(givesSignals bool) *Tracker {
	if givesSignals {
		return &Tracker{state: State{Status: Starting}}
	}
	return &Tracker{state: State{Status: Unknown}}
}

// State is the agent's present state.
func (t *Tracker) State() State { return t.state }

// Session is what has been seen of the present conversation.
func (t *Tracker) Session() Session {
	session := t.session
	session.Files = slices.Clone(session.Files)
	return session
}

// Report is an OSC 7501 record about the program itself, not a subtask.
type Report struct {
	State, Kind, Message string
}

// onlyWatchersRemain is how Claude Code goes on reporting work after a turn that left commands
// running: "2 shells, 1 monitor still running". It takes prompts then, and a server never ends.
// The rule is here and not in a driver, as it holds for a program started from a shell too.
var onlyWatchersRemain = regexp.MustCompile(`^(?:\d+ (?:[\w-]+ )*(?:shell|monitor)s?(?:,| and| ·|, and)? )+still running$`)

// Report takes an OSC 7501 record.
func (t *Tracker) Report(report Report) {
	if report.State == "working" && onlyWatchersRemain.MatchString(report.Message) {
		report.State = "done"
	}
	// The word that the program was ready is then older than the turn, and does not end it.
	stale := t.launch.aheadOfReports && t.reported == ""
	switch report.State {
	case "working":
		t.reported = Working
		t.Work()
	case "idle":
		t.reported = Idle
		// Codex follows done with idle at the next key; the turn stays finished.
		if t.state.Status != Idle && !stale {
			t.Rest(false)
		}
	case "done":
		t.reported = Idle
		t.Rest(true)
	case "blocked":
		// Antigravity passes through this at every launch. A real sign-in
		// screen stays, and Silent then reports it.
		if report.Kind == "auth" && t.state.Status == Starting {
			return
		}
		// A turn that the model's service refuses to authorise is over, and no dialog shows.
		if report.Kind == "auth" && (t.state.Status == Working || t.state.Status == Error) {
			t.reported = Error
			t.Fail(blockedReason(report))
			return
		}
		t.reported = Waiting
		t.Wait(blockedReason(report))
	case "error":
		t.reported = Error
		t.Fail(report.Message)
	case "clear":
		t.reported = ""
		// The program is on its way out, so nothing more may be typed into it.
		t.set(Starting, "")
	}
}

func blockedReason(report Report) string {
	if report.Message != "" {
		return strings.TrimPrefix(report.Message, "answer: ") // as Claude Code begins a question
	}
	switch report.Kind {
	case "permission":
		return "asks for permission"
	case "question":
		return "has a question"
	case "auth":
		return "needs signing in"
	}
	return "shows a dialog"
}

// Silent says that the CLI has drawn its screen and gone quiet without a signal. It may be at a trust,
// consent or sign-in dialog, or be a version that gives none. atDialog is a guess from its screen.
func (t *Tracker) Silent(atDialog bool) {
	switch {
	case !t.IsSilent():
	case atDialog:
		t.Wait("not ready yet; look for a start-up dialog")
		t.state.Presumed = true
	default:
		t.set(Unknown, "")
	}
}

// IsSilent reports whether the CLI has yet to say anything of its status.
func (t *Tracker) IsSilent() bool {
	return !t.launch.holdsRest && !t.preparing && (t.state.Status == Starting || t.state.IsGuessed())
}

// LostSignals says that no more signals are to be expected.
func (t *Tracker) LostSignals(reason string) {
	t.reported = ""
	t.set(Unknown, reason)
}

// Exit says that the process has ended. No later signal changes the state.
func (t *Tracker) Exit(reason string) {
	t.EndSession()
	t.set(Exited, reason)
}

// Prompted records a prompt as the agent's task.
func (t *Tracker) Prompted(prompt string) {
	if t.session.Task == "" {
		t.session.Task = prompt
	}
	// Only now is there a conversation to resume.
	t.state.SessionID, t.state.TaskBefore = t.session.ID, t.state.OwnTask()
	if t.state.Task = MaskedHeadline(prompt, t.Mask); !t.state.isToldByQuay() {
		t.state.TaskBefore = ""
	}
}

// Answered passes on an answer.
func (t *Tracker) Answered(answer Answer) {
	if answer.Text != "" {
		t.session.LastAnswer = answer.Text
	}
	if t.OnAnswer != nil {
		t.OnAnswer(answer)
	}
}

func (t *Tracker) set(status Status, reason string) {
	if t.state.Status == Exited {
		return
	}
	t.state.Status, t.state.Reason = status, MaskedHeadline(reason, t.Mask)
	t.state.Presumed, t.state.Finished, t.preparing = false, false, t.preparing && status == Error
	if status != Working && status != Waiting {
		t.state.Tool, t.state.Doing = "", ""
		t.Pending.Stale = true
	}
	if status == Working || status == Idle {
		t.usage.LimitReached, t.usage.ResetsAt = false, time.Time{}
		t.Has(ShowsStatus)
	}
}

// Reported is the status of the latest OSC 7501 report, or "" before one.
func (t *Tracker) Reported() Status { return t.reported }

// InTurn reports whether a turn has begun and not ended.
func (t *Tracker) InTurn() bool {
	return t.state.Status == Working || t.state.Status == Waiting && !t.state.Presumed
}

// Unready reports whether the program has yet to say that it takes prompts.
func (t *Tracker) Unready() bool { return t.state.Status == Starting || t.state.IsGuessed() }

// Work begins a turn, or goes on with one.
func (t *Tracker) Work() {
	if !t.InTurn() {
		t.state.Turns++
	}
	t.launch.holdsRest = false
	t.set(Working, "")
}

// Prepare says that the agent shows its input box and must not be given a prompt yet, however long it is quiet.
func (t *Tracker) Prepare(reason string) {
	t.set(Starting, reason)
	t.preparing = true
}

// Preparing reports whether what Prepare began has yet to end, perhaps under an earlier Quay.
func (t *Tracker) Preparing() bool { return t.preparing }

// Rest says that the agent takes prompts. finished is set if it has just completed a turn.
func (t *Tracker) Rest(finished bool) {
	if t.holdsRest(finished) {
		return
	}
	t.set(Idle, "")
	t.state.Finished = finished && t.state.Status == Idle
}

// Wait says that the agent needs the user.
func (t *Tracker) Wait(reason string) {
	t.launch.holdsRest = false
	t.set(Waiting, reason)
}

// Fail says that the agent cannot be worked with until it signals again.
func (t *Tracker) Fail(reason string) {
	t.launch = launchPrompt{}
	if t.state.Status == Error && (reason == "" || t.usage.LimitReached) {
		return
	}
	t.set(Error, reason)
}

// EnterSession names the conversation, and ends the one before it if the id is a new one.
func (t *Tracker) EnterSession(id string) {
	if id == "" || id == t.session.ID {
		return
	}
	if t.session.ID != "" {
		t.EndSession()
	}
	if t.usageOf != "" && t.usageOf != id {
		t.forgetConversationUsage()
	}
	t.usageOf = id
	t.session.ID, t.state.SessionID = id, ""
	if t.session.Task != "" {
		t.state.SessionID = id
	}
}

// EndSession ends the present conversation.
func (t *Tracker) EndSession() {
	ended := t.session
	t.session, t.state.Task, t.state.TaskBefore = Session{}, "", ""
	if t.OnSessionEnd != nil && (ended.ID != "" || ended.Task != "") {
		t.OnSessionEnd(ended)
	}
}

// Touched records a file that the agent edited.
func (t *Tracker) Touched(path string) {
	if path != "" && len(t.session.Files) < MaxSessionFiles && !slices.Contains(t.session.Files, path) {
		t.session.Files = append(t.session.Files, path)
	}
}

// Headline is the start of text's first line that is not blank, fit for a label.
func Headline(text string) string {
	const maxRunes = 200
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	var runes []rune
	for _, r := range line {
		if len(runes) == maxRunes {
			return string(runes) + "…"
		}
		if safetext.IsUnsafe(r) {
			r = ' '
		}
		runes = append(runes, r)
	}
	return strings.TrimSpace(string(runes))
}

// MaskedHeadline is Headline after mask, if there is one, since a secret that has been cut short is not recognised.
func MaskedHeadline(text string, mask func(string) string) string {
	const enough = 16 << 10
	if text = strings.TrimSpace(text); mask != nil {
		text = mask(text[:min(len(text), enough)])
	}
	return Headline(text)
}

// Resumed names the conversation that the program was started to go on with.
func (t *Tracker) Resumed(sessionID, task string) {
	t.EnterSession(sessionID)
	t.state.SessionID, t.state.Task = sessionID, task
}

// Recognised names the conversation that a prompt, if it is known, went to.
func (t *Tracker) Recognised(sessionID, prompt string) {
	if t.state.Status != Exited {
		t.CorrectSession(sessionID, prompt)
		if t.EnterSession(sessionID); prompt != "" {
			t.Prompted(prompt)
		}
	}
	t.state.SessionID = sessionID
}

// CorrectSession renames the conversation if it is the one that began with firstPrompt. Two
// that begin alike can be taken for each other at first.
func (t *Tracker) CorrectSession(id, firstPrompt string) {
	if firstPrompt != "" && firstPrompt == t.session.Task && t.session.LastAnswer == "" {
		t.session.ID = id
	}
}

// LeftSession says that the user has begun a new conversation, which has no name yet.
func (t *Tracker) LeftSession() {
	t.EndSession()
	t.forgetConversationUsage()
	t.state.SessionID = ""
}

// ApprovalSettled says that the approval which the agent waited for has been answered.
func (t *Tracker) ApprovalSettled() {
	if t.state.Status == Waiting && t.InTurn() && t.reported != Waiting {
		t.Work()
	}
}
