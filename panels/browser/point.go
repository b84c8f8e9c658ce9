package browser

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/overlay"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	xdraw "golang.org/x/image/draw"

	"quay/panels/browser/chrome"
)

const (
	// elementMargin is how much of an element's surroundings its picture shows, in CSS pixels.
	elementMargin = 12
	// maxPictureSide is about the most that a model takes in.
	maxPictureSide = 2000
	pointedGroup   = "quay-pointed"
)

//go:embed element.js
var elementScript string

var errNoPage = errors.New("This panel has no page yet.")

// Element is one that the user has pointed at.
type Element struct {
	unsaved
	page    *page
	session *chrome.Session
	node    cdp.BackendNodeID // 0 for the one that has the keyboard
}

// Point starts or ends the choice of an element. Meanwhile Chrome outlines the one under the pointer, and
// keeps clicks from the page. The choice shows as State.Pointed.
func (p *Panel) Point(on bool) { p.withLive(func(page *page) { page.setPointing(on) }) }

// PointAtFocused chooses the element that has the keyboard.
func (p *Panel) PointAtFocused() {
	p.withLive(func(page *page) {
		session := page.focused.session
		if session == nil {
			session = page.session
		}
		page.pointAt(session, 0)
	})
}

func (p *page) pointAt(session *chrome.Session, node cdp.BackendNodeID) {
	if p.pointing {
		p.setPointing(false)
		p.pointed = &Element{page: p, session: session, node: node}
	}
}

func (p *page) setPointing(on bool) {
	if p.pointed = nil; on == p.pointing {
		return
	}
	p.pointing = on
	outline := &overlay.HighlightConfig{
		ShowInfo: true, ContentColor: &cdp.RGBA{R: 88, G: 166, B: 255, A: 0.35}, PaddingColor: &cdp.RGBA{R: 88, G: 166, B: 255, A: 0.2},
		BorderColor: &cdp.RGBA{R: 88, G: 166, B: 255, A: 0.8},
	}
	for _, session := range p.sessions() {
		if on {
			chrome.Post(session, dom.Enable, dom.EnableParams{})
			chrome.Post(session, overlay.Enable, cdp.Empty{})
			chrome.Post(session, overlay.SetInspectMode, overlay.SetInspectModeParams{Mode: "searchForNode", HighlightConfig: outline})
		} else {
			chrome.Post(session, overlay.Disable, cdp.Empty{})
			chrome.Post(session, dom.Disable, cdp.Empty{})
		}
	}
	p.changed()
}

func (p *page) watchPointing(session *chrome.Session) {
	on(p, session, overlay.InspectNodeRequested, func(e overlay.EventInspectNodeRequested) {
		// An armed agent's click lands here too, and must not open a dialog.
		if p.userJustActed() {
			p.pointAt(session, e.BackendNodeID)
		}
	})
}

// Report describes the element, with a picture of it. It blocks.
func (e *Element) Report(ctx context.Context) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, reportLimit)
	defer cancel()
	defer chrome.Post(e.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: pointedGroup})
	object, err := e.resolve(ctx)
	var described runtime.CallFunctionOnResult
	if err == nil {
		// It runs in the page's own world, where frameworks note which component made an element.
		described, err = cdp.Call(ctx, e.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: elementScript, ObjectID: object, ReturnByValue: new(true)})
	}
	if err != nil || described.ExceptionDetails != nil {
		return Report{}, errors.New("That element has left the page, or the page has stopped answering. Point at it again.")
	}
	details, _ := chrome.Decode[string](described.Result.Value)
	p := e.page
	p.m.mu.Lock()
	top, scale := p.top, p.display.applied.scale
	p.m.mu.Unlock()
	var picture []byte
	if box, err := e.box(ctx, object); err == nil { // One that is not drawn has no picture.
		box = box.Inset(-elementMargin)
		inPicture := func(at image.Point) image.Point { return image.Pt(int(float64(at.X)*scale), int(float64(at.Y)*scale)) }
		picture, _ = p.photograph(ctx, image.Rectangle{Min: inPicture(box.Min), Max: inPicture(box.Max)})
	}
	return p.report(ctx, "an element", top.locateInSource(ctx, details), picture), nil
}

