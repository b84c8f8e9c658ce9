package browser

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
)

var paneSize = image.Pt(600, 400)

func inView(t testing.TB, html string) *Panel {
	t.Helper()
	p := shared.open(t, sites.Page(html))
	show(t, p, paneSize, 1)
	return p
}

func promptOf(t testing.TB, p *Panel, kind PromptKind) (prompt *Prompt) {
	t.Helper()
	eventually(t, "the user is asked", func() bool {
		prompt = p.State().Prompt
		return prompt != nil && prompt.Kind == kind
	})
	return prompt
}

func menuOf(t testing.TB, p *Panel) (menu *Menu) {
	t.Helper()
	eventually(t, "a menu shows", func() bool {
		menu = p.State().Menu
		return menu != nil
	})
	return menu
}

func copies(t testing.TB, p *Panel, want string) {
	t.Helper()
	eventually(t, want+" is copied", func() bool { return p.TakeCopied() == want })
}

func TestPictureIsSharpAtAnyScaleAndZoom(t *testing.T) {
	// Lines of half a CSS pixel only come out black and white if drawn at double scale.
	p := shared.open(t, sites.Page(`<body style="margin: 0" onclick="at = [event.x, event.y]"><svg width=99 height=99><rect x=10 width=0.5 height=99 /></svg>`))
	show(t, p, paneSize, 2)
	black, white := color.RGBA{A: 255}, color.RGBA{255, 255, 255, 255}
	eventually(t, "the line is one pixel wide", func() bool { return p.Frame().RGBAAt(20, 9) == black && p.Frame().RGBAAt(21, 9) == white })
	clickAt(p, Pointer{X: 100, Y: 60}, Left)
	becomes(t, p, "[innerWidth, devicePixelRatio, window.at]", "[300,2,[50,30]]")
	p.Zoom(-5)
	becomes(t, p, "innerWidth", "600")
	p.Zoom(0)
	becomes(t, p, "innerWidth", "300")
}

func TestAnotherSitesFrameIsSharpOnADoubleScaleScreen(t *testing.T) {
	w := newWorld(t.TempDir())
	defer w.Close()
	w.SetScale(2)
	frame := strings.Replace(sites.Page(`<body style="margin: 0"><svg width=99 height=99><rect x=10 width=0.5 height=99 /></svg>`), "localhost", "127.0.0.1", 1)
	p := w.drive(t, sites.Page(fmt.Sprintf(`<body style="margin: 0; height: 999px" onclick="at = [event.x, event.y]" onwheel="turned = event.deltaY"><iframe frameborder=0 width=99 src=%q></iframe>`, frame)))
	show(t, p, paneSize, 2)
	eventually(t, "the line is one pixel wide", func() bool { return p.Frame().RGBAAt(20, 9).R == 0 && p.Frame().RGBAAt(21, 9).R == 255 })
	clickAt(p, Pointer{X: 400, Y: 60}, Left)
	becomes(t, p, "[innerWidth, devicePixelRatio, window.at]", "[300,2,[200,30]]")
	agent := throughProxy(t, p)
	for _, step := range []string{"mousePressed", "mouseReleased"} {
		agent.call("Input.dispatchMouseEvent", params{"type": step, "x": 150, "y": 40, "button": "left", "clickCount": 1})
	}
	p.Scroll(Pointer{X: 400, Y: 60}, 0, 240)
	becomes(t, p, "[at, scrollY, window.turned]", "[[150,40],120,120]")
}

func TestHiddenPageStopsDrawing(t *testing.T) {
	p := inView(t, `<body><script>(function draw() { document.body.textContent = performance.now(); requestAnimationFrame(draw) })()</script>`)
	p.Hide()
	becomes(t, p, "document.visibilityState + innerWidth", "hidden600")
	last := p.Frame()
	if drew := eval(t, p, `new Promise(done => { requestAnimationFrame(() => done("drew")); setTimeout(done, 300, "rested") })`); drew != "rested" || p.Frame() != last {
		t.Errorf("hidden, the page %s", drew)
	}
	redraws := show(t, p, paneSize, 1)
	eventually(t, "it draws again", func() bool { return redraws.Load() > 5 })
}

func TestAHiddenPagesWindowIsMinimisedOnlyWhileItIsUnarmed(t *testing.T) {
	p := shared.open(t, sites.Page("app"))
	windowIs := func(want browser.WindowState) {
		t.Helper()
		eventually(t, "the window is "+string(want), func() bool {
			window, err := cdp.Call(t.Context(), current(p).instance.Root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: current(p).target})
			return err == nil && window.Bounds.WindowState == want
		})
	}
	windowIs(browser.WindowStateMinimized)
	must(t, arm(p, t.Name()))
	windowIs(browser.WindowStateNormal)
	p.Disarm()
	windowIs(browser.WindowStateMinimized)
}

