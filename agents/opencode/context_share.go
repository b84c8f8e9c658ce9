package opencode

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/status"
)

// OpenCode stores no model's limit, and its server gives it only in a listing of every
// model. So the share of context is the figure that OpenCode itself shows under its input box.

const (
	footerRows = 3
	// footerPause is the least time between looks at a screen that is being drawn.
	footerPause = 500 * time.Millisecond
)

func followContextShare(ctx context.Context, program agents.Program) {
	for {
		if percent := contextShare(program.Screen()); percent > 0 {
			program.Update(func(t *status.Tracker) { t.Used(status.Usage{ContextPercent: float64(percent)}) })
		}
		select {
		case <-program.Stirred:
			time.Sleep(footerPause)
		case <-ctx.Done():
			return
		}
	}
}

// contextShare reads "12.3K (6%)". It is 0 if there is no such figure.
func contextShare(rows []string) int {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return strings.TrimSpace(row) == "" })
	for _, row := range slices.Backward(rows[max(0, len(rows)-footerRows):]) {
		if strings.ContainsAny(row, "┃╹") {
			break // This is the input box, and what is above it is the conversation.
		}
		words := strings.Fields(row)
		for i := 1; i < len(words); i++ {
			_, noCount := strconv.ParseFloat(strings.TrimRight(words[i-1], "KM"), 64)
			percent, err := strconv.Atoi(strings.Trim(words[i], "(%)"))
			if noCount == nil && err == nil && words[i] == "("+strconv.Itoa(percent)+"%)" {
				return percent
			}
		}
	}
	return 0
}
