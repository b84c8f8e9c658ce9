package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
)

// permissions are those that a page may ask the user for, each with what it lets the page do. Reading the
// clipboard is not among them: Chrome's holds what was copied in the identity's other pages.
var permissions = map[string]string{
	"geolocation": "know your location", "notifications": "show notifications", "camera": "use your camera", "microphone": "use your microphone",
}

// askPermission puts a page's request to the user. question is the permissions' names, parted by spaces. The
// origin is the one that Chrome reports for the page, since the page itself could name any.
func (q *prompter) askPermission(question string, from scriptContext) {
	names := strings.Fields(question)
	var wants []string
	for _, name := range names {
		wants = append(wants, permissions[name])
	}
	origin, err := parseOrigin(q.page.committed)
	if err != nil || from != q.page.top || len(names) == 0 || len(names) > 2 || slices.Contains(wants, "") || q.blocked[origin.String()+question] {
		from.call("quayAnswered", question)
		return
	}
	message := strings.Join(wants, " and ")
	if slices.ContainsFunc(q.prompts, func(open *Prompt) bool { return open.Kind == AskPermission && open.Message == message }) {
		return
	}
	q.ask(&Prompt{Kind: AskPermission, Host: origin.Host, Message: message, answer: func(a Answer) {
		q.blocked[origin.String()+question] = !a.OK
		jar := q.page.ownContext()
		go func() {
			defer from.call("quayAnswered", question)
			for _, name := range names {
				if a.OK { // If Chrome refuses, the page finds the permission denied.
					_, _ = cdp.Call(context.Background(), q.page.instance.Root, browser.SetPermission, browser.SetPermissionParams{
						Permission: &browser.PermissionDescriptor{Name: name}, Setting: "granted", Origin: origin.String(), BrowserContextID: jar,
					})
				}
			}
		}()
	}})
}
