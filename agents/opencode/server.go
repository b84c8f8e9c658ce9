package opencode

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	// OpenCode accepts a request sent just after its port opens and never answers it.
	headerTimeout = 2 * time.Second
	retryPause    = 150 * time.Millisecond
	// absenceLimit is how long the server may stay away before Follow reports it.
	absenceLimit = 45 * time.Second
	// callTime allows for a busy machine: OpenCode answers from the thread that runs its turn.
	callTime = 30 * time.Second
	maxBody  = 64 << 20
)

var errUnavailable = errors.New("OpenCode's server is not ready")

// client has no proxy: the password must stay on this machine.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// apiServer is the loopback server of one OpenCode terminal.
type apiServer struct {
	Port     int
	Password string
}

// stream passes on the data of each event until the stream breaks.
func (s apiServer) stream(ctx context.Context, path string, handle func(data []byte)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	unanswered := time.AfterFunc(headerTimeout, cancel)
	body, err := s.open(ctx, http.MethodGet, path, "")
	unanswered.Stop()
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			handle(data)
		}
	}
	return lines.Err()
}

// call decodes the answer into result, unless that is nil.
func (s apiServer) call(ctx context.Context, method, path, payload string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	body, err := s.open(ctx, method, path, payload)
	if err != nil {
		return err
	}
	defer body.Close()
	if result == nil {
		return nil
	}
	return json.NewDecoder(io.LimitReader(body, maxBody)).Decode(result)
}

func (s apiServer) open(ctx context.Context, method, path, payload string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("http://127.0.0.1:%d%s", s.Port, path), strings.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(serverUser, s.Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNoContent {
		if response.Body.Close(); response.StatusCode == http.StatusServiceUnavailable {
			return nil, errUnavailable
		}
		return nil, fmt.Errorf("OpenCode's server answered %s", response.Status)
	}
	return response.Body, nil
}
