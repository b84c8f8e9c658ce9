// Package githubtest is a mock GitHub for tests of the real gh and git.
//
//	hub := githubtest.New(t, w.Home, w.Project)
//	hub.AddIssue(githubtest.Issue{Number: 7, Title: "Totals are off"})
//
// gh reaches it through a Unix socket that its configuration in the home names, and git
// through a stand-in for ssh, so neither uses the network.
package githubtest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"testing"

	"quay/panels/git/gittest"
)

// Repository is the one that the server has.
const Repository = "acme/shop"

// Server is GitHub with one repository.
type Server struct {
	// Bare is the folder of the repository's git data.
	Bare string

	mu           sync.Mutex
	pullRequests []PullRequest
	issues       []Issue
	calls        []string
}

// New signs home in to a new server, and makes that the origin of the repository at dir, whose branch it pushes.
func New(t testing.TB, home, dir string) *Server {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the mock GitHub listens on a Unix socket")
	}
	if _, err := exec.LookPath("gh"); err != nil {
		t.Fatal("gh is not installed; run make setup")
	}
	folder, err := os.MkdirTemp("/tmp", "gh") // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	listener, err := net.Listen("unix", filepath.Join(folder, "socket"))
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Bare: filepath.Join(folder, Repository+".git")}
	server := &http.Server{Handler: http.HandlerFunc(s.serve)}
	go server.Serve(listener) //nolint:errcheck // It ends with Close.
	t.Cleanup(func() { server.Close() })
	gittest.Write(t, home, ".config/gh/config.yml", fmt.Sprintf("http_unix_socket: %s\n", listener.Addr()))
	gittest.Write(t, home, ".config/gh/hosts.yml", "github.com:\n  user: tester\n  oauth_token: made-up\n  git_protocol: ssh\n")

	gittest.Git(t, dir, "init", "--quiet", "--bare", "--initial-branch=main", s.Bare)
	gittest.Git(t, dir, "config", "ssh.variant", "simple")
	gittest.Git(t, dir, "config", "core.sshCommand", fmt.Sprintf(`sh -c 'cd %s && eval "$2"' ssh`, folder))
	gittest.Git(t, dir, "remote", "add", "origin", "git@github.com:"+Repository+".git")
	gittest.Git(t, dir, "push", "--quiet", "--set-upstream", "origin", "HEAD")
	return s
}

// Calls names what gh has asked for so far: a GraphQL operation, or a path of the REST API.
func (s *Server) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// object is a piece of an answer.
type object = map[string]any

// query is a GraphQL request, with the variables that the mock reads.
type query struct {
	Query     string
	Variables struct {
		Number      int
		PRNumber    int `json:"pr_number"`
		HeadRefName string
		Input       struct {
			Title, Body, BaseRefName, HeadRefName string
			Draft                                 bool
		}
	}
}

var operationName = regexp.MustCompile(`(?:query|mutation)\s+(\w+)`)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	var q query
	if r.URL.Path != "/graphql" || json.NewDecoder(r.Body).Decode(&q) != nil {
		s.calls = append(s.calls, r.URL.Path)
		s.serveREST(w, r)
		return
	}
	operation := ""
	if match := operationName.FindStringSubmatch(q.Query); match != nil {
		operation = match[1]
	}
	s.calls = append(s.calls, operation)
	data, err := s.answer(operation, q)
	answer := object{"data": data}
	if err != nil {
		answer["errors"] = []object{{"message": err.Error()}}
	}
	_ = json.NewEncoder(w).Encode(answer) // gh reports a broken answer.
}
