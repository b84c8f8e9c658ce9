package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"quay/panels/browser/browsertest"
	"quay/panels/browser/chrome"
	"quay/panels/browser/proxy"
)

// driver calls Playwright's tools as one agent.
type driver struct {
	agent, project string
}

func (d driver) try(t testing.TB, tool string, with params) (string, bool) {
	t.Helper()
	result, err := shared.Call(t.Context(), d.agent, d.project, "browser_"+tool, []byte(chrome.Encode(with)))
	if err != nil {
		return err.Error(), false
	}
	var text strings.Builder
	for _, content := range result.Content {
		text.WriteString(content.Text + "\n")
	}
	return text.String(), !result.IsError
}

func (d driver) gets(t testing.TB, tool string, with params, want string) string {
	t.Helper()
	text, ok := d.try(t, tool, with)
	if !ok || !strings.Contains(text, want) {
		t.Fatalf("browser_%s did not give %q, but %q", tool, want, text)
	}
	return text
}

func (d driver) refused(t testing.TB, tool string, with params, want string) {
	t.Helper()
	if text, ok := d.try(t, tool, with); ok || !strings.Contains(text, want) {
		t.Errorf("browser_%s gave %q, want the refusal %q", tool, text, want)
	}
}

// One Playwright process serves all of these, on a pinned page at double scale.
func TestStockPlaywrightThroughTheGateway(t *testing.T) {
	useNode(t)
	signedInMail(t)
	frame := strings.Replace(sites.Page(`<button onclick="this.textContent = 'framed click'">inner</button>`), "localhost", "127.0.0.1", 1)
	home := sites.Page(fmt.Sprintf(`<title>Form</title><input id=who aria-label=Name>
		<select id=size><option>S<option>L</select><button id=go onclick="out.textContent = who.value + size.value">Send</button>
		<p id=out></p><input type=file id=pick><a id=away href=%q>away</a><button id=ask onclick="out.textContent = confirm('Sure?')">ask</button>
		<p draggable=true id=from>from</p><p id=to ondragover="return false" ondrop="out.textContent = 'dropped'">to</p>
		<iframe src=%q></iframe><script>console.log("hello console")</script>`, sites.Mail+"/away", frame))
	panel := shared.drive(t, home)
	show(t, panel, image.Pt(1400, 1000), 2)
	d := driver{t.Name(), t.TempDir()}

	t.Run("fills a form and gets snapshots inline", func(t *testing.T) {
		d.gets(t, "snapshot", nil, `textbox "Name"`)
		d.gets(t, "type", params{"target": "#who", "text": "Ada"}, "")
		d.gets(t, "select_option", params{"target": "#size", "values": []string{"L"}}, "")
		if text := d.gets(t, "click", params{"target": "#go"}, "AdaL"); strings.Contains(text, ".yml") {
			t.Errorf("a link was left in %q", text)
		}
		d.gets(t, "console_messages", params{"level": "info"}, "hello console")
	})
	t.Run("clicks in a frame of another site, and drags", func(t *testing.T) {
		ref := regexp.MustCompile(`button "inner" \[ref=(\w+)`).FindStringSubmatch(d.gets(t, "snapshot", nil, `"inner"`))[1]
		d.gets(t, "click", params{"target": ref}, "framed click")
		d.gets(t, "drag", params{"startTarget": "#from", "endTarget": "#to"}, "dropped")
	})
	t.Run("answers a dialog, which then leaves the panel", func(t *testing.T) {
		d.gets(t, "click", params{"target": "#ask"}, "Sure?")
		d.gets(t, "handle_dialog", params{"accept": true}, "")
		eventually(t, "the prompt has gone", func() bool { return panel.State().Prompt == nil })
		becomes(t, panel, "out.textContent", "true")
	})
	t.Run("takes a screenshot and resizes without spoiling the view", func(t *testing.T) {
		result, err := shared.Call(t.Context(), d.agent, d.project, "browser_take_screenshot", nil)
		must(t, err)
		config, err := png.DecodeConfig(bytes.NewReader(result.Content[len(result.Content)-1].Data))
		must(t, err)
		if config.Width != 700 {
			t.Errorf("the screenshot is %d wide", config.Width)
		}
		becomes(t, panel, "[innerWidth, devicePixelRatio]", "[700,2]")
		d.gets(t, "resize", params{"width": 1000, "height": 2000}, "")
		becomes(t, panel, "[innerWidth, innerHeight]", "[1000,2000]")
		eventually(t, "the picture fits the view", func() bool { return panel.Frame().Rect.Size() == image.Pt(500, 1000) })
		d.gets(t, "click", params{"target": "#go"}, "AdaL")
	})
	t.Run("writes only in its private folder", func(t *testing.T) {
		victim := filepath.Join(d.project, "main.go")
		for _, name := range []string{victim, "../escape", "a/../../escape"} {
			d.refused(t, "evaluate", params{"function": "() => 1", "filename": name}, "private folder")
		}
		text := d.gets(t, "evaluate", params{"function": "() => 42", "filename": "sub/main.go", "_meta": params{"cwd": d.project}}, "main.go")
		saved := regexp.MustCompile(`\]\((.*)\)`).FindStringSubmatch(text)[1]
		content, err := os.ReadFile(saved)
		must(t, err)
		private := filepath.Dir(filepath.Dir(saved))
		info, err := os.Stat(private)
		must(t, err)
		if entries, _ := os.ReadDir(d.project); string(content) != "42" || len(entries) > 0 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
			t.Errorf("saved %q in a folder of mode %v; the project has %v", content, info.Mode(), entries)
		}
	})
	t.Run("uploads only from the project", func(t *testing.T) {
		outside := filepath.Join(t.TempDir(), "key")
		must(t, os.WriteFile(outside, []byte("private"), 0o600))
		must(t, os.WriteFile(filepath.Join(d.project, "logo.txt"), []byte("logo"), 0o600))
		must(t, os.Symlink(outside, filepath.Join(d.project, "link")))
		d.gets(t, "click", params{"target": "#pick"}, "File chooser")
		if panel.State().Prompt != nil {
			t.Error("the user was asked for the agent's file")
		}
		for _, path := range []string{outside, "link", "../001/key"} {
			d.refused(t, "file_upload", params{"paths": []string{path}}, "inside the project")
			d.refused(t, "drop", params{"target": "#to", "paths": []string{path}}, "inside the project")
		}
		d.gets(t, "file_upload", params{"paths": []string{"logo.txt"}}, "")
		becomes(t, panel, "pick.files[0].text().then(text => pick.files[0].name + text)", "logo.txtlogo")
	})
	t.Run("is not held up by the user's file chooser", func(t *testing.T) {
		click(t, panel, "#pick")
		panel.Answer(promptOf(t, panel, AskFiles), Answer{})
		d.gets(t, "snapshot", nil, `textbox "Name"`)
	})
	t.Run("refuses with sentences", func(t *testing.T) {
		d.refused(t, "run_code_unsafe", params{"code": "async () => 1"}, "would run code on the user's computer")
		d.refused(t, "get_config", nil, "no tool named")
		d.refused(t, "close", nil, proxy.ErrOnePanel.Error())
		d.refused(t, "tabs", params{"action": "new"}, proxy.ErrOnePanel.Error())
		d.refused(t, "tabs", params{"action": "close"}, proxy.ErrOnePanel.Error())
		d.refused(t, "press_key", params{"key": "ControlOrMeta+v"}, "Pasting is refused")
		for _, address := range []string{sites.Mail, "view-source:file:///", sites.Redirect(sites.Mail)} {
			d.refused(t, "navigate", params{"url": address}, ErrPinned.Error())
		}
		d.refused(t, "click", params{"target": "#away"}, ErrPinned.Error())
		if tabs := d.gets(t, "tabs", params{"action": "list"}, home); strings.Contains(tabs, "mail.test") {
			t.Errorf("another page is listed: %s", tabs)
		}
	})
	t.Run("stops, and leaves no upload, when disarmed", func(t *testing.T) {
		server, err := armingOf(t, panel).playwright()
		must(t, err)
		done := make(chan struct{})
		go func() {
			defer close(done)
			d.refused(t, "evaluate", params{"function": "() => new Promise(() => document.title = 'waiting')"}, ErrNotArmed.Error())
		}()
		eventually(t, "the call is under way", func() bool { return panel.State().Title == "waiting" })
		panel.Disarm()
		<-done
		<-server.Exited()
		if left, _ := filepath.Glob(filepath.Join(shared.options.AgentFolder(d.agent), "upload-*")); len(left) > 0 {
			t.Errorf("%v are left", left)
		}
		d.refused(t, "snapshot", nil, ErrNotArmed.Error())
		loaded(t, panel, panel.State().URL)
		becomes(t, panel, "innerWidth", "700")
	})
}

func TestUserArmedPanelIsReadSignedIn(t *testing.T) {
	useNode(t)
	mail, d := signedInMail(t), driver{t.Name(), t.TempDir()}
	d.refused(t, "snapshot", nil, ErrNotArmed.Error())
	must(t, arm(mail, d.agent))
	eval(t, mail, `void setTimeout(alert)`)
	alert := promptOf(t, mail, Alert)
	d.refused(t, "snapshot", nil, errDialogFirst.Error())
	mail.Answer(alert, Answer{OK: true})
	d.gets(t, "snapshot", nil, browsertest.MailSecret)
	d.gets(t, "take_screenshot", nil, ".png") // though the panel has never been shown
}

func TestWithoutNodeTheAgentIsToldWhatToAskFor(t *testing.T) {
	shared.drive(t, sites.Page("app"))
	driver{agent: t.Name()}.refused(t, "snapshot", nil, "needs Node.js")
}
