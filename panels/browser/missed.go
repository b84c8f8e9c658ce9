package browser

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"quay/panels/browser/playwright"
)

const maxMissed = 1000

// missedRequests are those that a page made between its arming and Playwright's connecting, which Playwright cannot list.
type missedRequests struct {
	list []*request
	// firstSeen is the first request that Playwright heard of. It hears of all the later ones.
	firstSeen network.RequestID
}

func (m *missedRequests) add(r *request) {
	if len(m.list) < maxMissed {
		m.list = append(m.list, r)
	}
}

func (d drivenPage) NoteRequestSeen(id network.RequestID) {
	d.page.m.mu.Lock()
	defer d.page.m.mu.Unlock()
	if a := d.page.arming; a != nil {
		a.missed.firstSeen = cmp.Or(a.missed.firstSeen, id)
	}
}

// describe lists them as the call of browser_network_requests asks, in that tool's form.
func (m *missedRequests) describe(call playwright.Request) string {
	list := m.list
	if seen := slices.IndexFunc(list, func(r *request) bool { return r.id == m.firstSeen }); seen >= 0 {
		list = list[:seen]
	}
	filter, err := regexp.Compile(call.Text("filter"))
	var lines []string
	for _, r := range list {
		wanted := string(call.Arguments["static"]) == "true" || r.failed || r.kind == network.ResourceTypeFetch || r.kind == network.ResourceTypeXHR
		// A filter in JavaScript's own syntax leaves nothing out.
		if wanted && (err != nil || filter.MatchString(r.url)) {
			lines = append(lines, fmt.Sprintf("- [%s] %s => %s", r.method, r.url, cmp.Or(r.outcome, "pending")))
			if r.body != "" {
				lines = append(lines, "  Response: "+r.body)
			}
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "### Requests between the arming and your first call (these have no index)\n" + strings.Join(lines, "\n")
}