func TestStillPageSendsNoPictures(t *testing.T) {
	p := shared.open(t, sites.Page("still"))
	redraws := show(t, p, paneSize, 1)
	eventually(t, "a whole second passes without one", func() bool {
		before := redraws.Load()
		eval(t, p, `new Promise(done => setTimeout(done, 1000))`)
		return redraws.Load() == before
	})
}

func TestHistoryTitleAndErrorPage(t *testing.T) {
	first, second := sites.Page("<title>One\x1b[2J</title>"), sites.Page("<title>Two</title>")
	p := shared.open(t, first)
	is := func(title string, back, forward bool) {
		t.Helper()
		eventually(t, "the panel shows "+title, func() bool {
			s := p.State()
			return s.Title == title && s.CanGoBack == back && s.CanGoForward == forward
		})
	}
	is("One [2J", false, false)
	must(t, p.Navigate(second))
	is("Two", true, false)
	p.Back()
	is("One [2J", false, true)
	p.Forward()
	is("Two", true, false)
	must(t, p.Navigate("http://nowhere.test/"))
	loaded(t, p, "http://nowhere.test/")
	becomes(t, p, `document.body.innerText.includes("nowhere.test")`, "true")
}

func TestLastAddressTypedBeforeThePageIsReadyWins(t *testing.T) {
	p, last := shared.panel(t), sites.Page("last")
	for range 20 {
		must(t, p.Navigate(Blank))
	}
	must(t, p.Navigate(last))
	loaded(t, p, last)
	becomes(t, p, "location.href", last)
}

func TestKeysWheelAndInputMethod(t *testing.T) {
	p := inView(t, `<form onsubmit="sent = box.value; return false"><input id=box onkeydown="keys += event.code + ' '"></form><p style="height: 3000px"><script>keys = ""</script>`)
	click(t, p, "#box")
	becomes(t, p, "document.activeElement.id", "box")
	for _, text := range []string{"a", "B", "é"} {
		p.Type(text)
	}
	press(p, "ArrowLeft", 0)
	press(p, "Backspace", 0)
	becomes(t, p, "box.value + ' ' + keys", "aé KeyA KeyB  ArrowLeft Backspace ")
	p.Compose("に")
	becomes(t, p, "box.value", "aにé")
	p.Commit("日本")
	press(p, "Enter", 0)
	becomes(t, p, "window.sent", "a日本é")
	p.Scroll(Pointer{X: 300, Y: 300}, 0, 240)
	becomes(t, p, "scrollY", "240")
	show(t, p, paneSize.Mul(2), 2)
	p.Scroll(Pointer{X: 300, Y: 300}, 0, 240)
	becomes(t, p, "scrollY", "360")
}

func TestClipboardAndCursor(t *testing.T) {
	p := inView(t, `<input id=box value=mine onpaste="pasted = event.clipboardData.getData('text')">
		<a id=link href="/there">link</a><button id=copy onclick="navigator.clipboard.writeText('token')">Copy</button>`)
	eval(t, p, `dispatchEvent(new CustomEvent("quay-copy", {detail: "unasked"})); document.title = "tried"`)
	eventually(t, "the page has tried", func() bool { return p.State().Title == "tried" })
	if got := p.TakeCopied(); got != "" {
		t.Errorf("a page set the clipboard to %q with no click", got)
	}
	click(t, p, "#box")
	becomes(t, p, "document.activeElement.id", "box")
	p.Key(Key{Name: "a", Modifiers: Ctrl, Command: "selectAll"})
	p.Key(Key{Name: "x", Modifiers: Ctrl, Command: "cut"})
	copies(t, p, "mine")
	p.Paste(`"); alert("`)
	becomes(t, p, "box.value + window.pasted", `"); alert(""); alert("`)
	click(t, p, "#copy")
	copies(t, p, "token")

	p.Move(centre(t, p, "#link"))
	eventually(t, "the cursor is a hand", func() bool { return p.State().Cursor == "pointer" && p.State().Link == sites.App+"/there" })
	clickAt(p, centre(t, p, "#link"), Right)
	p.Choose(menuOf(t, p), 1)
	copies(t, p, sites.App+"/there")
}

func TestSelectListIsDrawnByQuay(t *testing.T) {
	p := inView(t, `<select id=size onchange="chosen = value" style="position: fixed; left: 40px; top: 50px; height: 20px">
		<option hidden>Pick<optgroup label=Sizes><option disabled>S<option>L</select>`)
	click(t, p, "#size")
	menu := menuOf(t, p)
	if len(menu.Items) != 3 || !menu.Items[1].Disabled || !menu.At.In(image.Rect(39, 69, 42, 72)) {
		t.Fatalf("the menu is %+v", menu)
	}
	p.Choose(menu, 2)
	becomes(t, p, "window.chosen", "L")
}

