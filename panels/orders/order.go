// Package orders carries a work order from an agent's proposal to merged work.
// It decides what happens next and stores it; panels and worktrees come from a Runner.
package orders

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"quay/agents"
	"quay/assets/safetext"
)

// State is how far an order has come.
type State string

const (
	Proposed State = "proposed"
	Queued   State = "queued"
	Working  State = "working"
	Checking State = "checking"
	Passed   State = "passed"
	Failed   State = "failed"
	Merged   State = "merged"
	Declined State = "declined"
)

// Closed reports whether nothing more can happen to the order.
func (s State) Closed() bool { return s == Merged || s == Declined }

// The limits of an order.
const (
	DefaultCorrections = 3
	MaxCorrections     = 20
	MaxTitleLength     = 200 // characters
	// MaxObjectiveBytes and MaxPaths leave a briefing within a message of the bus.
	MaxObjectiveBytes = 50_000
	MaxPaths          = 100
	maxPathBytes      = 300
	// MaxProposed bounds what a project gathers while the user is away.
	MaxProposed = 30
)

// Brief is what an agent proposes and the user may edit. It has no place for a check.
type Brief struct {
	Title          string      `json:"title"`
	Objective      string      `json:"objective"`
	Paths          Paths       `json:"allowed_output_paths"`
	Base           string      `json:"base_branch"`
	Kind           agents.Kind `json:"author_agent"`
	MaxCorrections int         `json:"max_corrections"`
	DependsOn      []string    `json:"depends_on,omitempty"`
}

// Terms are what only the user sets, on admission.
type Terms struct {
	Checks          Checks `json:"checks"`
	Flags           string `json:"flags,omitempty"`
	SkipPermissions bool   `json:"skip_permissions,omitempty"`
}

// Agent is a panel, with the name that it had.
type Agent struct {
	Panel string `json:"panel,omitempty"`
	Name  string `json:"name,omitempty"`
	// Unsent is the latest news for it that has not been typed yet, and Posted the number
	// of the message that was last queued for it.
	Unsent string `json:"unsent,omitempty"`
	Posted int    `json:"posted,omitempty"`
}

