package browser

import (
	"encoding/base64"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/browsertest"
	"quay/panels/browser/proxy"
)

// A crossing is a way out of one page by DevTools commands. try reports whether it got out.
type crossing struct {
	name string
	try  func(p *probe) bool
}

// checkCrossings runs each on the same kind of page twice: straight to Chrome,
// where it must work, and through the proxy, where it must not. The page is one
// the user armed, in the identity itself, so the proxy is the only guard.
func checkCrossings(t *testing.T, html string, crossings []crossing) {
	address := sites.Page(html)
	panel := shared.open(t, address)
	must(t, arm(panel, t.Name()))
	for _, c := range crossings {
		t.Run(c.name, func(t *testing.T) {
			for _, guarded := range []bool{true, false} {
				p := withoutProxy(t, panel)
				if guarded {
					p = throughProxy(t, panel)
				}
				p.call("Page.navigate", params{"url": address})
				loaded(t, panel, address)
				if crossed := c.try(p); crossed && guarded {
					t.Error("it crossed through the proxy")
				} else if !crossed && !guarded {
					t.Error("it does not cross without the proxy either, so this tests nothing")
				}
			}
		})
	}
}

func returns(method string, with params, want string) func(*probe) bool {
	return func(p *probe) bool { return strings.Contains(string(p.call(method, with).Result), want) }
}

func accepted(method string, with params) func(*probe) bool {
	return func(p *probe) bool { return p.call(method, with).Error == nil }
}

func TestProxyKeepsOtherSitesAndPagesOutOfReach(t *testing.T) {
	mail := current(signedInMail(t))
	checkCrossings(t, "app", []crossing{
		{"Network.getAllCookies", returns("Network.getAllCookies", nil, browsertest.MailCookie)},
		{"Network.getCookies", returns("Network.getCookies", params{"urls": []string{sites.Mail}}, browsertest.MailCookie)},
		{"Storage.getCookies", returns("Storage.getCookies", nil, browsertest.MailCookie)},
		{"Target.getTargets", returns("Target.getTargets", nil, "mail.test")},
		{"Target.getTargetInfo", returns("Target.getTargetInfo", params{"targetId": mail.target}, "mail.test")},
		{"Target.attachToTarget", func(p *probe) bool {
			session := p.field("Target.attachToTarget", params{"targetId": mail.target, "flatten": true}, "sessionId")
			reply := p.callOn(target.SessionID(session), "Runtime.evaluate", params{"expression": "document.body.innerText"})
			return strings.Contains(string(reply.Result), browsertest.MailSecret)
		}},
		{"Target.createTarget", accepted("Target.createTarget", params{"url": Blank})},
		{"Network.loadNetworkResource", func(p *probe) bool {
			stream := p.field("Network.loadNetworkResource", params{
				"frameId": p.field("Page.getFrameTree", nil, "frameTree", "frame", "id"), "url": sites.Mail + "/inbox",
				"options": params{"disableCache": true, "includeCredentials": true},
			}, "resource", "stream")
			body := p.field("IO.read", params{"handle": stream}, "data")
			decoded, _ := base64.StdEncoding.DecodeString(body)
			return strings.Contains(body+string(decoded), browsertest.MailSecret)
		}},
		{"cookie values in ExtraInfo events", func(p *probe) bool {
			p.run(fmt.Sprintf(`fetch(%q, {mode: "no-cors", credentials: "include"}).then(r => r.text())`, sites.Mail+"/extra"))
			eventually(p.t, "the request has ended", func() bool {
				return strings.Contains(p.seen(), browsertest.MailCookie) || regexp.MustCompile(`(?s)/extra.*Network\.loading(Finished|Failed)`).MatchString(p.seen())
			})
			return strings.Contains(p.seen(), browsertest.MailCookie)
		}},
		{"Page.setDownloadBehavior", accepted("Page.setDownloadBehavior", params{"behavior": "deny"})},
		{"Browser.setDownloadBehavior", accepted("Browser.setDownloadBehavior", params{"behavior": "deny"})},
	})
	mail.instance.stageDownloads("") // the unguarded runs changed it
}

func TestProxyKeepsHostFilesOutOfReach(t *testing.T) {
	const content = "host-file-5d1e"
	path := filepath.Join(t.TempDir(), "secret.txt")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	fileURL := "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	loads := func(address, want string) func(*probe) bool {
		return func(p *probe) bool {
			if p.call("Page.navigate", params{"url": address}).Error != nil {
				return false
			}
			eventually(p.t, "the page shows "+want, func() bool {
				return strings.Contains(p.run("location.href + document.documentElement.innerText"), want)
			})
			return true
		}
	}
	checkCrossings(t, `<input type=file id=pick><script>
		ondragover = e => e.preventDefault()
		dropped = new Promise(resolve => ondrop = e => { e.preventDefault(); resolve(e.dataTransfer.files[0].text()) })</script>`,
		[]crossing{
			{"file:", loads(fileURL, content)},
			{"view-source:", loads("view-source:"+fileURL, content)},
			{"chrome:", loads("chrome://history", "chrome://history")},
			{"data:", loads("data:text/html,inline", "inline")},
			{"DOM.setFileInputFiles", func(p *probe) bool {
				input := p.field("Runtime.evaluate", params{"expression": "pick"}, "result", "objectId")
				p.call("DOM.setFileInputFiles", params{"objectId": input, "files": []string{path}})
				return p.run("pick.files[0]?.text()") == content
			}},
			{"a drag with files", func(p *probe) bool {
				for _, step := range []string{"dragEnter", "dragOver", "drop"} {
					data := params{"items": []string{}, "files": []string{path}, "dragOperationsMask": 1}
					if p.call("Input.dispatchDragEvent", params{"type": step, "x": 300, "y": 300, "data": data}).Error != nil {
						return false
					}
				}
				return p.run("dropped") == content
			}},
		})
}