func (e *Element) resolve(ctx context.Context) (runtime.RemoteObjectID, error) {
	if e.node != 0 {
		resolved, err := cdp.Call(ctx, e.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: e.node, ObjectGroup: pointedGroup})
		if err != nil {
			return "", err
		}
		return resolved.Object.ObjectID, nil
	}
	const focused = `(function inside(e) { const next = (e.shadowRoot ?? e.contentDocument)?.activeElement; return next ? inside(next) : e })(document.activeElement)`
	found, err := cdp.Call(ctx, e.session, runtime.Evaluate, runtime.EvaluateParams{Expression: focused, ObjectGroup: pointedGroup})
	if err != nil {
		return "", err
	}
	return found.Result.ObjectID, nil
}

// box is the element's place in the top frame's view, in CSS pixels. Chrome measures from the corner of the
// nearest frame that has a process of its own.
func (e *Element) box(ctx context.Context, object runtime.RemoteObjectID) (image.Rectangle, error) {
	measured, err := cdp.Call(ctx, e.session, dom.GetBoxModel, dom.GetBoxModelParams{ObjectID: object})
	if err != nil {
		return image.Rectangle{}, err
	}
	box := boundsOf(measured.Model.Border)
	for session := e.session; session != e.page.session; {
		e.page.m.mu.Lock()
		part, known := e.page.parts[session]
		e.page.m.mu.Unlock()
		if !known {
			return box, errClosed
		}
		session = part.parent
		owner, err := cdp.Call(ctx, session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: part.frame})
		if err == nil {
			measured, err = cdp.Call(ctx, session, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: owner.BackendNodeID})
		}
		if err != nil {
			return box, err
		}
		box = box.Add(boundsOf(measured.Model.Content).Min)
	}
	return box, nil
}

func boundsOf(corners dom.Quad) image.Rectangle {
	if len(corners) != 8 {
		return image.Rectangle{}
	}
	xs, ys := []float64{corners[0], corners[2], corners[4], corners[6]}, []float64{corners[1], corners[3], corners[5], corners[7]}
	return image.Rect(int(slices.Min(xs)), int(slices.Min(ys)), int(math.Ceil(slices.Max(xs))), int(math.Ceil(slices.Max(ys))))
}

// Screenshot reports a region of the panel's picture, or with an empty one all of it. It blocks.
func (p *Panel) Screenshot(ctx context.Context, region image.Rectangle) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, reportLimit)
	defer cancel()
	var shown *page
	var view viewport
	if p.withLive(func(live *page) { shown, view = live, live.display.applied }); shown == nil {
		return Report{}, errNoPage
	}
	subject, details := "a page", ""
	if region.Empty() {
		region = image.Rectangle{Max: view.pixels}
	} else {
		region = region.Intersect(image.Rectangle{Max: view.pixels})
		points := func(pixels int) int { return int(math.Round(float64(pixels) / view.scale)) }
		subject, details = "a part of a page", fmt.Sprintf("Region: %d×%d at %d,%d", points(region.Dx()), points(region.Dy()), points(region.Min.X), points(region.Min.Y))
	}
	picture, err := shown.photograph(ctx, region)
	if err != nil {
		return Report{}, fmt.Errorf("Quay could not take the screenshot: %w.", err)
	}
	return shown.report(ctx, subject, details, picture), nil
}

// photograph takes a region of the panel's picture afresh, so that it shows no outline and no password.
func (p *page) photograph(ctx context.Context, region image.Rectangle) ([]byte, error) {
	p.readPasswords(ctx, "browser_take_screenshot")
	defer p.readPasswords(context.WithoutCancel(ctx), "")
	shot, err := drivenPage{p}.Screenshot(ctx, cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	if err != nil {
		return nil, err
	}
	whole := decodeFrame(shot.Data)
	if whole == nil {
		return nil, errors.New("the browser sent no picture")
	}
	p.m.mu.Lock()
	shown := p.display.applied.pixels.X
	p.m.mu.Unlock()
	region = image.Rectangle{Min: region.Min.Mul(whole.Rect.Dx()).Div(shown), Max: region.Max.Mul(whole.Rect.Dx()).Div(shown)}.Intersect(whole.Rect)
	if region.Empty() {
		return nil, errors.New("the region lies outside the page")
	}
	picture := whole.SubImage(region)
	if longest := max(region.Dx(), region.Dy()); longest > maxPictureSide {
		smaller := image.NewRGBA(image.Rect(0, 0, max(1, region.Dx()*maxPictureSide/longest), max(1, region.Dy()*maxPictureSide/longest)))
		xdraw.ApproxBiLinear.Scale(smaller, smaller.Rect, picture, region, xdraw.Src, nil)
		picture = smaller
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	return encoded.Bytes(), err
}
