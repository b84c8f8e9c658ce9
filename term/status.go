package term

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
)

const maxStatusBytes = 4096

// parseStatus reads the key=value pairs of an OSC 7501 report.
func parseStatus(report string) (status StatusEvent, ok bool) {
	if len(report) > maxStatusBytes || report != printable(report) {
		return status, false
	}
	status.Progress, ok = -1, true
	for pair := range strings.SplitSeq(report, ":") {
		switch key, value, _ := strings.Cut(pair, "="); key {
		case "state":
			status.State = State(value)
		case "id":
			status.ID = value
		case "app":
			status.App = value
		case "kind":
			status.Kind = value
		case "progress":
			if n, err := strconv.Atoi(value); err == nil && 0 <= n && n <= 100 {
				status.Progress = n
			}
		case "title":
			status.Title, ok = statusText(value)
		case "msg":
			status.Message, ok = statusText(value)
		}
		if !ok {
			return status, false
		}
	}
	if status.State != StateBlocked || !slices.Contains([]string{"permission", "question", "auth"}, status.Kind) {
		status.Kind = ""
	}
	states := []State{StateIdle, StateWorking, StateDone, StateBlocked, StateError, StateClear}
	return status, slices.Contains(states, status.State)
}

func statusText(encoded string) (string, bool) {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	text := string(decoded)
	return text, err == nil && text == printable(text)
}
