package orders

import (
	"fmt"
	"strings"
)

// briefing tells an author all that it needs, whether or not it has seen the order before.
func briefing(o Order) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n\n%s\n\n", o.ID, o.Title, o.Objective)
	fmt.Fprintf(&text, "You are the author of this work order, which the user has admitted. Work in %s, a git worktree on the branch %s, made from %s. ", o.Worktree, o.Branch, o.Base)
	text.WriteString("Stay on that branch, and do not push or merge it.\n\nYou may change only these paths. A rename needs both names among them, and a link its target:\n")
	text.WriteString(bulleted(o.Paths))
	fmt.Fprintf(&text, "\nWhen the work is done, call machina_submit_deliverable with work_order_id %q and end your turn. Quay commits everything in the worktree", o.ID)
	if commands := o.Checks.All(); len(commands) > 0 {
		text.WriteString(" and runs these on a fresh checkout of that commit, so run them yourself first:\n" + bulleted(commands))
	} else {
		text.WriteString(".\n")
	}
	fmt.Fprintf(&text, "\nThe verdict reaches you as a message. Corrections allowed after a failed delivery: %d.", o.MaxCorrections)
	if o.Verdict != nil {
		text.WriteString("\n\nThe worktree holds earlier work on this order. " + o.Verdict.Report())
	}
	return text.String()
}

func bulleted(items []string) string { return "- " + strings.Join(items, "\n- ") + "\n" }

// Report is the verdict in full.
func (v Verdict) Report() string {
	result := "failed"
	if v.Passed {
		result = "passed"
	}
	if v.Commit != "" {
		result = fmt.Sprintf("(commit %.10s) %s", v.Commit, result)
	}
	return strings.TrimSpace(fmt.Sprintf("Delivery %d %s. %s\n\n%s", v.Delivery, result, v.Summary, v.Output))
}

// verdictMessage tells the author the verdict, and what to do next.
func verdictMessage(o Order) string {
	next := "It now waits for the user to review and merge it. Change nothing more unless you are asked to, and deliver again if you do."
	switch o.State {
	case Working:
		next = fmt.Sprintf("Correct it, then call machina_submit_deliverable again. Corrections left: %d.", o.CorrectionsLeft())
	case Failed:
		next = "No corrections are left. Stop working on it: the user has been asked what to do."
	}
	return fmt.Sprintf("%s: %s\n\n%s", o.ID, o.Verdict.Report(), next)
}

// outcome is the news for the proposer of an order that has just come to its
// state, or "". It holds none of the author's words, since Quay's messages pass no gate.
func outcome(o Order) string {
	news := map[State]string{
		Passed:   "has passed, and waits for the user to merge it",
		Failed:   "has failed, and the user has been asked what to do",
		Merged:   "was merged into " + o.Base,
		Declined: "was declined by the user; do not propose it again",
	}[o.State]
	if news == "" {
		return ""
	}
	return fmt.Sprintf("Your work order %s (%s) %s. No answer is needed.", o.ID, o.Title, news)
}