func TestDialogsPasswordAndUpload(t *testing.T) {
	p := inView(t, `<button id=ask onclick="answer = prompt('Name?', 'x')">ask</button><input type=file id=pick>`)
	click(t, p, "#ask")
	prompt := promptOf(t, p, AskText)
	if prompt.Message != "Name?" || prompt.Default != "x" {
		t.Errorf("the prompt is %+v", prompt)
	}
	p.Answer(prompt, Answer{OK: true, Text: "Ada"})
	becomes(t, p, "window.answer", "Ada")

	path := filepath.Join(t.TempDir(), "a.txt")
	must(t, os.WriteFile(path, []byte("uploaded"), 0o600))
	click(t, p, "#pick")
	p.Answer(promptOf(t, p, AskFiles), Answer{OK: true, Files: []string{path}})
	becomes(t, p, "pick.files[0]?.text()", "uploaded")

	guarded := sites.Handle(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); password != "sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			_, _ = fmt.Fprint(w, "hello ", user)
		}
	})
	must(t, p.Navigate(guarded))
	p.Answer(promptOf(t, p, AskPassword), Answer{OK: true, Text: "ada", Password: "wrong"})
	p.Answer(promptOf(t, p, AskPassword), Answer{OK: true, Text: "ada", Password: "sesame"})
	loaded(t, p, guarded)
	becomes(t, p, "document.body.innerText", "hello ada")
}

func TestDownloadsAreSavedOnlyWhenTheUserWantsThem(t *testing.T) {
	html := fmt.Sprintf(`<a id=get download=report.csv href=%q>get</a>`, sites.File("text/csv", "a,b"))
	saved := func(p *Panel, name string) {
		t.Helper()
		path := filepath.Join(shared.options.Downloads, name)
		eventually(t, name+" is saved", func() bool { return p.State().Notice.Text == "Saved "+path })
		if content, err := os.ReadFile(path); string(content) != "a,b" {
			t.Errorf("it holds %q: %v", content, err)
		}
	}
	must(t, os.RemoveAll(shared.options.Downloads))
	user := inView(t, html)
	click(t, user, "#get")
	saved(user, "report.csv")

	driven := shared.drive(t, sites.Page(html))
	throughProxy(t, driven).run("get.click()")
	prompt := promptOf(t, driven, ConfirmDownload)
	if entries, _ := os.ReadDir(shared.options.Downloads); len(entries) != 1 {
		t.Errorf("before the user agreed, the folder has %v", entries)
	}
	driven.Answer(prompt, Answer{OK: true})
	saved(driven, "report (2).csv")
}

func TestPopupIsAnUnarmedPanel(t *testing.T) {
	inner := sites.Page(`<title>Popup</title><button id=done onclick="opener.result = 'signed in'; window.close()">done</button>`)
	opener := shared.drive(t, sites.Page(fmt.Sprintf(`<button id=go onclick="window.open('%s')">go</button><a id=link href=%[1]q>link</a>`, inner)))
	show(t, opener, paneSize, 1)
	click(t, opener, "#go")
	eventually(t, "the popup shows", func() bool {
		return len(shared.popups(opener)) == 1 && shared.popups(opener)[0].State().Title == "Popup"
	})
	popup := shared.popups(opener)[0]
	if state := popup.State(); state.Driver.Agent() != "" || state.Pin == "" || state.URL != inner {
		t.Errorf("the popup is %+v", state)
	}
	// Chrome has put it in front of its opener, which must go on drawing.
	show(t, popup, image.Pt(300, 200), 1)
	eval(t, opener, `document.body.style.background = "#00f"`)
	eventually(t, "the opener draws", func() bool { return opener.Frame().RGBAAt(500, 300) == color.RGBA{B: 255, A: 255} })
	click(t, popup, "#done")
	eventually(t, "the popup has closed", func() bool { return shared.closedItself(popup) })
	becomes(t, opener, "window.result", "signed in")
	eval(t, opener, `document.body.style.background = "#0f0"`)
	eventually(t, "the opener has its own size", func() bool {
		return opener.Frame().RGBAAt(500, 300) == color.RGBA{G: 255, A: 255} && opener.Frame().Rect.Size() == paneSize
	})

	clickAt(opener, centre(t, opener, "#link"), Middle)
	eventually(t, "a middle click opens the link", func() bool {
		return len(shared.popups(opener)) == 2 && shared.popups(opener)[1].State().Title == "Popup"
	})
}

func TestPagesAreNotToldOfARobot(t *testing.T) {
	p := shared.open(t, sites.Page(""))
	if got := eval(t, p, `navigator.userAgent + navigator.webdriver + matchMedia("(hover)").matches`); strings.Contains(got, "Headless") || !strings.HasSuffix(got, "falsetrue") {
		t.Errorf("the page sees %q", got)
	}
}
