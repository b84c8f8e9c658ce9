package browser

import (
	"context"
	_ "embed"
	"errors"
	"image"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"quay/panels/browser/chrome"
)

const (
	scriptWorld = "quay"
	maxTitle    = 300
)

var (
	//go:embed page.js
	pageScript string
	//go:embed pickers.js
	pickersScript string
	//go:embed hooks.js
	hooksScript string
)

// widgets are the parts of a browser that Quay draws for the page.
type widgets struct {
	notice       Notice
	menu         *Menu
	cursor, link string
	tooltip      string
	pointing     bool
	pointed      *Element
	sought       string
	found        Found
	clickedAt    Pointer
	focused      scriptContext
	// top is the top frame, and editedFrames are the others in which something was typed.
	top          scriptContext
	editedFrames []scriptContext
	// touched is set by a click or key in this document; the one that led to it does not count.
	touched bool
}

// scriptContext is page.js in one frame.
type scriptContext struct {
	session *chrome.Session
	id      runtime.ExecutionContextID
}

func (c scriptContext) call(function string, argument any) {
	chrome.Post(c.session, runtime.Evaluate, c.calling(function, argument))
}

func (c scriptContext) calling(function string, argument any) runtime.EvaluateParams {
	return runtime.EvaluateParams{ContextID: c.id, Expression: function + "(" + string(chrome.Encode(argument)) + ")", UserGesture: new(true)}
}

// evaluate returns the value of an expression in a frame.
func evaluate[T any](ctx context.Context, frame scriptContext, expression string) (value T, err error) {
	if frame.session == nil {
		return value, errNoPage
	}
	result, err := cdp.Call(ctx, frame.session, runtime.Evaluate, runtime.EvaluateParams{
		ContextID: frame.id, Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if err != nil {
		return value, err
	}
	if result.ExceptionDetails != nil {
		return value, errors.New(result.ExceptionDetails.Text)
	}
	return chrome.Decode[T](result.Result.Value)
}

// report is a message from page.js. An armed agent can forge one, so whatever
// reaches beyond the page also needs a click or key from the user.
type report struct {
	Kind    string `json:"kind"`
	Text    string `json:"text"`
	Link    string `json:"link"`
	Tooltip string `json:"tooltip"`

	// A field that has a picker. Text is its value.
	Type string `json:"type"`
	Min  string `json:"min"`
	Max  string `json:"max"`

	// A list. X and Y are its corner, from the pointer if FromPointer is set.
	Items []struct {
		Label    string `json:"label"`
		Value    string `json:"value"`
		Group    string `json:"group"`
		Hidden   bool   `json:"hidden"`
		Disabled bool   `json:"disabled"`
	} `json:"items"`
	Selected    int     `json:"selected"`
	FromPointer bool    `json:"fromPointer"`
	X           float64 `json:"x"`
	Y           float64 `json:"y"`
	Width       float64 `json:"width"`
}

func (p *page) installScript(session *chrome.Session) {
	on(p, session, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		if r, err := chrome.Decode[report]([]byte(e.Payload)); err == nil {
			p.heard(r, scriptContext{session, e.ExecutionContextID})
		}
	})
	p.watchContexts(session)
	chrome.Post(session, runtime.Enable, cdp.Empty{})
	chrome.Post(session, runtime.AddBinding, runtime.AddBindingParams{Name: "quayReport", ExecutionContextName: scriptWorld})
	chrome.Post(session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript + passwordsScript + pickersScript + findScript, WorldName: scriptWorld, RunImmediately: new(true)})
	chrome.Post(session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: hooksScript + passwordValueScript, RunImmediately: new(true)})
}

func (p *page) heard(r report, from scriptContext) {
	switch {
	case r.Kind == "focus":
		p.focused = from
		return
	case r.Kind == "top":
		p.top = from
		return
	case r.Kind == "edited":
		p.editedFrames = append(p.editedFrames, from)
		return
	case r.Kind == "password", r.Kind == "passwordSoFar":
		p.panel.passwords.add(r.Text, r.Kind == "password")
		return
	case r.Kind == "title":
		p.title = oneLine(r.Text, maxTitle)
	case r.Kind == "pointer":
		p.cursor, p.link = r.Text, oneLine(r.Link, maxTitle)
		p.tooltip = oneLine(r.Tooltip, maxTitle)
	case r.Kind == "permission":
		p.prompter.askPermission(r.Text, from)
	case !p.touched || !p.userJustActed():
		return
	case r.Kind == "copy" && r.Text != "":
		p.panel.copied = r.Text
	case r.Kind == "external":
		p.notice = programNotice(r.Link)
	case r.Kind == "select":
		p.menu = p.selectMenu(r, from)
	case r.Kind == "picker":
		p.menu = picker{r, p, from, time.Now()}.open()
	case r.Kind == "suggest":
		p.menu = p.suggestions(r, from)
	case r.Kind == "context":
		p.menu = p.contextMenu(r)
	}
	p.changed()
}

// resetWidgets forgets what belonged to the document that has just gone.
func (p *page) resetWidgets() {
	p.menu, p.cursor, p.link, p.focused, p.touched = nil, "", "", scriptContext{}, false
	p.editedFrames, p.tooltip, p.found = nil, "", Found{}
	p.setPointing(false)
	p.prompter.drop(AskPassword, AskFiles, AskPermission)
}

func (p *page) clickPoint() image.Point { return image.Pt(int(p.clickedAt.X), int(p.clickedAt.Y)) }

// TakeCopied returns, once, text that the user copied in the page.
func (p *Panel) TakeCopied() (text string) {
	p.with(func(*page) { text, p.copied = p.copied, "" })
	return text
}
