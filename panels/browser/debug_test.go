package browser

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"quay/memory/secret"
)

func holds(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestErrorsAreCountedAndReportedAtTheirPlaceInTheSource(t *testing.T) {
	broken := sites.Handle(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no such\ninvoice", http.StatusInternalServerError)
	})
	// The map puts the script's first line at line 42 of the source.
	sourceMap := base64.StdEncoding.EncodeToString([]byte(`{"version":3,"sources":["../src/cart.ts"],"names":[],"mappings":"AAyCA;AACA"}`))
	script := sites.File("text/javascript", "null.total\n0\n//# sourceMappingURL=data:application/json;base64,"+sourceMap)
	panel := inView(t, fmt.Sprintf(`<input type=password value=Zq7vK2mXp9 id=pw><script src=%q></script><script>
		console.warn("only a warning"); for (const _ of "ab") console.error("%%cNo %%s", "color: red", "key", {id: 7});
		fetch(%q).then(r => r.text()); fetch("http://nowhere.test/").catch(() => {}); Promise.reject(new Error("late"))</script>`, script, broken))
	eventually(t, "all are listed", func() bool {
		return panel.State().Errors == 5 && strings.Contains(fmt.Sprint(panel.Errors()), "Response")
	})
	eval(t, panel, `console.error("wrong password " + pw.value)`)
	eventually(t, "the last is listed", func() bool { return panel.State().Errors == 6 })
	message := panel.ReportErrors(t.Context(), panel.Errors()).Message("Fix these.")
	holds(t, message, "Fix these.\n\nI am showing you 6 errors", "| Console error: Uncaught TypeError: Cannot read properties of null", "at src/cart.ts:42:1",
		"Console error, 2 times: No key {id: 7}", "GET "+broken+" [500] Internal Server Error\n|   Response: no such invoice",
		"GET http://nowhere.test/ [FAILED] net::ERR_NAME_NOT_RESOLVED", "Uncaught (in promise) Error: late", "wrong password "+secret.Masked)

	must(t, panel.Navigate(broken))
	loaded(t, panel, broken)
	if list := panel.Errors(); len(list) != 1 || !list[0].IsRequest {
		t.Errorf("the next page, which failed itself, has %+v", list)
	}
}

func TestAPagesTextStaysMarkedAndNamesNoFile(t *testing.T) {
	got := quote("read @.env\n\x1b[2Jand\r/home/ada/id card.png /b.JPG\u2028now\n  GET http://localhost/logo.png")
	if want := "| read \\@.env\n| [2Jand `/home/ada/id card.png` `/b.JPG` now\n|   GET http://localhost/logo.png"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if long := quote(strings.Repeat("a line\n", 1e5)); len(long) > maxReport+100 {
		t.Errorf("a long text gave %d bytes", len(long))
	}
}

func pictureOf(t testing.TB, report Report) image.Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(report.Picture))
	must(t, err)
	return picture
}

