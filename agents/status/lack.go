package status

import "slices"

// Ability is something that Quay does for an agent whose CLI lets it.
type Ability string

// The abilities that a version, a setting or a policy can take away.
const (
	ShowsStatus    Ability = "status"
	HasTools       Ability = "tools"
	RunsHooks      Ability = "hooks"
	ApprovesInQuay Ability = "approvals"
	ShowsCost      Ability = "cost"
)

// Lack is a missing ability. Its texts are sentences for the user.
type Lack struct {
	Ability Ability `json:"ability"`
	// Missing says what the user goes without, Why gives the cause, and Advice says what to do.
	Missing string `json:"missing"`
	Why     string `json:"why"`
	Advice  string `json:"advice"`
	// Offered is set if Quay can add the ability at the user's word.
	Offered bool `json:"offered,omitempty"`
}

func (l Lack) String() string { return l.Missing + " " + l.Why + " " + l.Advice }

// NoStatus is the lack of a CLI that gives no signals.
func NoStatus(why, advice string) Lack {
	return Lack{Ability: ShowsStatus, Missing: "Quay cannot tell whether this agent is working, but still delivers its messages.", Why: why, Advice: advice}
}

// Lacks lists what is missing. The slice is never changed.
func (t *Tracker) Lacks() []Lack { return t.lacks }

// Misses reports whether an ability is known to be missing.
func (t *Tracker) Misses(ability Ability) bool {
	return slices.ContainsFunc(t.lacks, func(l Lack) bool { return l.Ability == ability })
}

// Miss records a lack, unless one of that ability is known.
func (t *Tracker) Miss(lack Lack) {
	if !t.Misses(lack.Ability) {
		t.lacks = append(slices.Clip(t.lacks), lack)
	}
}

// Has says that an ability has been seen to work.
func (t *Tracker) Has(ability Ability) {
	if t.Misses(ability) {
		t.lacks = slices.DeleteFunc(slices.Clone(t.lacks), func(l Lack) bool { return l.Ability == ability })
	}
}