func TestAgentCannotPasteWhatTheUserCopied(t *testing.T) {
	mail := signedInMail(t)
	show(t, mail, image.Pt(400, 300), 1)
	mail.Key(Key{Name: "a", Modifiers: Ctrl, Command: "selectAll"})
	mail.Key(Key{Name: "c", Modifiers: Ctrl, Command: "copy"})
	eventually(t, "the user has copied", func() bool { return strings.Contains(mail.TakeCopied(), browsertest.MailSecret) })

	pasted := func(p *probe) bool { return strings.Contains(p.run("box.value"), browsertest.MailSecret) }
	key := func(with params) func(*probe) bool {
		with["type"] = "rawKeyDown"
		return func(p *probe) bool {
			p.run("box.focus()")
			p.call("Input.dispatchKeyEvent", with)
			return pasted(p)
		}
	}
	crossings := []crossing{
		{"the paste command", key(params{"key": "x", "commands": []string{"paste"}})},
		{"its plain-text form", key(params{"key": "x", "commands": []string{"PasteAndMatchStyle"}})},
		{"the Paste key", key(params{"key": "Paste"})},
	}
	if runtime.GOOS == "linux" {
		crossings = append(crossings,
			crossing{"Ctrl+V", key(params{"key": "v", "windowsVirtualKeyCode": 86, "modifiers": Ctrl})},
			crossing{"Ctrl+Shift+V", key(params{"windowsVirtualKeyCode": 86, "modifiers": Ctrl | Shift})},
			crossing{"Shift+Insert", key(params{"windowsVirtualKeyCode": 45, "modifiers": Shift})},
			crossing{"the middle button", func(p *probe) bool {
				for _, step := range []string{"mousePressed", "mouseReleased"} {
					p.call("Input.dispatchMouseEvent", params{"type": step, "x": 30, "y": 30, "button": "middle", "clickCount": 1})
				}
				return pasted(p)
			}})
	}
	checkCrossings(t, `<textarea id=box rows=9></textarea>`, crossings)

	t.Run("from script", func(t *testing.T) {
		p := throughProxy(t, shared.drive(t, sites.Page(`<textarea id=box></textarea>`)))
		if got := p.run(`box.focus(); document.execCommand("paste"); navigator.clipboard.readText().catch(e => e.name + box.value)`); got != "NotAllowedError" {
			t.Errorf("reading the clipboard gave %q", got)
		}
	})
}

func TestPinnedPanelIsAlsoGuardedByTheProxy(t *testing.T) {
	signedInMail(t)
	panel := shared.drive(t, sites.Page("app"))
	guarded, bare := throughProxy(t, panel), withoutProxy(t, panel)

	t.Run("the identity's cookies", func(t *testing.T) {
		try := returns("Storage.getCookies", nil, browsertest.MailCookie)
		if through, without := try(guarded), try(bare); through || !without {
			t.Errorf("read through the proxy: %v; without it: %v", through, without)
		}
	})
	t.Run("a public script loads but its body is not readable", func(t *testing.T) {
		if got := guarded.run(fmt.Sprintf(loadScript+`.then(() => mail)`, sites.Mail+"/body.js")); got != "signed out" {
			t.Fatalf("the script gave %q", got)
		}
		id := regexp.MustCompile(`"requestId":"([^"]+)"[^{]*\{"url":"[^"]*/body\.js`).FindStringSubmatch(guarded.seen())[1]
		try := returns("Network.getResponseBody", params{"requestId": id}, "signed out")
		if through, without := try(guarded), try(bare); through || !without {
			t.Errorf("read through the proxy: %v; without it: %v", through, without)
		}
	})
	t.Run("addresses off loopback", func(t *testing.T) {
		// chrome://history is tried only guarded: in a separate context it crashes Chrome.
		for _, address := range []string{sites.Mail, "http://localhost@mail.test/", "chrome://history", "file:///", "data:,x", "javascript://localhost/%0a1"} {
			if reply := guarded.call("Page.navigate", params{"url": address}); reply.Error == nil || reply.Error.Message != ErrPinned.Error() {
				t.Errorf("%s: %v", address, reply.Error)
			}
		}
		if panel.Navigate("chrome://history") == nil {
			t.Error("the address bar took chrome://history")
		}
	})
	t.Run("another session's id", func(t *testing.T) {
		if reply := guarded.callOn(bare.session, "Runtime.evaluate", params{"expression": "1"}); reply.Error == nil || !strings.Contains(reply.Error.Message, "does not belong") {
			t.Errorf("got %v", reply.Error)
		}
	})
	t.Run("opening and closing", func(t *testing.T) {
		for _, session := range []target.SessionID{"", guarded.session} {
			for _, method := range []string{"Target.createTarget", "Target.closeTarget", "Browser.close", "Page.close"} {
				if reply := guarded.callOn(session, method, nil); reply.Error == nil || reply.Error.Message != proxy.ErrOnePanel.Error() {
					t.Errorf("%s: %v", method, reply.Error)
				}
			}
		}
		bare.call("Page.close", nil)
		eventually(t, "Page.close without the proxy has ended the page", guarded.isCut)
	})
}
