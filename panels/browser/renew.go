package browser

import (
	"context"
	_ "embed"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"quay/panels/browser/chrome"
)

// carryLimit is how long a page that is stuck in a loop delays its replacement.
const carryLimit = 5 * time.Second

//go:embed carry.js
var carryScript string

// circle is the pages that one script can reach: a page and the popups that keep
// a handle on it, or that the script may have opened itself.
type circle struct {
	// scripted is set for good once an agent has run code of its own in one of them.
	scripted bool
}

// endScripts gives each panel of a scripted circle, but for spared, a fresh page.
// A reload would not do: the script could refuse it, would come back with the
// Back button or from a popup, and a form would be posted again.
func (m *Manager) endScripts(c *circle, spared *page) {
	if !c.scripted || m.closed {
		return
	}
	for panel := range m.panels {
		if p := panel.page; p.circle == c && p != spared && p.live() && !closed(p.session.Done()) {
			p.renew(p.pin, "This page was loaded afresh, to end the scripts that the agent ran in it.")
		}
	}
}

// renew replaces the page at once, so that it gets no more input. Its target is
// kept, with scripts off, only until what was typed has been read from it. why, if there is
// one, is for the user. The channel is closed once the fresh page has started to load.
func (p *page) renew(pinned pin, why string) <-chan struct{} {
	chrome.Post(p.session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	if p.prompter.showsDialog() {
		chrome.Post(p.session, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{})
	}
	p.retire()
	fresh := p.panel.replacePage(pinned)
	fresh.url, fresh.title, fresh.outcome, fresh.lastDriver = p.lasting(), p.title, p.outcome, p.lastDriver
	if pinned == p.pin {
		fresh.jar = p.jar
	}
	fresh.start()
	done, address, load := make(chan struct{}), fresh.url, fresh.loads.Add(1)
	go func() {
		defer close(done)
		fresh.takeOver(p, address, load, why)
	}()
	return done
}

// carried is what carry.js reads from a frame. Only the top one has a State.
type carried struct {
	Typed []string `json:"typed"`
	State string   `json:"state"`
}

// takeOver closes the page that this one replaces and loads its address, unless
// another load has been asked for since the one numbered load.
func (p *page) takeOver(old *page, address string, load int64, why string) {
	kept, err := old.readCarried()
	notice := Notice{Text: why, Typed: strings.Join(kept.Typed, "\n\n")}
	if why == "" && (err != nil || notice.Typed != "") {
		notice.Text = "This page was loaded afresh for the arming."
	}
	switch {
	case err != nil:
		notice.Text += " It had stopped answering, so what was typed in it could not be read."
	case notice.Typed != "":
		notice.Text += " What was typed is put back wherever its field still exists."
	}
	p.m.mu.Lock()
	old.instance.closeTab(old.tab, old.jar)
	p.tell(notice)
	p.m.mu.Unlock()

	ctx := context.Background()
	if p.wait(ctx) != nil || p.loads.Load() != load {
		return
	}
	if kept.State != "" {
		// It has to run before the page's own scripts, which look for their sign-in in sessionStorage.
		added, err := cdp.Call(ctx, p.session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
			Source: carryScript + ".write(" + string(chrome.Encode(kept.State)) + ")", WorldName: scriptWorld,
		})
		if err == nil {
			defer chrome.Post(p.session, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams(added))
		}
	}
	if p.navigate(ctx, address) == nil { // Otherwise Chrome shows its own error page.
		p.awaitCommit(ctx)
	}
}

// readCarried needs no lock, since a page that has ended no longer changes.
func (p *page) readCarried() (all carried, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), carryLimit)
	defer cancel()
	for _, frame := range append([]scriptContext{p.top}, p.editedFrames...) {
		if frame.session == nil {
			continue
		}
		result, err := cdp.Call(ctx, frame.session, runtime.Evaluate, runtime.EvaluateParams{
			ContextID: frame.id, Expression: carryScript + ".read()", ReturnByValue: new(true),
		})
		if errors.Is(err, context.DeadlineExceeded) {
			return all, err
		}
		if err != nil || result.ExceptionDetails != nil {
			continue // the frame has gone, and its text with it
		}
		if one, err := chrome.Decode[carried](result.Result.Value); err == nil {
			all.Typed, all.State = append(all.Typed, one.Typed...), all.State+one.State
		}
	}
	return all, nil
}

// CopyTyped copies the text in the panel's notice, as if the user had done so in the page.
func (p *Panel) CopyTyped() {
	p.with(func(page *page) {
		p.copied = page.notice.Typed
		page.changed()
	})
}
