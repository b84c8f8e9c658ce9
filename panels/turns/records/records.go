// Package records keeps the history of a checkout's files outside its repository, and puts files back.
//
// A record is the list of the paths that differ from the record before, each with both its versions.
// Contents are read and written as plain bytes, so no filter or line-ending rule takes part, and no
// record refers to git's objects, so git cannot prune any of it.
package records

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"time"
)

// The limits that docs/reference/limits.md states.
const (
	MaxFileBytes     = 16 << 20
	MaxCheckoutBytes = 1 << 30
	MaxCheckoutFiles = 500_000
	MaxStoreBytes    = 2 << 30
	MaxAge           = 14 * 24 * time.Hour
)

// ErrTooLarge is the error of a record of a checkout that is past the limits.
var ErrTooLarge = fmt.Errorf("the checkout has over %d files or %d GiB that git does not ignore, which is more than Quay records", MaxCheckoutFiles, MaxCheckoutBytes>>30)

// Kind is what there is at a path. The numbers are stored.
type Kind uint8

// The kinds from TooLarge on are there, but their contents are not recorded.
const (
	Absent Kind = iota
	File
	Link
	Folder
	TooLarge
	Unreadable
	Ignored
)

// WhyLeftOut is "" for a kind that is recorded.
func (k Kind) WhyLeftOut() string {
	switch k {
	case TooLarge:
		return fmt.Sprintf("over %d MiB", MaxFileBytes>>20)
	case Unreadable:
		return "could not be read"
	case Ignored:
		return "was ignored by git"
	default:
		return ""
	}
}

func (k Kind) hasContents() bool { return k == File || k == Link }

// Hash is the SHA-256 of a file's bytes or a link's target.
type Hash [sha256.Size]byte

// MarshalText writes it in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads that.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != 2*len(h) {
		return fmt.Errorf("%.80q is not a hash", text)
	}
	_, err := hex.Decode(h[:], text)
	return err
}

// Version is a path at one moment. Versions compare with ==.
type Version struct {
	Kind Kind `json:"kind,omitempty"`
	// Mode has the permissions of a file or a folder.
	Mode fs.FileMode `json:"mode,omitempty"`
	Hash Hash        `json:"hash,omitzero"`
}

// Change is a path that went from one version to another.
type Change struct {
	Path   string  `json:"path"`
	Before Version `json:"before,omitzero"`
	After  Version `json:"after,omitzero"`
	// Late is set if the path changed after the moment that its record stands for.
	Late bool `json:"late,omitempty"`
}

// WhyLeftOut says why the change cannot be shown or taken back, or is "".
func (c Change) WhyLeftOut() string {
	if why := c.Before.Kind.WhyLeftOut(); why != "" {
		return why
	}
	return c.After.Kind.WhyLeftOut()
}

// IsOfFolder reports whether no file or link takes part in the change.
func (c Change) IsOfFolder() bool {
	return (c.Before.Kind == Folder || c.Before.Kind == Absent) && (c.After.Kind == Folder || c.After.Kind == Absent)
}

// Record is what changed in a checkout since the record before it. They are numbered from 1.
type Record struct {
	Number int       `json:"number"`
	At     time.Time `json:"at"`
	// ByQuay is set if Quay made the changes itself, as in an undo.
	ByQuay  bool     `json:"by_quay,omitempty"`
	Changes []Change `json:"changes"`
	// Visitors are agents of other checkouts, inside this one or around it, that worked meanwhile.
	Visitors []Visitor `json:"visitors,omitempty"`
}

// Visitor is an agent whose own checkout holds the paths that begin with Prefix.
type Visitor struct {
	Name   string `json:"name"`
	Prefix string `json:"prefix"`
}

// Turn is the span of records in which an agent worked: those after From, up to To.
type Turn struct {
	Panel  string    `json:"panel"`
	Name   string    `json:"name"`
	Number int       `json:"number"`
	Task   string    `json:"task,omitempty"`
	Began  time.Time `json:"began"`
	// Ended is zero, and To means nothing, while the turn runs.
	Ended time.Time `json:"ended,omitzero"`
	From  int       `json:"from"`
	To    int       `json:"to"`
	// EndUnseen is set if Quay was not running when the turn ended, so To may lie past its end.
	EndUnseen bool `json:"end_unseen,omitempty"`
	// Problem says why a record is missing at one of its ends.
	Problem string `json:"problem,omitempty"`
	// Undos are the numbers of the records that took back its files, and have not been redone.
	Undos []int `json:"undos,omitempty"`
}

// Covers reports whether the agent was working while a record's changes were made.
func (t Turn) Covers(record int) bool { return record > t.From && (t.Ended.IsZero() || record <= t.To) }
