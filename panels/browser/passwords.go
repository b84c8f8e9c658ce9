package browser

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"quay/memory/secret"
	"quay/panels/browser/chrome"
)

const (
	// A panel remembers this many passwords of at most this many bytes, the latest first.
	maxPasswords, maxPasswordBytes = 1000, 4096
	// readLimit is how long a frame that is stuck in a loop delays a tool.
	readLimit = 3 * time.Second
)

//go:embed passwords.js
var passwordsScript string

// passwordValueScript gives an agent's script a mask for a password field's value, so that no result is made from
// the password, while the page's own code reads it as ever. It has to run in the page's own world, and knows the
// agent's code by the name that V8 gives to what Playwright evaluates.
const passwordValueScript = `{
  const guarded = new WeakSet();
  addEventListener("quay-password", e => {
    const field = e.composedPath()[0];
    if (guarded.has(field)) return;
    guarded.add(field);
    const {get, set} = Object.getOwnPropertyDescriptor(field, "value") ?? Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
    Object.defineProperty(field, "value", {configurable: true, set, get() {
      const value = get.call(this);
      return value && String(new Error().stack).split("\n")[2]?.includes("eval at evaluate") ? "` + secret.Masked + `" : value;
    }});
  }, true);
}`

// passwords is what the password fields of a panel and its popups have held. It outlasts their pages, since a
// password comes back in the next page's address, requests and storage. It has its own lock.
type passwords struct {
	mu sync.Mutex
	// seen is in order of arrival, and finished tells which of them were more than a step in typing.
	seen     []string
	finished map[string]bool
	// known is made from seen when it is needed.
	known *secret.Known
}

func (p *passwords) add(value string, finished bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	was, seen := p.finished[value]
	if value == "" || len(value) > maxPasswordBytes || seen && (was || !finished) {
		return
	}
	if p.finished == nil {
		p.finished = map[string]bool{}
	}
	if p.finished[value], p.known = finished, nil; !seen {
		p.seen = append(p.seen, value)
	}
	if len(p.seen) > maxPasswords {
		oldest := max(0, slices.IndexFunc(p.seen, func(value string) bool { return !p.finished[value] }))
		delete(p.finished, p.seen[oldest])
		p.seen = slices.Delete(p.seen, oldest, oldest+1)
	}
}

func (p *passwords) mask(text string) string {
	p.mu.Lock()
	if p.known == nil {
		p.known = &secret.Known{}
		sorted := slices.Sorted(maps.Keys(p.finished))
		for i, value := range sorted {
			// A page may log each step, and the later ones give most of a password away. The first are ordinary words.
			step := !p.finished[value] && i+1 < len(sorted) && strings.HasPrefix(sorted[i+1], value)
			if !step || len(value) >= 5 && !strings.EqualFold(value, "password") {
				p.known.Add(value)
			}
		}
	}
	known := p.known
	p.mu.Unlock()
	return known.MaskValues(text)
}

// maskQuery masks what a form has put in an address.
func (p *passwords) maskQuery(address string) string {
	if path, query, found := strings.Cut(address, "?"); found {
		return path + "?" + p.mask(query)
	}
	return address
}

// Mask replaces the secrets in text from the panel's page, among them whatever its password fields have held.
func (p *Panel) Mask(text string) string { return p.m.options.Mask(p.passwords.mask(text)) }

// watchContexts keeps the list of the frames that passwords.js runs in.
func (p *page) watchContexts(session *chrome.Session) {
	on(p, session, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) {
		if e.Context.Name == scriptWorld {
			p.contexts[e.Context.UniqueID] = scriptContext{session, e.Context.ID}
		}
	})
	on(p, session, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		delete(p.contexts, e.ExecutionContextUniqueID)
	})
	on(p, session, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) {
		maps.DeleteFunc(p.contexts, func(_ string, c scriptContext) bool { return c.session == session || closed(c.session.Done()) })
	})
}

// readPasswords learns the values that raised no event, as a page's own markup or script set them, and prepares
// the fields for a tool. A page that shows a dialog stands still, so it is asked but not waited for.
func (p *page) readPasswords(ctx context.Context, tool string) {
	p.m.mu.Lock()
	frames := slices.Collect(maps.Values(p.contexts))
	p.m.mu.Unlock()
	var reading sync.WaitGroup
	for _, frame := range frames {
		reading.Go(func() {
			values, _ := evaluate[[]string](ctx, frame, "quayPasswords("+string(chrome.Encode(tool))+")") // The frame may have gone.
			for _, value := range values {
				p.panel.passwords.add(value, true)
			}
		})
	}
	read := make(chan struct{})
	go func() {
		reading.Wait()
		close(read)
	}()
	for began, halted := time.Now(), false; !halted && time.Since(began) < readLimit; {
		select {
		case <-read:
			return
		case <-time.After(20 * time.Millisecond):
			p.m.mu.Lock()
			halted = p.prompter.showsDialog()
			p.m.mu.Unlock()
		}
	}
}
