package proxy

import (
	"errors"
	"fmt"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/chrome"
)

// ErrOnePanel answers an attempt to open or close a page.
var ErrOnePanel = errors.New("This endpoint is one Quay panel; open a new panel yourself.")

var (
	errSession = errors.New("That session does not belong to this panel.")
	errBody    = errors.New("That response came from outside what this panel lets you read.")
)

// maxSide bounds a side of the page in CSS pixels, and so the memory of a frame.
const maxSide = 4096

const nothing = "{}"

// handle carries out one command or returns the sentence that refuses it. The
// methods here are those Playwright MCP sends; all others are refused.
func (c *client) handle(command *cdproto.Message) error {
	switch command.Method {
	case cdproto.CommandTargetCreateTarget, cdproto.CommandTargetCloseTarget, cdproto.CommandBrowserClose, cdproto.CommandPageClose:
		return ErrOnePanel
	}
	if command.SessionID == "" {
		return c.handleForBrowser(command)
	}
	if !marked(c, c.sessions, command.SessionID) {
		return errSession
	}
	switch command.Method {
	case cdproto.CommandPageSetFontFamilies, cdproto.CommandPageBringToFront:
		c.answer(command, []byte(nothing)) // the user's view stays as it is
		return nil
	case cdproto.CommandEmulationSetDeviceMetricsOverride:
		return c.resize(command)
	case cdproto.CommandPageCaptureScreenshot:
		go c.screenshot(command)
		return nil
	}
	params, err := c.check(command)
	switch {
	case errors.Is(err, errPaste):
		// After an error Playwright would hold Ctrl, or the button, down for good.
		c.target.Page.NoteRefusal(err)
		c.answer(command, []byte(nothing))
	case err != nil:
		return err
	default:
		c.forward(command.ID, command.SessionID, command.Method, params)
	}
	return nil
}

func (c *client) handleForBrowser(command *cdproto.Message) error {
	switch command.Method {
	case cdproto.CommandBrowserGetVersion:
		c.forward(command.ID, c.browser, command.Method, nil)
	case cdproto.CommandTargetSetAutoAttach:
		// To the client, the browser has one page.
		c.forward(command.ID, c.browser, cdproto.CommandTargetAttachToTarget,
			chrome.Encode(target.AttachToTargetParams{TargetID: c.target.ID, Flatten: new(true)}))
	case cdproto.CommandTargetGetTargetInfo:
		c.answer(command, []byte(nothing))
	default:
		return notAllowed(command.Method)
	}
	return nil
}

// check returns the parameters to forward with a command for the page.
func (c *client) check(command *cdproto.Message) (jsonv2.Value, error) {
	switch command.Method {
	case "Page.enable", "Page.getFrameTree", "Page.setLifecycleEventsEnabled", "Page.addScriptToEvaluateOnNewDocument",
		"Page.createIsolatedWorld", "Page.setInterceptFileChooserDialog", "Page.getLayoutMetrics", "Page.handleJavaScriptDialog",
		"Page.getNavigationHistory", "Page.navigateToHistoryEntry",
		"Runtime.enable", "Runtime.runIfWaitingForDebugger", "Runtime.evaluate", "Runtime.callFunctionOn",
		"Runtime.releaseObject", "Runtime.getProperties",
		"DOM.describeNode", "DOM.resolveNode", "DOM.scrollIntoViewIfNeeded", "DOM.getContentQuads", "DOM.getFrameOwner", "DOM.getBoxModel",
		"Log.enable", "Network.enable", "Input.insertText", "Input.setInterceptDrags":
		return command.Params, nil
	case cdproto.CommandPageNavigate:
		return rewrite(command, func(p *page.NavigateParams) error { return c.target.Page.CheckURL(p.URL) })
	case cdproto.CommandTargetSetAutoAttach:
		return rewrite(command, func(p *target.SetAutoAttachParams) error {
			p.Flatten, p.Filter = new(true), nil
			if p.AutoAttach {
				p.Filter = chrome.PageParts()
			}
			return nil
		})
	case cdproto.CommandNetworkGetResponseBody:
		return rewrite(command, func(p *network.GetResponseBodyParams) error {
			if !marked(c, c.readable, p.RequestID) {
				return errBody
			}
			return nil
		})
	case cdproto.CommandInputDispatchKeyEvent:
		return rewrite(command, c.checkKey)
	case cdproto.CommandInputDispatchMouseEvent:
		return rewrite(command, c.checkMouse)
	case cdproto.CommandInputDispatchDragEvent:
		return rewrite(command, c.checkDrag)
	}
	return nil, notAllowed(command.Method)
}

// rewrite passes a command's parameters through their type, so Chrome gets only
// fields that edit has seen.
func rewrite[P any](command *cdproto.Message, edit func(*P) error) (jsonv2.Value, error) {
	params, err := chrome.Decode[P](command.Params)
	if err != nil {
		return nil, fmt.Errorf("The parameters of %s are not valid: %w.", command.Method, err)
	}
	if err := edit(&params); err != nil {
		return nil, err
	}
	return chrome.Encode(params), nil
}

func notAllowed(method cdproto.MethodType) error {
	return fmt.Errorf("Quay does not pass %s to the browser: this endpoint reaches one page and nothing else. Ask the user if you need more.", method)
}

// resize leaves the sizing to the panel, which fits the page into its pane.
func (c *client) resize(command *cdproto.Message) error {
	_, err := rewrite(command, func(p *emulation.SetDeviceMetricsOverrideParams) error {
		if min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > maxSide {
			return fmt.Errorf("A page's width and height are between 1 and %d.", maxSide)
		}
		c.target.Page.Resize(int(p.Width), int(p.Height))
		return nil
	})
	if err == nil {
		c.answer(command, []byte(nothing))
	}
	return err
}

func (c *client) screenshot(command *cdproto.Message) {
	var result page.CaptureScreenshotResult
	_, err := rewrite(command, func(p *page.CaptureScreenshotParams) (err error) {
		result, err = c.target.Page.Screenshot(c.ctx, *p)
		return err
	})
	if err != nil {
		c.refuse(command, err)
		return
	}
	c.answer(command, chrome.Encode(result))
}
