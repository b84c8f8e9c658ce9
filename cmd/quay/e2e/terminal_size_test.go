package e2e

import (
	"fmt"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestAHiddenTerminalKeepsItsSizeThroughARestart(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	shown := openSizeProbe(q, "shown")
	hidden := q.Open("command", "hidden", `--command=while read -r word; do printf '\033[H\033[2J%s %s.' "$word" "$(stty size)"; done`)
	half := shown.waitColumns("half the width", func(columns int) bool { return columns < 80 })
	var size string
	q.Wait("the other half", func() bool {
		q.Run("type", "hidden", "before\r")
		size, _, _ = strings.Cut(strings.TrimPrefix(hidden.Screen(), "before "), ".")
		return strings.HasSuffix(size, fmt.Sprint(" ", half))
	})
	w.Key("ctrl+shift+z")
	shown.waitColumns("the whole width", func(columns int) bool { return columns >= 2*half })

	q.Run("restart")
	q.Wait("the new window", func() bool { return w.Title() != "" })
	q.Run("type", "hidden", "after\r")
	hidden.WaitText("after " + size + ".")
}
