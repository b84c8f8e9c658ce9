// Package orderlook puts a work order's state in a mark and words.
package orderlook

import (
	"fmt"
	"image/color"
	"strings"

	"quay/panels/api"
	"quay/panels/orders"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Look is an order's state in a mark and words that follow its id.
type Look struct {
	Mark    kit.Mark
	Color   color.NRGBA
	Summary string
}

// Author returns the running agent of an order, or nil.
func Author(w shell.Host, o orders.Order) *api.Panel {
	if p := w.Snapshot().Panel(o.Author.Panel); p != nil && shell.IsLiveAgent(p) {
		return p
	}
	return nil
}

func Of(w shell.Host, o orders.Order) Look {
	k := w.Kit()
	switch awaited := w.Project().Orders.Awaited(o); {
	case o.State == orders.Proposed:
		return Look{kit.MarkDot, k.Accent, "proposed by " + o.Proposer.Name}
	case o.State == orders.Queued && len(awaited) > 0:
		return Look{kit.MarkRing, k.Muted, "queued until " + strings.Join(awaited, ", ") + " is merged"}
	case o.State == orders.Queued:
		return Look{kit.MarkDots, k.Muted, "starting"}
	case o.State == orders.Working && Author(w, o) == nil:
		return Look{kit.MarkTriangle, k.Warning, "has no agent running"}
	case o.State == orders.Working && Author(w, o).Finished && len(Author(w, o).Queue) == 0 && o.Author.Unsent == "":
		return Look{kit.MarkRing, k.Muted, "is open, and its agent is idle"}
	case o.State == orders.Working && o.Failures > 0:
		return Look{kit.MarkHalf, k.Accent, fmt.Sprintf("working on correction %d of %d", o.Failures, o.MaxCorrections)}
	case o.State == orders.Working:
		return Look{kit.MarkHalf, k.Accent, "working"}
	case o.State == orders.Checking:
		return Look{kit.MarkDots, k.Accent, fmt.Sprint("checking delivery ", o.Deliveries)}
	case o.State == orders.Passed:
		return Look{kit.MarkCheck, k.Success, "passed, and yours to merge"}
	case o.State == orders.Failed:
		return Look{kit.MarkCross, k.Danger, "failed, and needs you"}
	case o.State == orders.Merged:
		return Look{kit.MarkCheck, k.Muted, "merged into " + o.Base}
	}
	return Look{kit.MarkDash, k.Muted, "declined"}
}
