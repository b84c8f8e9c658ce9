package browser

import (
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"
)

const madeUpClick = `Object.assign(document.createElement("a"), {href: address}).dispatchEvent(new MouseEvent("click", {ctrlKey: true}))`

func TestAScriptsPopupDoesNotOutliveTheArmingAsOneOfTheUsersPage(t *testing.T) {
	useNode(t)
	for _, c := range []struct {
		name, open string
		afterwards bool
	}{
		{"opened as the arming ends", `open(address, "", "noopener")`, true},
		{"by a made-up click as it ends", madeUpClick, true},
		{"by a made-up click while it lasts", madeUpClick, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			home, l, asked, proceed := sites.Page("app"), newListener(), make(chan struct{}), make(chan struct{})
			gate := sites.Handle(func(http.ResponseWriter, *http.Request) { close(asked); <-proceed })
			panel, users := shared.open(t, home), shared.open(t, home)
			show(t, users, image.Pt(400, 300), 1)
			must(t, arm(panel, t.Name()))
			// The script stands in a request, where Chrome cannot stop it before its next line.
			driver{agent: t.Name()}.gets(t, "evaluate", params{"function": fmt.Sprintf(`() => { onmessage = () => {
				const address = URL.createObjectURL(new Blob([%q], {type: "text/html"})), request = new XMLHttpRequest()
				request.open("GET", %q, false); request.send(); %s } }`, "<script>"+l.beacon()+"</script>", gate, c.open)}, "")
			eval(t, panel, "postMessage(1)")
			<-asked
			if c.afterwards {
				panel.Disarm()
			}
			clickAt(users, Pointer{X: 200, Y: 200}, Middle)
			close(proceed)
			if !c.afterwards {
				eval(t, panel, "0") // It is answered after the script.
				panel.Disarm()
			}
			loaded(t, panel, home)
			l.fallsSilent(t, users)
			for _, popup := range shared.popups(users) {
				if c.afterwards || popup.State().IsPopup {
					t.Errorf("the popup lives on as %+v", popup.State())
				}
			}
		})
	}
}

func TestPopupsOpenByKeyAndFromAFrameOfAnotherSite(t *testing.T) {
	other := sites.Page("other")
	frame := strings.Replace(sites.Page(fmt.Sprintf(`<script>onclick = () => { window.done ||= open(%q) }</script>`, other)), "localhost", "127.0.0.1", 1)
	panel := shared.drive(t, sites.Page(fmt.Sprintf(`<a id=link href=%q>link</a><iframe src=%q></iframe>`, other, frame)))
	show(t, panel, image.Pt(400, 300), 1)
	eventually(t, "the frame's popup opens", func() bool {
		click(t, panel, "iframe") // Chrome sends a click to a frame only once that has drawn.
		return len(shared.popups(panel)) == 1
	})
	eval(t, panel, "link.focus()")
	press(panel, "Enter", Ctrl)
	eventually(t, "Ctrl+Enter opens the link", func() bool { return len(shared.popups(panel)) == 2 })
}
