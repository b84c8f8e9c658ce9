package browser

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"quay/panels/browser/playwright"
	"quay/panels/browser/proxy"
)

// ErrNotArmed answers a browser tool called by an agent that drives no page.
var ErrNotArmed = errors.New("No browser panel is armed for you. For a page on localhost, call panel_open_browser with purpose \"drive\". For any other, ask the user to arm its panel with the pointer icon in its toolbar.")

var errDialogFirst = errors.New("The page is showing a dialog from before you connected. Ask the user to answer it in the panel, then try again.")

// Call runs one of Playwright's tools on the page an agent is armed for. Uploads
// come from inside project. An error is a sentence for the agent.
func (m *Manager) Call(ctx context.Context, agent, project, tool string, arguments json.RawMessage) (playwright.Result, error) {
	request, err := playwright.NewRequest(tool, arguments)
	if err != nil {
		return playwright.Result{}, err
	}
	// Playwright would wait for ever on the proxy's refusal of these.
	if action := request.Text("action"); tool == "browser_close" || action == "new" || action == "close" {
		return playwright.Result{}, proxy.ErrOnePanel
	}
	m.mu.Lock()
	a := m.armings[agent]
	if a != nil {
		a.page.circle.scripted = a.page.circle.scripted || tool == playwright.ScriptTool
		a.page.display.comeToFront()
	}
	// Playwright cannot connect to a page that stands still.
	stuck := a != nil && !a.endpoint.Connected() && a.page.prompter.showsDialog()
	m.mu.Unlock()
	switch {
	case a == nil:
		return playwright.Result{}, ErrNotArmed
	case stuck:
		return playwright.Result{}, errDialogFirst
	}
	return a.call(ctx, request, project)
}

func (a *arming) call(ctx context.Context, request playwright.Request, project string) (playwright.Result, error) {
	server, err := a.playwright()
	var result playwright.Result
	earlier, earlierError := a.page.refusal.Load(), a.page.refusedWithError.Load()
	if err == nil {
		a.page.readPasswords(a.ctx, request.Tool)
		result, err = server.Call(ctx, request, project)
		a.page.readPasswords(a.ctx, "")
		if news := a.takeNews(request); news != "" {
			result.Content = append(result.Content, playwright.Content{Text: news})
		}
		result, err = server.Mask(result, err, a.page.panel.Mask)
	}
	// Whatever was read as the arming ended stays here.
	if a.ctx.Err() != nil {
		return playwright.Result{}, ErrNotArmed
	}
	switch refusal, refusedWithError := a.page.refusal.Load(), a.page.refusedWithError.Load(); {
	case err != nil:
	case result.IsError && refusedWithError != earlierError: // Playwright wraps the sentence in a protocol error.
		return playwright.Result{}, *refusedWithError
	case result.IsError && refusal != earlier: // Chrome reports a stopped redirect as a bare ERR_ABORTED.
		return playwright.Result{}, *refusal
	case refusal != earlier: // It does not report a stopped click at all.
		result.IsError = true
		result.Content = append([]playwright.Content{{Text: (*refusal).Error()}}, result.Content...)
	}
	return result, err
}

// takeNews returns what Playwright cannot tell the agent itself.
func (a *arming) takeNews(request playwright.Request) string {
	a.page.m.mu.Lock()
	defer a.page.m.mu.Unlock()
	news := a.news
	if a.news = nil; request.Tool == "browser_network_requests" {
		news = append(news, a.missed.describe(request))
	}
	return strings.TrimSpace(strings.Join(news, "\n"))
}