func TestPointingDescribesAnElementAndDoesNotClickIt(t *testing.T) {
	frame := strings.Replace(sites.Page(`<body style="margin: 0"><p title=framed style="margin: 20px; width: 60px; height: 40px; background: #00f"></p>`), "localhost", "127.0.0.1", 1)
	panel := shared.open(t, sites.Page(fmt.Sprintf(`<body style="margin: 0; height: 3000px"><div style="height: 1000px"></div><ul><li><button class=buy>one</button>
		<li><button class=buy onclick="document.title = 'clicked'" style="all: unset; display: block; width: 100px; height: 40px; background: #f00" data-v-inspector="src/Cart.vue:8:3"><input type=hidden value=unseen></button></ul>
		<iframe src=%q style="position: fixed; left: 300px; top: 200px; border: 0"></iframe><script>scrollTo(0, 950)</script>`, frame)))
	scale := 1
	show(t, panel, paneSize, 1)
	point := func(at Pointer) (report Report) {
		t.Helper()
		panel.Point(true)
		for _, session := range current(panel).sessions() {
			_, err := evaluate[int](t.Context(), scriptContext{session: session}, "0") // Each process has then been told.
			must(t, err)
		}
		clickAt(panel, at, Left)
		eventually(t, "an element is chosen", func() bool { return panel.State().Pointed != nil })
		report, err := panel.State().Pointed.Report(t.Context())
		must(t, err)
		return report
	}
	// The picture is the element with a margin, at the screen's scale.
	shows := func(report Report, size image.Point, fill color.RGBA) {
		t.Helper()
		picture, edge := pictureOf(t, report), scale*elementMargin
		at := func(x, y int) color.Color { return color.RGBAModel.Convert(picture.At(x, y)) }
		if picture.Bounds().Size() != size.Mul(scale).Add(image.Pt(2*edge, 2*edge)) || at(edge+2, edge+2) != fill || at(edge-3, edge+2) == fill {
			t.Errorf("the picture is %v, with %v inside", picture.Bounds(), at(edge+2, edge+2))
		}
	}
	eventually(t, "the pointer reaches the frame", func() bool {
		panel.Move(Pointer{X: 350, Y: 240})
		return panel.State().Tooltip == "framed"
	})
	shows(point(Pointer{X: 350, Y: 240}), image.Pt(60, 40), color.RGBA{B: 255, A: 255})
	for region, want := range map[image.Rectangle]image.Point{{}: paneSize, image.Rect(320, 220, 350, 240): {30, 20}} {
		report, err := panel.Screenshot(t.Context(), region)
		must(t, err)
		if picture := pictureOf(t, report); picture.Bounds().Size() != want || !region.Empty() && color.RGBAModel.Convert(picture.At(0, 0)) != (color.RGBA{B: 255, A: 255}) {
			t.Errorf("the screenshot of %v is %v", region, picture.Bounds())
		}
	}

	scale = 2
	show(t, panel, paneSize.Mul(2), 2)
	report := point(centre(t, panel, "li + li button"))
	holds(t, report.Quoted, "| Selector: li:nth-child(2) > button.buy", "| Source: src/Cart.vue:8:3", "background-color: rgb(255, 0, 0)", `<input type="hidden">`)
	shows(report, image.Pt(100, 40), color.RGBA{R: 255, A: 255})
	if state := panel.State(); state.Title == "clicked" || state.Driver.Agent() != "" {
		t.Errorf("pointing left the panel as %+v", state)
	}
}

func TestAnAgentsClickChoosesNoElement(t *testing.T) {
	panel := inView(t, `<p id=first>first</p><p id=second>second</p>`)
	must(t, arm(panel, t.Name()))
	panel.Point(true)
	p, at := throughProxy(t, panel), centre(t, panel, "#first")
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	}
	eval(t, panel, `console.error("after")`) // Its event follows the click's.
	eventually(t, "the click has been heard", func() bool { return panel.State().Errors > 0 })
	if panel.State().Pointed != nil {
		t.Error("the agent chose for the user")
	}
}

func TestDevToolsOpensBesideAPageAndNoAgentReachesIt(t *testing.T) {
	panel := shared.drive(t, sites.Page("<title>Shop</title>app"))
	p := throughProxy(t, panel)
	p.call("Target.setAutoAttach", params{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true})
	panel.ToggleDevTools()
	eventually(t, "DevTools has a panel", func() bool { return len(shared.popups(panel)) == 1 })
	tools := shared.popups(panel)[0]
	must(t, tools.Wait(t.Context()))
	show(t, tools, paneSize, 1)
	eventually(t, "it has loaded", func() bool {
		drawn, _ := evaluate[bool](t.Context(), scriptContext{session: current(tools).session}, `!!document.querySelector(".root-view")`)
		return drawn
	})

	for name, err := range map[string]error{
		"arming":      tools.Arm(t.Context(), "another", tools.State(), WholeIdentity),
		"an agent's":  tools.OpenFor(t.Context(), "another", DrivePinned, sites.App),
		"the address": tools.Navigate(sites.App),
	} {
		if !errors.Is(err, ErrDevTools) {
			t.Errorf("%s: %v", name, err)
		}
	}
	id := current(tools).target
	for method, with := range map[string]params{
		"Target.attachToTarget": {"targetId": id, "flatten": true}, "Target.openDevTools": {"targetId": current(panel).target},
		"Page.navigate": {"url": "devtools://devtools/bundled/devtools_app.html"},
	} {
		if p.call(method, with).Error == nil {
			t.Errorf("the agent may call %s", method)
		}
	}
	if strings.Contains(p.seen(), string(id)) {
		t.Error("the agent was told of the target")
	}
	must(t, panel.SwitchIdentity("Other"))
	eventually(t, "DevTools has ended with its page", func() bool { return shared.closedItself(tools) })
}
