package proxy

import (
	"encoding/json"
	"regexp"
	"sync"

	"github.com/chromedp/cdproto"

	"quay/panels/browser/chrome"
)

// pageText matches the members of a console event that hold the page's own words. Inside a JSON string
// a quote is escaped, so it matches nothing there.
var pageText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([{,]"(?:value|description|text|url)":)("(?:[^"\\]|\\.)*")`)
})

// maskConsole masks what a page logs before Playwright has it, since Playwright writes it to a file
// between calls too.
func maskConsole(msg *cdproto.Message, mask func(string) string) {
	switch msg.Method {
	case cdproto.EventRuntimeConsoleAPICalled, cdproto.EventRuntimeExceptionThrown, cdproto.EventLogEntryAdded:
		msg.Params = pageText().ReplaceAllFunc(msg.Params, func(member []byte) []byte {
			parts := pageText().FindSubmatch(member)
			var text string
			_ = json.Unmarshal(parts[2], &text) // It is a string, and if Chrome wrote a bad one it is dropped.
			return []byte(string(parts[1]) + string(chrome.Encode(mask(text))))
		})
	}
}
