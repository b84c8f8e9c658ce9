package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Relay serves the MCP server at url to a client that writes a message a line, until its input ends.
// The bridge is stateless, so each message is a request of its own, and a restart of Quay costs only
// the calls that were under way.
func Relay(url, token string, input io.Reader, output io.Writer) error {
	var writing sync.Mutex
	write := func(message []byte) {
		writing.Lock()
		defer writing.Unlock()
		fmt.Fprintf(output, "%s\n", message)
	}
	for messages := json.NewDecoder(input); ; {
		var message json.RawMessage
		if err := messages.Decode(&message); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("The input is not JSON: %w", err)
		}
		go func() {
			err := relayOne(url, token, message, write)
			decoded, _ := jsonrpc.DecodeMessage(message) // The bridge has refused one that is malformed.
			if request, ok := decoded.(*jsonrpc.Request); ok && request.IsCall() && err != nil {
				failure, _ := jsonrpc.EncodeMessage(&jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}})
				write(failure)
			}
		}()
	}
}

func relayOne(url, token string, message []byte, write func([]byte)) error {
	body, err := post(context.Background(), url, token, message)
	if err != nil {
		return err
	}
	defer body.Close()
	for events := bufio.NewReader(body); ; {
		line, err := events.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			write(bytes.TrimSpace(data))
		}
	}
}
