package bridge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
)

// direct has no proxy, and keeps no connection that a restart of Quay would leave dead.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// post calls the bridge from one of the hidden verbs. The caller closes the body.
func post(ctx context.Context, url, token string, payload []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := direct.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 {
		defer response.Body.Close()
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
		return nil, fmt.Errorf("Quay refused the call: %s", bytes.TrimSpace(reason))
	}
	return response.Body, nil
}