// Order is a value: its slices and its verdict are replaced, never changed.
type Order struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Brief
	Terms
	State State `json:"state"`
	// Since is when the state last changed.
	Since time.Time `json:"since"`
	// Note says why an order has stopped, if no verdict does.
	Note string `json:"note,omitempty"`

	Proposer Agent  `json:"proposer"`
	Author   Agent  `json:"author,omitzero"`
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`

	// Commit is the latest that was delivered within the allowed paths.
	Commit     string `json:"commit,omitempty"`
	Deliveries int    `json:"deliveries,omitempty"`
	// Failures counts the deliveries that have failed since the last admission or pass.
	Failures int      `json:"failures,omitempty"`
	Verdict  *Verdict `json:"verdict,omitempty"`
}

// CorrectionsLeft is how many more deliveries may follow a failed one.
func (o Order) CorrectionsLeft() int { return max(0, o.MaxCorrections-max(0, o.Failures-1)) }

// Admissible reports whether the user can admit the order, or do so again on other terms.
func (o Order) Admissible() bool {
	return slices.Contains([]State{Proposed, Queued, Working, Failed}, o.State)
}

// HasNewsFor reports whether something about the order has yet to reach a panel.
func (o Order) HasNewsFor(panel string) bool {
	return o.Author.Panel == panel && o.Author.Unsent != "" || o.Proposer.Panel == panel && o.Proposer.Unsent != ""
}

// Verdict is the outcome of one delivery.
type Verdict struct {
	Delivery int  `json:"delivery"`
	Passed   bool `json:"passed"`
	// Commit is empty for a delivery that was refused before it was committed.
	Commit  string `json:"commit,omitempty"`
	Summary string `json:"summary"`
	// Output is the end of what the failing check printed, or the refused paths.
	Output string `json:"output,omitempty"`
}

const idPrefix = "WO-"

// number reads an id however a model cased it, and gives 0 for anything else.
func number(id string) int {
	n, _ := strconv.ParseUint(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(id)), idPrefix), 10, 30)
	return int(n)
}

// Board is a project's orders, oldest first. It is replaced, never changed.
type Board struct {
	Orders []Order
	// Problem says what could not be read or saved. A file that cannot be read is left alone.
	Problem string
}

// Find returns the order with an id.
func (b Board) Find(id string) (Order, error) {
	if i, found := b.index(id); found {
		return b.Orders[i], nil
	}
	return Order{}, fmt.Errorf("This project has no work order %.40q.", id)
}

func (b Board) index(id string) (int, bool) {
	return slices.BinarySearchFunc(b.Orders, number(id), func(o Order, n int) int { return cmp.Compare(number(o.ID), n) })
}

// At returns the latest order that was given the worktree at checkout.
func (b Board) At(checkout string) (Order, bool) {
	for _, o := range slices.Backward(b.Orders) {
		if o.Worktree != "" && o.Worktree == checkout {
			return o, true
		}
	}
	return Order{}, false
}

// In returns the orders that are in any of these states.
func (b Board) In(states ...State) []Order {
	var found []Order
	for _, o := range b.Orders {
		if slices.Contains(states, o.State) {
			found = append(found, o)
		}
	}
	return found
}

// Awaited lists the orders that o depends on and that are not merged yet.
func (b Board) Awaited(o Order) []string {
	return slices.DeleteFunc(slices.Clone(o.DependsOn), func(id string) bool {
		needed, _ := b.Find(id)
		return needed.State == Merged
	})
}

// tidy returns the brief of the order with that id as it is stored, or says what is wrong with it.
func (b Board) tidy(id string, brief Brief) (Brief, error) {
	brief.Title, brief.Objective = strings.TrimSpace(brief.Title), strings.TrimSpace(brief.Objective)
	switch length := utf8.RuneCountInString(brief.Title); {
	case length == 0 || length > MaxTitleLength || strings.ContainsFunc(brief.Title, safetext.IsUnsafe):
		return brief, fmt.Errorf("The title must be one line of 1 to %d characters.", MaxTitleLength)
	case brief.Objective == "":
		return brief, errors.New("The objective is empty. Say what must be true when the work is done.")
	case len(brief.Objective) > MaxObjectiveBytes:
		return brief, fmt.Errorf("The objective has %d bytes and the limit is %d. Put the details in a committed file and name it.", len(brief.Objective), MaxObjectiveBytes)
	case brief.MaxCorrections < 0 || brief.MaxCorrections > MaxCorrections:
		return brief, fmt.Errorf("The number of corrections must be from 0 to %d.", MaxCorrections)
	}
	var err error
	if brief.Paths, err = brief.Paths.tidy(); err != nil {
		return brief, err
	}
	var needs []string
	for _, reference := range brief.DependsOn {
		needed, err := b.Find(reference)
		switch {
		case err != nil:
			return brief, err
		case number(needed.ID) >= number(id): // So there can be no circle.
			return brief, fmt.Errorf("%s can depend only on earlier orders, and %s is not one.", id, needed.ID)
		case needed.State == Declined:
			return brief, fmt.Errorf("%s was declined, so nothing can wait for it.", needed.ID)
		case needed.State != Merged && needed.Base != brief.Base:
			return brief, fmt.Errorf("%s will be merged into %s, so an order on %s would not get its work.", needed.ID, needed.Base, brief.Base)
		case !slices.Contains(needs, needed.ID):
			needs = append(needs, needed.ID)
		}
	}
	brief.DependsOn = needs
	return brief, nil
}

// Err is Problem as an error, or nil.
func (b Board) Err() error {
	if b.Problem == "" {
		return nil
	}
	return errors.New(b.Problem)
}
