package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"quay/agents/status"
	"quay/panels"
)

// MaxEventBytes is large because a hook carries a tool's whole input and output.
const MaxEventBytes = 16 << 20

// event is a Claude Code hook or a Codex notify call. Their fields do not overlap.
type event struct {
	status.ClaudeHook
	status.CodexNotice
}

func eventHandler(workspace *panels.Workspace) http.HandlerFunc {
	return func(response http.ResponseWriter, request *http.Request) {
		// Reading to the end is what lets the server notice a caller that hangs up.
		body, err := io.ReadAll(http.MaxBytesReader(response, request.Body, MaxEventBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(response, fmt.Sprintf("An event may have at most %d bytes.", MaxEventBytes), http.StatusRequestEntityTooLarge)
			return
		}
		var posted event
		if err := errors.Join(err, json.Unmarshal(body, &posted)); err != nil {
			http.Error(response, "The event is not a JSON object of the expected form: "+err.Error(), http.StatusBadRequest)
			return
		}
		caller := grantOf(request).panelID
		var reply status.ClaudeReply
		if posted.Event != "" {
			reply = workspace.ClaudeHook(request.Context(), caller, posted.ClaudeHook)
		} else {
			workspace.CodexNotice(caller, posted.CodexNotice)
		}
		if request.URL.RawQuery == AwaitTools {
			grantOf(request).listings.wait(request.Context())
		}
		response.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(response).Encode(reply) // A caller that has gone needs no reply.
	}
}

// PostEvent is the other end of the event endpoint, for hooks that are commands.
func PostEvent(url, token string, payload []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
		return fmt.Errorf("Quay refused the event: %s", bytes.TrimSpace(reason))
	}
	return nil
}
