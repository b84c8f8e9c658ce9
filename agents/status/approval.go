package status

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"quay/assets/safetext"
)

// Request is something that an agent asks the user's permission for.
type Request struct {
	// Verb and Subject make one line: "Run", "go test ./...".
	Verb, Subject string
	// Detail is the whole command, diff or input. Nothing is cut from it, and
	// characters that would not show are spelled out.
	Detail string
	IsDiff bool
	// Always says what always-allow would grant; it is empty where the CLI offers none.
	Always string
	// TakesReason is set if the CLI passes the reason for a denial on to its model.
	TakesReason bool
	// HidesDialog is set if the CLI shows its own dialog only once Quay has left the request undecided.
	HidesDialog bool
}

// Decision is the user's answer to a Request.
type Decision int

const (
	// Undecided leaves the request to the CLI's own dialog.
	Undecided Decision = iota
	Allow
	AllowAlways
	Deny
)

// Verdict is a decision with the reason that the user gave, if any.
type Verdict struct {
	Decision Decision
	Reason   string
}

// Denial is what the model is told of a denial.
func (v Verdict) Denial() string {
	if v.Reason == "" {
		return "The user denied this in Quay."
	}
	return "The user denied this in Quay, and said: " + v.Reason
}

// FileChange is the request to replace some text of a file.
func FileChange(verb, path, before, after string) Request {
	wholeLines := func(text string) string {
		if text == "" || strings.HasSuffix(text, "\n") {
			return text
		}
		return text + "\n"
	}
	return Request{Verb: verb, Subject: path, IsDiff: true, Detail: udiff.Unified(path, path, wholeLines(before), wholeLines(after))}
}

// Indented lays out a tool's input for a request's detail.
func Indented(input json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, input, "", "  ") != nil {
		return string(input)
	}
	return text.String()
}

// Legible spells out what would not show.
func (r Request) Legible() Request {
	r.Subject = strings.ReplaceAll(spellOut(r.Subject), "\n", " ⏎ ")
	r.Detail, r.Always = spellOut(r.Detail), spellOut(r.Always)
	return r
}

// spellOut shows characters that could hide or reorder part of a command.
func spellOut(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && safetext.IsInvisible(r) {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
