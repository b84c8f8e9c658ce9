package bridge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"quay/panels/api"
)

// MaxEventBytes is large because a hook carries a tool's whole input and output.
const MaxEventBytes = 16 << 20

func (b *Bridge) takeEvent(response http.ResponseWriter, request *http.Request) {
	// Reading to the end is what lets the server notice a caller that hangs up.
	body, err := io.ReadAll(http.MaxBytesReader(response, request.Body, MaxEventBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(response, fmt.Sprintf("An event may have at most %d bytes.", MaxEventBytes), http.StatusRequestEntityTooLarge)
		return
	}
	holder := grantOf(request)
	var reply api.SignalReply
	if err == nil {
		pid, _ := strconv.Atoi(request.URL.Query().Get(processParameter)) // Without one it is 0.
		reply, err = b.agent(holder.panelID).Signals.Post(request.Context(), api.Signal{Payload: body, PID: pid})
	}
	if err != nil {
		http.Error(response, "The event is not a JSON object of the expected form: "+err.Error(), http.StatusBadRequest)
		return
	}
	if reply.AwaitTools {
		holder.listings.wait(request.Context())
	}
	response.Header().Set("Content-Type", "application/json")
	_, _ = response.Write(append(reply.Body, '\n')) // A caller that has gone needs no reply.
}

// processParameter names, in the query, the process that an event is from.
const processParameter = "process"

// PostEvent is the other end of the event endpoint, for hooks that are commands. It copies Quay's
// reply to output. pid is the CLI that ran the hook, or 0.
func PostEvent(ctx context.Context, url, token string, pid int, payload []byte, output io.Writer) error {
	reply, err := post(ctx, fmt.Sprintf("%s?%s=%d", url, processParameter, pid), token, payload)
	if err != nil {
		return err
	}
	defer reply.Close()
	_, err = io.Copy(output, reply)
	return err
}
