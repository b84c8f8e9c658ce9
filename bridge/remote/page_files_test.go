package remote_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"quay/panels/browser"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
)

const shopPage = `<title>Shop</title><button id=buy>Buy</button><a id=get href=/report download=report.csv>get</a>
<input id=file type=file onchange="fetch('/take', {method: 'POST', body: new Blob([files[0].name, ':', files[0].size])})">
<script>console.error("the cart is broken")</script>`

// It is not parallel, because the folder for downloads is one for the process.
func TestAHostsAgentMovesFilesThroughItsPageAndReadsNoneOfThisMachine(t *testing.T) {
	defer func(was string) { xdg.UserDirs.Download = was }(xdg.UserDirs.Download)
	xdg.UserDirs.Download = t.TempDir()
	j := OpenJoined(t)
	withChrome(t, j.Near)
	taken := make(chan string, 4)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); r.URL.Path {
		case "/take":
			taken <- string(body)
		case "/report":
			fmt.Fprint(w, "a,b")
		default:
			fmt.Fprint(w, "<html>"+shopPage)
		}
	}))
	defer app.Close()
	agent := j.Far.Agent("builder")
	role := j.Server().Agent(agent.Role())
	id := "far:" + Must(role.Browser.Open(ctx, app.URL+"/?code=secret", "drive"))(t).PanelID
	page := titled(j, id, "Shop")
	call := func(tool string, args Args) string {
		t.Helper()
		result := Must(role.Browser.Call(ctx, tool, Must(json.Marshal(args))(t)))(t)
		var text string
		for _, part := range result.Content {
			text += part.Text + "\n"
		}
		if result.IsError || strings.Contains(text, j.Near.Folders.Data) {
			t.Fatalf("%s gave %s", tool, text)
		}
		return text
	}
	// named reads the file of the host's that a result names.
	named := func(text, name string) string {
		t.Helper()
		return string(Must(os.ReadFile(regexp.MustCompile(regexp.QuoteMeta(j.Far.Folders.Data) + `\S*` + name).FindString(text)))(t))
	}

	gittest.Write(t, j.Far.Project, "data/large.bin", strings.Repeat("x", 1<<20))
	gittest.Write(t, j.Near.Project, "private", "text")
	call("browser_click", Args{"target": "#file"})
	upload := Must(json.Marshal(Args{"paths": []string{filepath.Join(j.Near.Project, "private")}}))(t)
	_, err := role.Browser.Call(ctx, "browser_file_upload", upload)
	Refused(t, err, "inside the project")
	_, err = j.Server().CallUnpacked(ctx, agent.ID, "browser_file_upload", upload)
	Refused(t, err, "inside the project")
	call("browser_file_upload", Args{"paths": []string{"data/large.bin"}})
	if got := Receive(t, taken); got != "large.bin:1048576" {
		t.Errorf("the page got %q", got)
	}

	if picture := named(call("browser_take_screenshot", Args{"type": "png", "filename": "shots/shop.png"}), "shop.png"); !strings.HasPrefix(picture, "\x89PNG") {
		t.Errorf("the picture is %.20q", picture)
	}
	call("browser_click", Args{"target": "#get"})
	j.Near.Wait("the question", func() bool { return page.State().Prompt != nil })
	page.Answer(page.State().Prompt, browser.Answer{OK: true})
	j.Near.Wait("the download", func() bool { return strings.HasPrefix(page.State().Notice.Text, "Saved") })
	if report := named(call("browser_snapshot", nil), "report.csv"); report != "a,b" {
		t.Errorf("the download is %q", report)
	}

	// The user shows the agent an error and an element.
	j.Near.Wait("the error", func() bool { return page.State().Errors > 0 })
	if report := page.ReportErrors(ctx, page.Errors()); !strings.Contains(report.Quoted, "the cart is broken") {
		t.Errorf("the errors are %q", report.Quoted)
	}
	call("browser_evaluate", Args{"function": "() => buy.focus()"})
	page.Point(true)
	page.PointAtFocused()
	j.Near.Wait("the element", func() bool { return page.State().Pointed != nil })
	report := Must(page.State().Pointed.Report(ctx))(t)
	Must(j.Near.User.Pictures.Send(ctx, "far:"+agent.ID, report.Message("Make it red."), report.Picture))(t)
	if prompt := agent.Prompt(); !strings.Contains(prompt, "Buy") || named(prompt, ".png") != string(report.Picture) {
		t.Errorf("the agent got %q", prompt)
	}

	script := j.Server().Script(j.Far.Script)
	pages := script.Visitor.Pages()
	if len(pages) != 1 || "far:"+pages[0].ID != id || pages[0].Project != j.Far.Project || pages[0].Driver != agent.ID || pages[0].URL != app.URL+"/" {
		t.Fatalf("the host's verbs see %+v", pages[0])
	}
	if Check(t, script.Panels.Close(pages[0].Name)); snapshot(j).Panel(id) != nil {
		t.Error("the page was not closed")
	}
	Refused(t, script.Panels.Close("nothing"), "No panel has")
}
