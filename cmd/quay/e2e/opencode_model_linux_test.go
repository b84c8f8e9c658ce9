package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// OpenCode 2's screen offers its maker's hosted model until it has the settings, which can come after the list of models.
func TestNothingIsSentToOpenCode2BeforeItHasTheConfiguredModel(t *testing.T) {
	for name, start := range map[string]func(*rig.Quay) *rig.Panel{
		"a launch prompt": func(q *rig.Quay) *rig.Panel { return q.Open("opencode", "agent", "--prompt=my secret") },
		"across a restart": func(q *rig.Quay) *rig.Panel {
			agent := q.Open("opencode", "agent", "--prompt=my secret")
			q.Wait("its screen", func() bool { return strings.Contains(entryOf(q, agent).Reason, "model") })
			q.Run("restart")
			return agent
		},
		"a message": func(q *rig.Quay) *rig.Panel {
			agent := q.Open("opencode", "agent")
			q.Run("send", "agent", "my secret")
			return agent
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachVersion(t, []string{rig.OpenCode2}, func(t *testing.T, q *rig.Quay, _ rig.Set, kind string) {
				release, submitted := holdBackSettings(t, q)
				agent := start(q.Serve())
				q.Wait("Quay to say that the model is another", func() bool {
					if submitted.Load() {
						t.Fatal("the prompt was submitted before the screen had the settings")
					}
					return strings.Contains(entryOf(q, agent).Reason, "mock/m")
				})
				release()
				q.WaitPrompt(kind, "my secret")
			})
		})
	}
}

// holdBackSettings puts a relay between OpenCode 2's screen and its server, which keeps the settings until release.
func holdBackSettings(t *testing.T, q *rig.Quay) (release func(), submitted *atomic.Bool) {
	released, addressFile := make(chan struct{}), q.Dir+"/server-address"
	submitted = new(atomic.Bool)
	forward := &httputil.ReverseProxy{
		Transport:    &http.Transport{DisableKeepAlives: true},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
		Rewrite: func(r *httputil.ProxyRequest) {
			address, _ := os.ReadFile(addressFile)
			server, _ := url.Parse(string(address))
			r.SetURL(server)
		},
	}
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/api/config":
			select {
			case <-released:
			case <-r.Context().Done():
			}
		case r.Method == http.MethodPost && r.URL.Path == "/api/session":
			submitted.Store(true)
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		relay.Listener.Close()
		relay.CloseClientConnections()
	})
	q.Exec("sed", "-i", fmt.Sprintf(`1a [ "$1" = --server ] && printf %%s "$2" > %s && shift 2 && set -- --server %s "$@"`, addressFile, relay.URL), q.Bin+"/opencode")
	return func() { close(released) }, submitted
}
