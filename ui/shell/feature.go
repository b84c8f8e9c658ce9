package shell

import (
	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/kit"
)

// A Feature is one part of the product as the window shows it. Every field may be left out.
// All of them are called on the frame loop, where the Host's Snapshot and Project are current.
type Feature struct {
	Commands []Command
	// RailTop goes at the head of the rail, and Section below the projects. RailItem and RailLink give them the rail's look.
	RailTop layout.Widget
	Section layout.Widget
	// View gets an entry at the foot of the rail.
	View *View
	// Banner goes above the panes, and has no height while it has nothing to say. It is how an agent asks
	// for the user without taking the keyboard.
	Banner layout.Widget
	// Kinds are the kinds of panel that it shows.
	Kinds []PanelKind
	// Describe amends how a panel shows in the rail, the palette and its pane's frame.
	Describe func(p *api.Panel, look *PanelLook)
	// ProjectFacts go under a project's heading in the rail. Describe adds a panel's, to look.Facts.
	ProjectFacts func(p *api.Project) []Fact
	// PaneBar is a strip at the foot of a running panel's pane, or nil.
	PaneBar func(p *api.Panel) layout.Widget
	// PaneHidden says that a panel's pane has left the screen, so that its bar's state can go.
	PaneHidden func(panel string)
	// Home fills the window while the project has no panes. Only its Focus and Content are used.
	Home *View
	// Choices are rows of the palette that are not commands.
	Choices func() []Choice
	// Finds gives further rows for what is typed there, in each frame. They are not current while it searches.
	Finds func(query string) (choices []Choice, current bool)
	// Hints go at the right of the status bar. The last feature that has any now is the one shown.
	Hints func() []StatusItem
	// Problem goes in the status bar while it has a Text.
	Problem func() StatusItem
	// OpenURL may take a web link that the user clicked in a terminal, and reports whether it did.
	OpenURL func(url string) bool
}

// A PanelKind is how the window shows the panels of one Kind.
type PanelKind struct {
	// Kind is "" for the one that shows every kind with no entry of its own.
	Kind agents.Kind
	// NewBody makes the inside of a panel's pane. A body that is a PaneToolbar draws the header too.
	NewBody func(panel string) PaneBody
	// Describe, if set, is Feature.Describe for this kind alone, and is called first.
	Describe func(p *api.Panel, look *PanelLook)
	// Icon, if set, is a button in the shown project's heading, which runs the command with the id Opens.
	Icon  kit.Icon
	Opens string
}

// A Command is something that the user can do from the palette and by key.
type Command struct {
	// ID names the command under [keys] in the settings, so it never changes.
	ID, Title string
	// Key is the default chord on Linux and Windows, or "".
	Key string
	// When says whether the command makes sense now; nil is always.
	When func() bool
	Run  func(gtx layout.Context)
	// OfPanel also lists the command in a pane's own menu. A Foremost one is at its top, where it needs no scrolling.
	OfPanel, Foremost bool
	// SharesKey leaves the key to a terminal's program, which has its own use for it.
	SharesKey bool
}

// A View takes the place of the panes until Esc closes it or a panel is chosen.
type View struct {
	Title string
	Icon  []byte
	// Command is the id of the command that calls ToggleView for it.
	Command string
	// Badge, if set, is a short text beside the entry, such as a count.
	Badge func() string
	// Focus gives one of the view's controls the keyboard: as it opens, and after each dialog.
	Focus func(gtx layout.Context)
	// Left, if set, is called once the view has stopped showing.
	Left func()
	// Content fills the view below its header.
	Content layout.Widget
	// Chosen is set by a view that shows a panel itself, through PaneInside, and draws its own frames. It returns that
	// panel's id or "", and whether the user has entered it. To every feature, that panel is then the focused one.
	Chosen func() (panel string, entered bool)
	// Choose, which goes with Chosen, reports whether the view could show that panel.
	Choose func(panel string) bool
}

// A Dialog draws itself with Kit.Modal or Kit.Popup, and calls CloseDialog when it is done.
// Only the user's own key or click may open one.
type Dialog interface {
	Layout(gtx layout.Context)
}

// A PaneBody is the inside of one panel's pane. It lives as long as its panel.
type PaneBody interface {
	// Layout fills gtx.Constraints.Max.
	Layout(gtx layout.Context, p *api.Panel)
	// Focus gives the body the keyboard. Its layout follows in the same frame.
	Focus(gtx layout.Context)
	// Release is called when the pane leaves the screen: hidden, closed, or gone with the window.
	Release()
}

// A PaneToolbar is a PaneBody that draws its own header, left of the pane's buttons.
type PaneToolbar interface {
	Toolbar(gtx layout.Context, p *api.Panel) layout.Dimensions
}

// A PaneClipboard is a PaneBody that the copy and paste commands work on.
type PaneClipboard interface {
	Copy(gtx layout.Context)
	Paste(gtx layout.Context)
}

// A PaneZoomer is a PaneBody that the keys for text size zoom instead. 0 steps is its usual size.
type PaneZoomer interface {
	Zoom(steps int)
}

// A PaneKeyTaker is a PaneBody that passes keys on to a program, which must not get those of commands.
type PaneKeyTaker interface {
	TakesKeys(gtx layout.Context) bool
}

// featureList is what the window is made of, in the order of the palette, the rail and its footer.
type featureList []Feature

// kind returns the entry for a kind of panel, or else the one for all the rest.
func (l featureList) kind(kind agents.Kind) (rest *PanelKind) {
	for i := range l {
		for j := range l[i].Kinds {
			switch entry := &l[i].Kinds[j]; entry.Kind {
			case kind:
				return entry
			case "":
				rest = entry
			}
		}
	}
	return rest
}

func (l featureList) home() *View {
	for _, f := range l {
		if f.Home != nil {
			return f.Home
		}
	}
	return &View{Focus: func(layout.Context) {}, Content: kit.Nothing}
}
