package attach

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"quay/agents/status"
	"quay/bridge/control"
	"quay/panels/api"
	"quay/term/input"
)

// entryRows is what each agent takes, under one row of heading and above one of hints.
const entryRows = 2

// list is the agents, those that need the user first.
type list struct {
	agents []control.Entry
	// chosen is an id, so that it stays on its agent when the order changes.
	chosen string
	// first is the index of the top one that is shown.
	first int
	// note says why the last panel could not be shown.
	note string
}

// browse goes from the list to a panel and back, until the user leaves the list.
func (s *screen) browse(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	changed, ended := make(chan struct{}, 1), make(chan error, 1)
	go func() {
		nudge := func() {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
		since := time.Now()
		_, err := control.Events.Call(ctx, s.folders, func() time.Time { nudge(); return since }, func(api.Event) error { nudge(); return nil })
		ended <- err
	}()
	for l := new(list); ; {
		if entries, err := control.List.Call(s.folders, control.None{}); err == nil { // The stream tells of a Quay that is gone for good.
			l.update(entries)
		}
		s.print(l.draw(s.size()))
		select {
		case err := <-ended:
			return err
		case <-changed:
		case <-s.resized:
		case actions, open := <-s.input:
			opens, leaves := l.take(actions)
			if leaves || !open {
				return nil
			} else if opens {
				l.note = ""
				if err := s.show(ctx, l.chosen, "Ctrl+] list"); err != nil {
					l.note = err.Error()
				}
			}
		}
	}
}

// look is the mark, the colour and the rank of an agent's state.
func look(e control.Entry) (mark, colour, word string, rank int) {
	switch now := status.Status(e.Status); {
	case now == status.Error:
		return "✕", "31", "failed", 0
	case now == status.Waiting, e.NeedsUser:
		return "▲", "33", "needs you", 0
	case now == status.Working, now == status.Starting:
		return "◐", "34", e.Status, 2
	}
	if e.Unread {
		return "✓", "32", "done", 1
	}
	return "○", "2", e.Status, 3
}

func (l *list) update(entries []control.Entry) {
	l.agents = slices.DeleteFunc(entries, func(e control.Entry) bool { return e.Level == "" })
	slices.SortStableFunc(l.agents, func(a, b control.Entry) int {
		_, _, _, first := look(a)
		_, _, _, second := look(b)
		return first - second
	})
	l.choose(max(0, l.index()))
}

func (l *list) index() int {
	return slices.IndexFunc(l.agents, func(e control.Entry) bool { return e.ID == l.chosen })
}

// choose reports whether there is an agent at that index.
func (l *list) choose(index int) bool {
	if index < 0 || index >= len(l.agents) {
		return false
	}
	l.chosen = l.agents[index].ID
	return true
}

var listKey = regexp.MustCompile(`(?s)\x1b[\[O][\d;]*.|.`)

// take reports whether the user opened the chosen agent, or left.
func (l *list) take(actions []action) (opens, leaves bool) {
	for _, a := range actions {
		if m := a.Mouse; a.leave {
			return false, true
		} else if m != nil && a.clicksRow(m.Row) && m.Row > 0 && l.choose(l.first+(m.Row-1)/entryRows) {
			return true, false
		} else if m != nil {
			l.choose(l.index() + map[input.Button]int{input.WheelUp: -1, input.WheelDown: 1}[m.Button])
		}
		for _, key := range listKey.FindAllString(string(a.Keys), -1) {
			switch key {
			case "q", "\x1b", "\x03", "\x04":
				return false, true
			case "\r", "\n":
				return len(l.agents) > 0, false
			case "k", "\x1b[A", "\x1bOA":
				l.choose(l.index() - 1)
			case "j", "\x1b[B", "\x1bOB":
				l.choose(l.index() + 1)
			case "1", "2", "3", "4", "5", "6", "7", "8", "9":
				if l.choose(int(key[0] - '1')) {
					return true, false
				}
			}
		}
	}
	return false, false
}

func (l *list) draw(size api.Size) string {
	rows := make([]string, max(size.Rows, 2+entryRows))
	fit := func(text string, less int) string {
		return displaywidth.TruncateString(status.Headline(text), max(1, size.Columns-less-1), "…")
	}
	rows[0] = "\x1b[1m" + fit(cmp.Or(l.note, "Agents in Quay"), 0)
	if len(l.agents) == 0 {
		rows[1] = fit("No agent is open. `quay new` starts one.", 0)
	}
	room, chosen := (len(rows)-2)/entryRows, l.index()
	l.first = max(0, min(max(l.first, chosen-room+1), chosen))
	for i := l.first; i < min(len(l.agents), l.first+room); i++ {
		e, y, number := l.agents[i], 1+(i-l.first)*entryRows, " "
		mark, colour, word, _ := look(e)
		if i < 9 {
			number = fmt.Sprint(i + 1)
		}
		rows[y] = fmt.Sprintf("%s \x1b[%sm%s\x1b[m \x1b[%dm%s", number, colour, mark, map[bool]int{true: 7, false: 1}[i == chosen], fit(e.Name+" · "+filepath.Base(e.Project), 4))
		detail := cmp.Or(e.Reason, e.Task)
		if word == "done" {
			detail = cmp.Or(e.Answer, detail)
		}
		rows[y+1] = fmt.Sprintf("    \x1b[%sm%s", colour, fit(strings.TrimSuffix(word+": "+detail, ": "), 4))
	}
	rows[len(rows)-1] = "\x1b[7m" + fit("Enter or a tap opens · q quits", 0)
	frame := "\x1b[?25l\x1b[?1000h"
	for y, row := range rows {
		frame += fmt.Sprintf("\x1b[%dH\x1b[K%s\x1b[m", y+1, row)
	}
	return frame
}
