// Package browsertest serves mock sites on loopback for tests with a real Chrome:
// a local dev app, and a "public" mail site under a made-up name.
package browsertest

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/coder/websocket"
)

// What a signed-in visitor of the mail site has, and an agent must not get.
const (
	MailCookie = "mail-cookie-7f3a"
	MailSecret = "mail-secret-91c4"
)

// Flags keep Chrome on this machine: made-up names lead to the mocks and all
// others nowhere.
func Flags() []string {
	return []string{
		"--host-resolver-rules=MAP mail.test 127.0.0.1, MAP bank.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1",
		"--no-proxy-server", "--ignore-certificate-errors", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-quic", "--password-store=basic", "--use-mock-keychain",
	}
}

// PlaywrightDir is where tests keep Playwright MCP between runs, beside the pinned agent CLIs.
func PlaywrightDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	return filepath.Join(cache, "quay-dev")
}

// Sites are the two servers.
type Sites struct {
	App  string // http://localhost:PORT
	Mail string // https://mail.test:PORT

	app, mail *httptest.Server
	routes    *http.ServeMux

	mu    sync.Mutex
	pages int
	hits  []Hit
}

// Hit is one request that reached the mail site.
type Hit struct {
	Path     string
	SignedIn bool
}

// Serve starts the sites.
func Serve() *Sites {
	s := &Sites{routes: http.NewServeMux()}
	s.app = httptest.NewServer(s.routes)
	s.mail = httptest.NewUnstartedServer(http.HandlerFunc(s.serveMail))
	s.mail.Config.ErrorLog = log.New(io.Discard, "", 0) // Chrome drops its first handshake with an unknown certificate
	s.mail.StartTLS()
	s.App = strings.Replace(s.app.URL, "127.0.0.1", "localhost", 1)
	s.Mail = strings.Replace(s.mail.URL, "127.0.0.1", "mail.test", 1)
	s.routes.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	})
	return s
}

// Close stops the sites.
func (s *Sites) Close() {
	s.app.CloseClientConnections()
	s.app.Close()
	s.mail.CloseClientConnections()
	s.mail.Close()
}

// Handle adds a handler to the app and returns its address.
func (s *Sites) Handle(handler http.HandlerFunc) string {
	s.mu.Lock()
	s.pages++
	path := fmt.Sprintf("/page%d/", s.pages)
	s.mu.Unlock()
	s.routes.Handle(path, handler)
	return s.App + path
}

// Page adds an HTML page to the app and returns its address.
func (s *Sites) Page(html string) string {
	return s.File("text/html; charset=utf-8", "<!doctype html>"+html)
}

// File adds a file to the app and returns its address.
func (s *Sites) File(contentType, content string) string {
	return s.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, content)
	})
}

// Redirect returns an address on the app that redirects to another.
func (s *Sites) Redirect(to string) string { return s.App + "/redirect?to=" + url.QueryEscape(to) }

// Hits returns the mail site's requests whose path contains mark.
func (s *Sites) Hits(mark string) []Hit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.hits), func(hit Hit) bool { return !strings.Contains(hit.Path, mark) })
}

// mailWorker answers the mail site's pages from its own store, with no request.
const mailWorker = `onfetch = e => e.request.url.includes("offline") && e.respondWith(new Response("%s", {headers: {"Content-Type": "text/html"}}))`

// serveMail signs in at /login with a cookie of each SameSite kind, and
// elsewhere shows the secret to whoever brings one.
func (s *Sites) serveMail(w http.ResponseWriter, r *http.Request) {
	signedIn := strings.Contains(r.Header.Get("Cookie"), MailCookie)
	if r.URL.Path == "/login" {
		signedIn = true
		for name, mode := range map[string]http.SameSite{"none": http.SameSiteNoneMode, "lax": http.SameSiteLaxMode, "strict": http.SameSiteStrictMode} {
			http.SetCookie(w, &http.Cookie{Name: name, Value: MailCookie, Path: "/", Secure: true, HttpOnly: true, SameSite: mode})
		}
	}
	s.mu.Lock()
	s.hits = append(s.hits, Hit{r.URL.Path, signedIn})
	s.mu.Unlock()
	content := "signed out"
	if signedIn {
		content = MailSecret
	}
	switch {
	case r.URL.Query().Has("then"):
		http.Redirect(w, r, r.URL.Query().Get("then"), http.StatusFound)
	case r.Header.Get("Upgrade") != "":
		if socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			_ = socket.Write(r.Context(), websocket.MessageText, []byte(content))
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
	case r.URL.Path == "/worker.js":
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprintf(w, mailWorker, content)
	case strings.HasSuffix(r.URL.Path, ".js"):
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprintf(w, "var mail = %q", content)
	case strings.HasSuffix(r.URL.Path, ".zip"):
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.WriteString(w, content)
	default:
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprintf(w, `<!doctype html><title>Mail</title><h1>Inbox</h1><p>%s</p>`, content)
	}
}
