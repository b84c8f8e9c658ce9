package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// terminalHeader carries a stand-in's panel id.
const terminalHeader = "X-Terminal"

// A Server answers the Anthropic, OpenAI and Gemini APIs under URL/KIND. As a proxy it
// refuses every other address, which keeps a CLI that is pointed at it off the network.
type Server struct {
	URL string

	http   *httptest.Server
	serial atomic.Int64

	mu       sync.Mutex
	rules    []rule
	requests []Request
	refused  []string
}

// An api is one provider's wire format.
type api interface {
	parse(body []byte, r *Request) error
	begin(s *stream)
	text(s *stream, delta string)
	// end finishes an answer whose text has been sent; call is nil if the turn ends here.
	end(s *stream, text string, call *toolCall)
}

type toolCall struct {
	name string
	args json.RawMessage
}

// Start starts a server on a free loopback port.
func Start() *Server {
	s := new(Server)
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server and ends the answers that are being held.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Requests returns the requests of every turn so far, oldest first. Side requests, such as
// for a session's title, are left out.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refused returns the method and address of each request that came to the server as a proxy.
func (s *Server) Refused() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refused)
}

func apiAt(path string) api {
	switch {
	case strings.HasSuffix(path, "/v1/messages"):
		return anthropic{}
	case strings.HasSuffix(path, "/v1/responses"):
		return responses{}
	case strings.HasSuffix(path, "/v1/chat/completions"):
		return chat{}
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return gemini{}
	}
	return nil
}

func (s *Server) serve(w http.ResponseWriter, hr *http.Request) {
	wire := apiAt(hr.URL.Path)
	elsewhere := "http://"+hr.Host != s.URL
	if elsewhere {
		s.mu.Lock()
		s.refused = append(s.refused, hr.Method+" "+hr.RequestURI)
		s.mu.Unlock()
	}
	if wire == nil || elsewhere {
		fail(w, http.StatusNotFound, "the mock model does not serve "+hr.RequestURI)
		return
	}
	body, err := io.ReadAll(hr.Body)
	if err != nil {
		return
	}
	r := Request{Agent: strings.Split(hr.URL.Path, "/")[1], Terminal: hr.Header.Get(terminalHeader), Body: string(body)}
	if err := wire.parse(body, &r); err != nil {
		fail(w, http.StatusBadRequest, "the mock model cannot read this request: "+err.Error())
		return
	}
	step := s.stepFor(r)
	if !step.ResetsAt.IsZero() {
		refuseAtLimit(w, r.Agent, step.ResetsAt)
		return
	}
	if step.Status != 0 {
		fail(w, step.Status, "mock failure")
		return
	}
	if _, offered := r.toolNamed(step.Tool); step.Tool != "" && !offered && !r.searched && slices.Contains(r.Tools, searchTool) {
		step = Call(searchTool, map[string]string{"query": step.Tool})
	}
	call, err := step.callFor(r)
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	out := &stream{w: w, id: s.serial.Add(1)}
	wire.begin(out)
	pieces := []string{step.Text}
	if step.Pace > 0 {
		pieces = strings.SplitAfter(step.Text, " ")
	}
	for _, piece := range pieces {
		if piece != "" {
			wire.text(out, piece)
		}
		select {
		case <-time.After(step.Pace):
		case <-hr.Context().Done():
			return
		}
	}
	if step.Until != nil {
		select {
		case <-step.Until:
		case <-hr.Context().Done():
			return
		}
	}
	wire.end(out, step.Text, call)
}

func (s *Server) stepFor(r Request) Step {
	if len(r.Tools) == 0 || r.wantsSummary {
		return Say("Mock session")
	}
	s.mu.Lock()
	if !r.searched {
		s.requests = append(s.requests, r)
	}
	rules := s.rules
	s.mu.Unlock()
	for _, rule := range slices.Backward(rules) {
		if strings.Contains(r.Prompt, rule.trigger) {
			return rule.answer(r)
		}
	}
	return Say(Ack)
}

func (s Step) callFor(r Request) (*toolCall, error) {
	if s.Shell != "" {
		s.Tool, s.Args = shellCall(r, s.Shell)
	}
	if s.Tool == "" {
		return nil, nil
	}
	if s.Args == nil {
		s.Args = struct{}{}
	}
	args, err := json.Marshal(s.Args)
	name, _ := r.toolNamed(s.Tool)
	return &toolCall{name, args}, err
}

func fail(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":"invalid_request_error","code":%d,"message":%s}}`, status, quote(message))
}

// A stream is one answer, as server-sent events.
type stream struct {
	w  http.ResponseWriter
	id int64
	// hasText is whether any text has been sent.
	hasText bool
}

// data sends an unnamed event.
func (s *stream) data(format string, args ...any) {
	fmt.Fprintf(s.w, "data: "+format+"\n\n", args...)
	s.w.(http.Flusher).Flush()
}

// event sends a named event whose data is an object with that type and the given fields.
func (s *stream) event(name, fields string, args ...any) {
	fmt.Fprintf(s.w, "event: %s\n", name)
	s.data(`{"type":%q%s}`, name, fmt.Sprintf(fields, args...))
}

// quote returns text as a JSON string.
func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return quoted
}
