package browser

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"quay/panels/browser/chrome"
)

const (
	// MaxErrors is how many different errors a page's list holds. The first are kept, since later ones tend to follow from them.
	MaxErrors                         = 100
	maxErrorLines, maxErrorLineLength = 12, 400
	maxStackFrames                    = 6
)

// Error is a console error or a failed request of the page that a panel shows.
type Error struct {
	// Text is the page's own. Its first line says what happened, and the rest is the stack or the response.
	Text      string
	IsRequest bool
	Count     int
}

// errorLog is what has gone wrong in a page, and the requests that still may. It is guarded by the Manager's lock.
type errorLog struct {
	page     *page
	errors   []*pageError
	requests map[network.RequestID]*request // those under way
}

type pageError struct {
	text    string
	request *request // nil for a console error
	count   int
}

// Errors lists what has gone wrong since the page was loaded, oldest first.
func (p *Panel) Errors() (list []Error) {
	p.with(func(page *page) {
		for _, e := range page.errorLog.errors {
			listed := Error{Text: e.text, IsRequest: e.request != nil, Count: e.count}
			if listed.IsRequest && e.request.body != "" {
				listed.Text += "\nResponse: " + e.request.body
			}
			list = append(list, listed)
		}
	})
	return list
}

// ClearErrors empties the list.
func (p *Panel) ClearErrors() {
	p.with(func(page *page) {
		page.errorLog.errors = nil
		page.changed()
	})
}

// add counts a repeat without announcing it, so that a page that fails in a loop does not keep the window drawing.
func (l *errorLog) add(e *pageError) {
	if at := slices.IndexFunc(l.errors, func(old *pageError) bool { return old.text == e.text }); at >= 0 {
		l.errors[at].count++
		l.errors[at].request = e.request
	} else if len(l.errors) < MaxErrors {
		e.count, l.errors = 1, append(l.errors, e)
		l.page.changed()
	}
}

// forget starts the list of a new document, whose own request has come before it.
func (l *errorLog) forget(document cdp.LoaderID) {
	l.errors = slices.DeleteFunc(l.errors, func(e *pageError) bool { return e.request == nil || e.request.loader != document })
	maps.DeleteFunc(l.requests, func(_ network.RequestID, r *request) bool { return r.loader != document })
}

// watch needs the session's Runtime domain, which its caller enables.
func (l *errorLog) watch(session *chrome.Session) {
	on(l.page, session, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if e.Type == "error" || e.Type == "assert" {
			l.consoleError(consoleText(e.Args), e.StackTrace)
		}
	})
	on(l.page, session, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		details := e.ExceptionDetails
		text, stack := details.Text, details.StackTrace
		if details.Exception != nil && !strings.Contains(text, ":") {
			text += " " + valueText(details.Exception)
		}
		if stack == nil && details.URL != "" {
			stack = &runtime.StackTrace{CallFrames: []*runtime.CallFrame{{URL: details.URL, LineNumber: details.LineNumber, ColumnNumber: details.ColumnNumber}}}
		}
		l.consoleError(text, stack)
	})
	on(l.page, session, cdplog.EntryAdded, func(e cdplog.EventEntryAdded) {
		// A failed request is listed as such, and a worker's own session reports its errors.
		if entry := e.Entry; entry.Level == "error" && entry.NetworkRequestID == "" && entry.Source != "worker" {
			l.consoleError(entry.Text, entry.StackTrace)
		}
	})
	chrome.Post(session, cdplog.Enable, cdp.Empty{})
	l.watchRequests(session)
}

func (l *errorLog) consoleError(text string, stack *runtime.StackTrace) {
	var lines []string
	frames := 0
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if strings.HasPrefix(line, "    at ") {
			frames++
		}
		if len(lines) == maxErrorLines || frames > maxStackFrames {
			break
		}
		lines = append(lines, l.page.excerpt(line, maxErrorLineLength))
	}
	if stack != nil && frames == 0 { // An Error brings its own.
		for _, frame := range stack.CallFrames[:min(len(stack.CallFrames), maxStackFrames)] {
			place := fmt.Sprintf("at %s (%s:%d:%d)", cmp.Or(frame.FunctionName, "<anonymous>"), frame.URL, frame.LineNumber+1, frame.ColumnNumber+1)
			lines = append(lines, l.page.excerpt(place, maxErrorLineLength))
		}
	}
	l.add(&pageError{text: strings.Join(lines, "\n")})
}

var formatVerb = regexp.MustCompile(`%[sdifoOc%]`)

// consoleText joins a console call's arguments as the console does.
func consoleText(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return "console.error()"
	}
	text, rest := valueText(args[0]), args[1:]
	text = formatVerb.ReplaceAllStringFunc(text, func(verb string) string {
		switch {
		case verb == "%%":
			return "%"
		case len(rest) == 0:
			return verb
		}
		value := rest[0]
		if rest = rest[1:]; verb == "%c" {
			return ""
		}
		return valueText(value)
	})
	for _, value := range rest {
		text += " " + valueText(value)
	}
	return text
}

func valueText(value *runtime.RemoteObject) string {
	if text, err := chrome.Decode[string](value.Value); err == nil && value.Type == "string" {
		return text
	}
	if value.Preview == nil || value.Subtype != "" && value.Subtype != "array" {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	var members []string
	for _, member := range value.Preview.Properties {
		members = append(members, member.Name+": "+member.Value)
	}
	return "{" + strings.Join(members, ", ") + "}"
}
