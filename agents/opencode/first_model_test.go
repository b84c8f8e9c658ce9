package opencode

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"quay/agents"
	"quay/agents/agentstest"
	"quay/agents/status"
)

var (
	mine, hosted = modelRef{"mine", "big"}, modelRef{"opencode", "big-free"}
	bothModels   = []listedModel{{hosted, "Big Model 2 Free"}, {mine, "Big Model 2"}}
)

func TestTheModelThatTheInputBoxNames(t *testing.T) {
	small := listedModel{modelRef{"mine", "small"}, "Small Model"}
	choice := modelChoice{append([]listedModel{small}, bothModels...), []modelRef{mine, small.modelRef}}
	for footer, want := range map[string]bool{
		"Build · Big Model 2 Mine · high":   true,
		"Big Model 2":                       true,
		"Plan auto · Big Model…":            false,
		"Plan auto · Small M…":              true,
		"Build · Big Model 2 Free OpenCode": false,
		"Build · Big Model 2 F…":            false,
		"Build · Big Model 25 Mine":         false,
		"":                                  false,
	} {
		if name, got := choice.shown([]string{"┃ Big Model 2", "┃  " + footer, "╹▀▀▀", "Big Model 2"}); got != want {
			t.Errorf("%q names %q, configured: %v", footer, name, got)
		}
	}
}

// lockedPanel lets the check of the model run beside the test.
type lockedPanel struct {
	*agentstest.Panel
	mu sync.Mutex
}

func (p *lockedPanel) Update(change func(*status.Tracker)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Panel.Update(change)
}

func TestVersion2IsReadyOnlyWithAConfiguredModel(t *testing.T) {
	const own, other = "Big Model 2 Mine", "Big Model 2 Free OpenCode"
	configured := modelChoice{bothModels, []modelRef{mine}}
	for name, c := range map[string]struct {
		choice modelChoice
		err    error
		flags  []string
		// restarted hands the agent to a new driver, as soon as its screen is drawn.
		restarted bool
		// footers show in turn, for 8 seconds each. want has the status at the end of each.
		footers []string
		want    string
	}{
		"late settings":         {choice: configured, footers: []string{"", other, own}, want: "starting error idle"},
		"a restart of Quay":     {choice: configured, restarted: true, footers: []string{"", other, own}, want: "starting error idle"},
		"a plugin that hangs":   {err: errUnavailable, footers: make([]string, 16), want: strings.Repeat("starting ", 15) + "error"},
		"a covered name":        {choice: configured, footers: []string{other, "", "", "", ""}, want: "starting error error error error"},
		"a missing model":       {choice: modelChoice{bothModels[:1], []modelRef{mine}}, footers: []string{"", "", "", "", ""}, want: "starting error error error error"},
		"none is configured":    {choice: modelChoice{listed: bothModels}, footers: []string{"", other}, want: "starting idle"},
		"a reopened session":    {choice: configured, flags: []string{"-c"}, footers: []string{other}, want: "idle"},
		"an unreadable version": {err: errors.New("404"), footers: []string{"", "", "", ""}, want: "starting starting starting idle"},
	} {
		synctest.Test(t, func(t *testing.T) {
			panel, began := &lockedPanel{Panel: agentstest.NewPanel(CLI())}, time.Now()
			const step = 8 * time.Second
			screen := func() []string {
				return []string{"┃ Build · " + c.footers[min(int(time.Since(began)/step), len(c.footers)-1)]}
			}
			d := newDriver(agents.Program{Panel: panel, Form: secondVersion, Args: c.flags, Screen: screen}).(*driver)
			d.track(panel.Tracker, streamEvent{Type: serverConnected})
			d.Report(panel.Tracker, status.Report{State: "idle"})
			if c.restarted {
				panel.Tracker = panel.Tracker.Save().Tracker()
				d = newDriver(agents.Program{Panel: panel, Form: secondVersion, Screen: screen}).(*driver)
				d.track(panel.Tracker, streamEvent{Type: serverConnected})
			}
			ctx, cancel := context.WithCancel(t.Context())
			var checking sync.WaitGroup
			checking.Go(func() { d.checkModel(ctx, func(context.Context) (modelChoice, error) { return c.choice, c.err }) })
			var got []string
			for i := range c.footers {
				time.Sleep(time.Until(began.Add(time.Duration(i+1)*step - time.Millisecond)))
				panel.Update(func(t *status.Tracker) {
					t.Silent(false) // A quiet screen must not end the wait.
					got = append(got, string(t.State().Status))
				})
			}
			cancel()
			if checking.Wait(); strings.Join(got, " ") != c.want {
				t.Errorf("%s: %v, want %s", name, got, c.want)
			}
		})
	}
}
