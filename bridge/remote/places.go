package remote

import (
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"quay/agents/bus"
	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/paths"
)

// meaning is what a string can be, by the name of its field or parameter. The same rule marks what comes
// from a host and routes what goes to one, so a host cannot name a place that a later call would take as local.
type meaning int

const (
	maybePanel meaning = iota // if it has the form of a panel's id
	maybePath                 // that, or if it is an absolute path
	reference                 // a panel's id or name, or a project's id
	folder                    // whatever it looks like
	text                      // never a place
)

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	for m, names := range map[meaning]string{
		folder:    "project projects shownproject shown dir dirs checkout worktree root",
		reference: "id ids reference references panel panels",
		maybePath: "path paths file files folder folders lost was dirty result key",
		text:      "text title name label branch base prompt message content body subject detail answer task query command argv url address rows lines",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = m
		}
	}
	return all
}()

func meaningOf(slot wire.Slot) meaning {
	switch slot.Tag {
	case "place":
		return folder
	case "text":
		return text
	}
	return meanings[strings.ToLower(slot.Name)]
}

var panelID = regexp.MustCompile(`^[a-z]{1,16}-[0-9a-f]{8}$`)

func isPanelID(s string) bool { return len(s) < 26 && panelID.MatchString(s) }

// hostOf returns the host that a string in a slot is marked with, if any, and the string without the mark.
func hostOf(slot wire.Slot, s string) (host, rest string) {
	m := meaningOf(slot)
	if host, rest = paths.Host(s); m == text || m == maybePanel && !isPanelID(rest) {
		return "", s
	}
	return host, rest
}

// numbered are the integers by which a call can name something with no panel or folder beside it.
var numbered = map[reflect.Type][]string{
	reflect.TypeFor[api.Approval](): {"ID"},
	reflect.TypeFor[api.Proposal](): {"ID"},
	reflect.TypeFor[bus.Message]():  {"Number", "ReplyTo"},
}

func isNumbered(slot wire.Slot) bool {
	return slot.Tag == "number" || slot.Name == "Proposal" || slot.Name == "Approval" || slot.Owner == nil && (slot.Name == "id" || slot.Name == "number") || slices.Contains(numbered[slot.Owner], slot.Name)
}

// A host's numbers have its run's mark in the bits above runShift. Its Quay counts from 1 again
// after a restart, and the mark keeps an answer from reaching a later request with the same number.
const runShift = 32

// inbound marks what comes from a host as that host's.
type inbound struct {
	host string
	run  int64
}

func (in inbound) Number(slot wire.Slot, n int64) int64 {
	if isNumbered(slot) {
		return in.run<<runShift | n&(1<<runShift-1)
	}
	return n
}

func (in inbound) Text(slot wire.Slot, s string) string {
	s = withoutEscapes(s)
	switch marked, _ := hostOf(slot, s); {
	case meaningOf(slot) == text:
		return s
	case isPanelID(s):
		return paths.On(in.host, s)
	case meaningOf(slot) == maybePanel && marked == "":
		return s
	case s[0] == '/':
		return paths.On(in.host, path.Clean(s))
	}
	// Joined to a folder, such a path could climb out of the mark.
	if slices.Contains(strings.FieldsFunc(s, func(r rune) bool { return r == '/' || r == '\\' || r == ':' }), "..") {
		s = strings.ReplaceAll(s, "..", "․․")
	}
	if marked, _ := hostOf(slot, s); meaningOf(slot) == folder || marked != "" || filepath.IsAbs(s) || s[0] == '~' || s[0] == '\\' {
		return paths.On(in.host, s)
	}
	return s
}

// isPanelOf reports whether id has the form of one of that host's panels, and so is safe as the name of a file.
func isPanelOf(host, id string) bool {
	marked, rest := paths.Host(id)
	return marked == host && isPanelID(rest)
}

// withoutEscapes keeps a host's text from acting on the terminal that a verb prints it to.
func withoutEscapes(s string) string {
	isEscape := func(r rune) bool { return r == '\x1b' || r >= 0x80 && r <= 0x9f }
	if !strings.ContainsFunc(s, isEscape) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if isEscape(r) {
			return '\uFFFD'
		}
		return r
	}, s)
}

// outbound takes one host's marks off what goes to it.
type outbound inbound

func (out outbound) Number(slot wire.Slot, n int64) int64 {
	if isNumbered(slot) && n>>runShift == out.run {
		return n & (1<<runShift - 1)
	}
	return n
}

func (out outbound) Text(slot wire.Slot, s string) string {
	if host, rest := hostOf(slot, s); host == out.host {
		return rest
	}
	return s
}

// atHome is the host's own reading of what the window sends: ~ is the user's folder there.
type atHome string

func (atHome) Number(_ wire.Slot, n int64) int64 { return n }

func (home atHome) Text(slot wire.Slot, s string) string {
	if m := meaningOf(slot); (m == folder || m == maybePath) && (s == "~" || strings.HasPrefix(s, "~/")) {
		return string(home) + s[1:]
	}
	return s
}

// clues is what a call's arguments say about where it should go and what the user expects of it.
type clues struct {
	hosts []string
	runs  []int64
	// local is set if something is named that has no host's mark.
	local bool
	// place is the first of those with one.
	place string
	// focus and where are a spec's, or the like.
	focus bool
	where api.Place
}

func findClues(arguments []any, names []string) *clues {
	c := &clues{}
	for i, argument := range arguments {
		if v := reflect.ValueOf(argument); v.IsValid() && !v.Type().Implements(contextType) {
			wire.Encode(argument, names[i], c)
			if v.Kind() == reflect.Struct {
				focus := v.FieldByName("Focus")
				c.focus = c.focus || focus.Kind() == reflect.Bool && focus.Bool()
			}
		}
	}
	return c
}

func (c *clues) Number(slot wire.Slot, n int64) int64 {
	switch {
	case slot.Name == "Place":
		c.where = api.Place(n)
	case isNumbered(slot) && n>>runShift > 0:
		c.runs = append(c.runs, n>>runShift)
	case isNumbered(slot):
		c.local = true
	}
	return 0
}

func (c *clues) Text(slot wire.Slot, s string) string {
	m := meaningOf(slot)
	if host, _ := hostOf(slot, s); host != "" {
		if c.hosts = append(c.hosts, host); c.place == "" {
			c.place = s
		}
	} else if m != text {
		c.local = c.local || isPanelID(s) || m == reference && slot.Owner == nil || m != maybePanel && filepath.IsAbs(s)
	}
	return ""
}
