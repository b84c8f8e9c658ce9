package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFindWidthSchemeTooltipAndPastedImage(t *testing.T) {
	frame := strings.Replace(sites.Page("a total in a frame"), "localhost", "127.0.0.1", 1)
	panel := inView(t, fmt.Sprintf(`<p title="Sum of all lines"><i>To</i>tal</p><p hidden>total</p><p>to</p><p>tal</p><div contenteditable id=notes>x</div><iframe src=%q></iframe>
		<p style="margin-top: 3000px">grand TOTAL (1+1)</p>`, frame))
	finds := func(text string, step, index, count int) {
		t.Helper()
		panel.Find(text, step)
		eventually(t, fmt.Sprintf("match %d of %d shows", index, count), func() bool { return panel.State().Found == Found{text, index, count} })
	}

	panel.Move(centre(t, panel, "i"))
	eventually(t, "the tooltip shows", func() bool { return panel.State().Tooltip == "Sum of all lines" })

	click(t, panel, "#notes")
	becomes(t, panel, "document.activeElement.id", "notes")
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 7, 5))))
	eval(t, panel, `document.onpaste = e => { pasted = e.clipboardData.files[0].size }; pasted = 0`)
	panel.PasteImage(picture.Bytes())
	becomes(t, panel, `[pasted, document.querySelector("img")?.naturalWidth]`, fmt.Sprintf("[%d,7]", picture.Len()))

	finds("total", 0, 1, 3)
	finds("total", 1, 2, 3)
	becomes(t, panel, "scrollY > 2000", "true")
	finds("total", -2, 3, 3)
	finds("(1+1", 0, 1, 1)
	finds("", 0, 0, 0)

	for _, width := range []int{PhoneWidth, TabletWidth, 0} {
		panel.SetWidth(width)
		becomes(t, panel, "innerWidth", fmt.Sprint(map[bool]int{true: paneSize.X, false: width}[width == 0]))
	}
	for _, scheme := range []Scheme{DarkScheme, LightScheme} {
		panel.SetScheme(scheme)
		becomes(t, panel, fmt.Sprintf(`matchMedia("(prefers-color-scheme: %s)").matches`, scheme), "true")
	}
}

func TestPickersAndSuggestionsFillTheirFields(t *testing.T) {
	panel := inView(t, `<body oninput="document.title = event.target.value"><input type=date id=day value=2024-01-31 max=2024-02-20><input type=color id=tint>
		<input id=port list=ports><datalist id=ports><option>Leith<option>Lisbon<option>Oslo</datalist>`)
	item := func(menu *Menu, label string) int {
		return slices.IndexFunc(menu.Items, func(item MenuItem) bool { return item.Label == label })
	}
	at := centre(t, panel, "#day")
	at.X += at.X - 8 - 10 // the icon, at the right end of a field that starts at the body's margin
	clickAt(panel, at, Left)
	january := menuOf(t, panel)
	panel.Choose(january, item(january, "›"))
	february := menuOf(t, panel)
	if january.Selected != item(january, "31") || february.Title != "February 2024" || item(february, "29")%7 != 3 || !february.Items[item(february, "21")].Disabled {
		t.Errorf("the calendar went from %+v to %+v", january, february)
	}
	panel.Choose(february, item(february, "14"))
	becomes(t, panel, "document.title", "2024-02-14")

	click(t, panel, "#tint")
	panel.ChooseTyped(menuOf(t, panel), "FF8800")
	becomes(t, panel, "document.title", "#ff8800")

	click(t, panel, "#port")
	panel.Type("s")
	eventually(t, "the list narrows", func() bool { return len(menuOf(t, panel).Items) == 2 })
	panel.Choose(menuOf(t, panel), 1)
	becomes(t, panel, "document.title", "Oslo")
}

func TestACalendarGivesEachKindOfFieldItsOwnValue(t *testing.T) {
	for _, c := range []struct{ kind, value, day, next string }{
		{"week", "2021-W01", "2021-01-04", "2021-W02"},
		{"week", "2020-W53", "2020-12-28", "2021-W01"},
		{"datetime-local", "2024-02-26T09:30", "2024-02-26", "2024-03-04T09:30"},
		{"date", "2024-12-31", "2024-12-31", "2025-01-07"},
	} {
		k := picker{report: report{Type: c.kind, Text: c.value}}
		if day, _ := k.day(); day.Format(time.DateOnly) != c.day || k.valueOf(day.AddDate(0, 0, 7)) != c.next {
			t.Errorf("%s is %v, and a week on it is %s", c.value, day, k.valueOf(day.AddDate(0, 0, 7)))
		}
	}
}

func TestAPageHasAPermissionOnlyOnceTheUserAllowsIt(t *testing.T) {
	panel := shared.open(t, strings.Replace(sites.Page(""), "localhost", "asking.localhost", 1))
	show(t, panel, paneSize, 1) // Chrome answers a hidden page nothing about its place.
	eval(t, panel, `got = ""; Notification.requestPermission().then(state => got = state); 0`)
	prompt := promptOf(t, panel, AskPermission)
	if prompt.Message != "show notifications" || !strings.HasPrefix(prompt.Host, "asking.localhost:") || eval(t, panel, "Notification.permission") == "granted" {
		t.Errorf("the user is asked %+v", prompt)
	}
	panel.Answer(prompt, Answer{OK: true})
	becomes(t, panel, "got", "granted")

	const locate = `new Promise(done => navigator.geolocation.getCurrentPosition(done, e => done(e.code))).then(code => got = code)`
	eval(t, panel, locate+"; 0")
	panel.Answer(promptOf(t, panel, AskPermission), Answer{})
	becomes(t, panel, "got", "1")

	// The page can forge the question and the answer, but neither grants anything.
	eval(t, panel, `for (const type of ["quay-ask", "quay-answered"]) dispatchEvent(new CustomEvent(type, {detail: "clipboard-read"}))`)
	if code := eval(t, panel, locate); code != "1" || panel.State().Prompt != nil {
		t.Errorf("a refused permission gave %s, and the user is asked %+v", code, panel.State().Prompt)
	}
}

func TestAddressesAreSuggestedFromTheIdentitysOwnVisits(t *testing.T) {
	dir, invoices := t.TempDir(), sites.Page("<title>Unpaid invoices</title>")
	w := newWorld(dir)
	defer w.Close()
	w.open(t, invoices+"?code=123")
	w.Close()

	w = newWorld(dir)
	defer w.Close()
	panel := w.open(t, sites.Page("other"))
	known := []Visit{{URL: "http://localhost:5173/", Title: "shop"}}
	if got := panel.Suggest("unpaid LOCAL", known, 5); !slices.Equal(got, []Visit{{invoices, "Unpaid invoices"}}) {
		t.Errorf("after a restart it suggests %v", got)
	}
	other := w.panel(t)
	must(t, other.SwitchIdentity("Work"))
	if got := other.Suggest("local", known, 5); !slices.Equal(got, known) {
		t.Errorf("another identity is suggested %v", got)
	}
}

func TestAPasteKeepsItsPlaceAmongKeysInABusyPage(t *testing.T) {
	panel := inView(t, `<input id=who onkeydown="for (const began = Date.now(); Date.now() - began < 40;);"><input id=pass>`)
	click(t, panel, "#who")
	becomes(t, panel, "document.activeElement.id", "who")
	for _, letter := range "Ada" {
		panel.Type(string(letter))
	}
	panel.Key(Key{Name: "Tab"})
	panel.Paste("ses")
	panel.Paste("ame")
	panel.Type("!")
	becomes(t, panel, "who.value + '/' + pass.value", "Ada/sesame!")
}
