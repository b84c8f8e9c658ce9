package playwright

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Server is one Playwright MCP process, connected to one endpoint.
type Server struct {
	files  folder
	exited chan struct{}
	// lastWords is the end of its error output, set before exited closes.
	lastWords string

	masking sync.Mutex
	masked  map[string]version // by path

	writing sync.Mutex
	input   *json.Encoder

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan reply
}

type reply struct {
	ID     int             `json:"id"`
	Method string          `json:"method"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error"`
}

// Start runs Playwright MCP until ctx ends, when it is killed. What its tools save is left in files.
func (i *Installation) Start(ctx context.Context, endpoint, authorization, files string) (*Server, error) {
	node, err := i.LookPath("node")
	if err != nil {
		return nil, ErrNoNode
	}
	script, err := i.Script(ctx)
	if err != nil {
		return nil, err
	}
	private, remove, err := makePrivateFolder()
	if err != nil {
		return nil, fmt.Errorf("Quay could not make a folder for Playwright MCP: %w.", err)
	}
	cmd := exec.CommandContext(ctx, node, script, "--output-dir=.")
	cmd.Dir = files
	cmd.Env = append(withoutOverrides(i.Environ()),
		"PLAYWRIGHT_MCP_CDP_ENDPOINT="+endpoint,
		"PLAYWRIGHT_MCP_CDP_HEADERS=Authorization: "+authorization,
		"PWTEST_SOCKETS_DIR="+filepath.Join(private, "s"),
		"PWTEST_SERVER_REGISTRY="+filepath.Join(private, "registry"),
		"TMPDIR="+private, "TEMP="+private, "TMP="+private)
	s := &Server{files: folder(cmd.Dir), exited: make(chan struct{}), waiting: map[int]chan reply{}, masked: map[string]version{}}
	logPath := filepath.Join(private, logName)
	output, err := s.spawn(cmd, logPath)
	if err != nil {
		remove()
		return nil, fmt.Errorf("Quay could not start Playwright MCP: %w.", err)
	}
	go func() {
		s.read(output)
		_ = cmd.Cancel()
		_ = cmd.Wait()
		said, _ := os.ReadFile(logPath)
		s.lastWords = strings.TrimSpace(string(said[max(0, len(said)-400):]))
		remove()
		s.files.removeUploads()
		close(s.exited)
	}()
	// No roots are offered: the first would become the folder it may write in.
	const hello = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"quay","version":"1"}}`
	if _, err := s.request(ctx, "initialize", json.RawMessage(hello)); err != nil {
		_ = cmd.Cancel()
		<-s.exited
		return nil, err
	}
	s.send(0, "notifications/initialized", struct{}{})
	return s, nil
}

// withoutOverrides removes the variables that would reconfigure Playwright, such
// as the one that lifts its limit on file access, or load code into Node.
func withoutOverrides(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		entry = strings.ToUpper(entry)
		return slices.ContainsFunc([]string{"PLAYWRIGHT_", "PW_", "PWTEST", "PWDEBUG", "PWMCP", "NODE_OPTIONS=", "DEBUG=", "HTTP_PROXY=", "HTTPS_PROXY=", "ALL_PROXY="},
			func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}

func (s *Server) spawn(cmd *exec.Cmd, logPath string) (io.Reader, error) {
	if err := os.MkdirAll(cmd.Dir, 0o700); err != nil {
		return nil, err
	}
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stderr = log
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	s.input = json.NewEncoder(input)
	// node may be a version manager's launcher, whose child a kill does not reach.
	// Playwright also ends when its input does.
	cmd.Cancel = func() error {
		_ = input.Close()
		return cmd.Process.Kill()
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return output, cmd.Start()
}

// Exited is closed once the process has ended and cleared up.
func (s *Server) Exited() <-chan struct{} { return s.exited }

// colourCode matches what Playwright dims its call log with, whether or not it has a terminal.
var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// Call runs a tool. Files to upload must be inside project.
func (s *Server) Call(ctx context.Context, request Request, project string) (Result, error) {
	if err := s.files.confine(request, project); err != nil {
		return Result{}, err
	}
	raw, err := s.request(ctx, "tools/call", request)
	if err != nil {
		return Result{}, err
	}
	var result Result
	if err := json.Unmarshal(raw, &result); err != nil {
		return Result{}, fmt.Errorf("Playwright MCP's answer could not be read: %w.", err)
	}
	for i := range result.Content {
		if result.IsError {
			result.Content[i].Text = colourCode().ReplaceAllString(result.Content[i].Text, "")
		}
		result.Content[i].Text = s.files.resolveLinks(result.Content[i].Text, request.Text("filename") == "")
	}
	return result, nil
}

func (s *Server) request(ctx context.Context, method string, params any) (json.RawMessage, error) {
	answer := make(chan reply, 1)
	s.mu.Lock()
	s.lastID++
	id := s.lastID
	s.waiting[id] = answer
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		delete(s.waiting, id)
		s.mu.Unlock()
	}()
	s.send(id, method, params)
	select {
	case r := <-answer:
		if r.Error != nil {
			return nil, errors.New(r.Error.Message)
		}
		return r.Result, nil
	case <-s.exited:
		return nil, fmt.Errorf("Playwright MCP stopped; the next call starts it again. %s", s.lastWords)
	case <-ctx.Done():
		s.send(0, "notifications/cancelled", map[string]int{"requestId": id})
		return nil, ctx.Err()
	}
}

// send writes a request, or with id 0 a notification. A write fails only when
// the process has ended, which the caller learns from exited.
func (s *Server) send(id int, method string, params any) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.input.Encode(struct {
		Version string `json:"jsonrpc"`
		ID      int    `json:"id,omitzero"`
		Method  string `json:"method"`
		Params  any    `json:"params"`
	}{"2.0", id, method, params})
}

func (s *Server) read(output io.Reader) {
	decoder := json.NewDecoder(output)
	for {
		var r reply
		if decoder.Decode(&r) != nil {
			return
		}
		s.mu.Lock()
		if answer := s.waiting[r.ID]; answer != nil && r.Method == "" {
			delete(s.waiting, r.ID)
			answer <- r
		}
		s.mu.Unlock()
	}
}
