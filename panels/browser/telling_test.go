package browser

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

// One Playwright process serves all of these, on a page that the user armed.
func TestWhatAnAgentIsToldOfItsPage(t *testing.T) {
	useNode(t)
	broken := sites.Handle(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no such invoice", http.StatusBadGateway) })
	other := sites.Page("terms")
	panel := inView(t, fmt.Sprintf(`<button onclick="fetch('%s' + ++n).then(r => document.title = n)">Save</button><a href=%q target=_blank>terms</a><script>n = 0</script>`, broken, other))
	save := func(count string) {
		click(t, panel, "button")
		becomes(t, panel, "document.title", count)
	}
	save("1")
	must(t, arm(panel, t.Name()))
	save("2")
	d := driver{t.Name(), t.TempDir()}

	t.Run("the requests since the arming, each once", func(t *testing.T) {
		var text string
		// The page can have its response before Playwright has heard of it.
		lists := func(answered string) {
			eventually(t, "the list has "+answered, func() bool {
				text = d.gets(t, "network_requests", params{"static": false}, "")
				return strings.Contains(text, answered)
			})
		}
		lists(broken + "2 => [502]")
		save("3")
		lists(broken + "3 => [502]")
		if strings.Count(text, broken) != 2 {
			t.Errorf("the list is %q", text)
		}
		if text := d.gets(t, "network_requests", params{"static": false, "filter": "3$"}, broken+"3"); strings.Contains(text, broken+"2") {
			t.Errorf("the filtered list is %q", text)
		}
	})
	t.Run("that a link opened apart", func(t *testing.T) {
		d.gets(t, "click", params{"target": "a"}, other+" in a new panel")
	})
	t.Run("a refusal as the bare sentence, and a failure without colours", func(t *testing.T) {
		want := `A browser panel opens only http:// and https:// addresses, not "data:text/html,x".`
		if text, _ := d.try(t, "navigate", params{"url": "data:text/html,x"}); text != want {
			t.Errorf("the refusal is %q", text)
		}
		if text, ok := d.try(t, "navigate", params{"url": "http://nowhere.test/"}); ok || strings.Contains(text, "\x1b") {
			t.Errorf("the failure is %q", text)
		}
	})
	t.Run("where a screenshot is, which outlasts the arming", func(t *testing.T) {
		d.gets(t, "navigate", params{"url": other}, "")
		path := regexp.MustCompile(`\]\((.*\.png)\)`).FindStringSubmatch(d.gets(t, "take_screenshot", nil, ".png"))[1]
		server, err := armingOf(t, panel).playwright()
		must(t, err)
		panel.Disarm()
		<-server.Exited()
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	})
}
