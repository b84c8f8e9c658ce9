package browser

import (
	"bytes"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestNoToolResultHoldsAPassword(t *testing.T) {
	useNode(t)
	// No rule knows these for secrets, and each has a mark that survives any escaping.
	const typed, marks = `plumtree "&é' x\y`, "plumtr|shadowed|framedpw|prefilled|scripted|eertmulp|c2NyaXB0"
	frame := strings.Replace(sites.Page(`<input type=password aria-label=Framed value=framedpw>`), "localhost", "127.0.0.1", 1)
	home := sites.Page(fmt.Sprintf(`<form id=f><input name=who id=who aria-label=Name value=Ada>
		<input type=password name=x id=x aria-label=Password oninput="console.log('now', this.value)"></form>
		<input type=password id=old aria-label=Old value=prefilled><button id=reveal onclick="old.type = x.type = 'text'">Show</button>
		<input type=password id=later aria-label=Later><input type=password value=a aria-label=Short><p>Pick a long password</p>
		<div id=host></div><iframe src=%q></iframe>
		<button id=send onclick="later.value = 'scripted'; fetch('?' + new URLSearchParams(new FormData(f)), {method: 'POST', body: JSON.stringify([x.value, btoa(later.value)])});
			document.title = 'length ' + x.value.length; throw new Error('refused ' + x.value)">Send</button>
		<script>host.attachShadow({mode: "open"}).innerHTML = "<input type=password aria-label=Shadow value=shadowed>"</script>`, frame))
	panel := shared.open(t, home)
	show(t, panel, image.Pt(900, 600), 1)
	click(t, panel, "#x")
	becomes(t, panel, "document.activeElement.id", "x")
	for _, part := range []string{typed[:7], typed[7:10], typed[10:]} {
		panel.Paste(part)
	}
	becomes(t, panel, "x.value", typed)
	click(t, panel, "#reveal")
	becomes(t, panel, "old.type", "text")
	must(t, arm(panel, t.Name()))
	d, leak := driver{t.Name(), t.TempDir()}, regexp.MustCompile(`.{0,40}(`+marks+`).{0,20}`)
	check := func(tool string, with params, want string) string {
		t.Helper()
		text, _ := d.try(t, tool, with)
		if found := leak.FindAllString(text, -1); found != nil || !strings.Contains(text, want) {
			t.Errorf("browser_%s %v holds %q, or lacks %q: %.1500s", tool, with, found, want, text)
		}
		return text
	}

	for _, kept := range []string{": Ada", "Pick a long password", `textbox "Shadow"`, `textbox "Framed"`} {
		check("snapshot", nil, kept)
	}
	// The page's own code still gets the password.
	check("click", params{"target": "#send"}, fmt.Sprint("length ", len([]rune(typed))))
	check("find", params{"text": "Password"}, "[masked]")
	check("console_messages", params{"level": "info", "all": true}, "refused [masked]")
	number := regexp.MustCompile(`(\d+)\. \[POST\]`).FindStringSubmatch(check("network_requests", nil, "who=Ada"))[1]
	check("network_request", params{"index": number[0] - '0', "part": "request-body"}, `["[masked]"`)
	for script, want := range map[string]string{
		`() => [who.value, x.value, later.value]`:                  "Ada",
		`() => [...x.value].reverse().join("")`:                    "Result",
		`() => [...new FormData(f)] + document.body.outerHTML`:     "Ada",
		`() => { throw new Error(host.shadowRoot.innerHTML) }`:     "Shadow",
		`() => { setTimeout(alert, 0, new FormData(f).get("x")) }`: "",
	} {
		check("evaluate", params{"function": script}, want)
		d.try(t, "handle_dialog", params{"accept": true})
	}

	picture := func(name string) []byte {
		path := regexp.MustCompile(`\((/.*\.png)\)`).FindStringSubmatch(check("take_screenshot", params{"target": "#old", "filename": name}, name))[1]
		data, err := os.ReadFile(path)
		must(t, err)
		return data
	}
	shown := picture("shown.png")
	becomes(t, panel, "getComputedStyle(old).webkitTextSecurity", "none")
	eval(t, panel, `old.value = "different"`)
	if !bytes.Equal(shown, picture("other.png")) {
		t.Error("a screenshot tells one shown password from another of its length")
	}

	saved := regexp.MustCompile(`\((/.*)page\.yml\)`).FindStringSubmatch(check("snapshot", params{"filename": "page.yml"}, "page.yml"))[1]
	check("evaluate", params{"function": `() => new FormData(f).get("x")`, "filename": "deep/value.json"}, "value.json")
	must(t, filepath.WalkDir(saved, func(path string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); leak.Match(data) {
			t.Errorf("%s holds %q", entry.Name(), leak.Find(data))
		}
		return err
	}))

	eval(t, panel, "f.submit()")
	eventually(t, "the form is sent", func() bool { return strings.Contains(panel.State().URL, "who=Ada") })
	check("tabs", params{"action": "list"}, "who=Ada")
	if lasting := panel.State().Lasting; leak.MatchString(lasting) {
		t.Errorf("the address to save is %s", lasting)
	}
}
