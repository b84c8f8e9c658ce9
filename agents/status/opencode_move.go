package status

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
)

// MoveSession has OpenCode carry a session on in dir, if it is still in one of the former folders.
// OpenCode runs a session where it began, and no turn starts once that folder is gone.
func (s OpenCodeServer) MoveSession(ctx context.Context, id string, former []string, dir string) error {
	var session struct{ Directory string }
	err := s.call(ctx, http.MethodGet, "/session/"+url.PathEscape(id), "", &session)
	if err != nil || session.Directory == dir || !slices.Contains(former, session.Directory) {
		return err
	}
	type destination struct {
		Directory string `json:"directory"`
	}
	payload, _ := json.Marshal(struct { // Strings always encode.
		SessionID   string      `json:"sessionID"`
		Destination destination `json:"destination"`
	}{id, destination{dir}})
	err = s.call(ctx, http.MethodPost, "/experimental/control-plane/move-session", string(payload), new(json.RawMessage))
	if errors.Is(err, io.EOF) {
		return nil // Its answer has no body.
	}
	return err
}
