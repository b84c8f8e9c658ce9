package parrot

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Main is the CLI, for a terminal in raw mode. It answers each prompt with whether it was allowed
// to run a command, and with what Quay's tool says of the agents. Ctrl+D ends it.
func Main(args []string) error {
	flags := flag.NewFlagSet("parrot", flag.ContinueOnError)
	tools, session := flags.String("tools", "", "the MCP server"), flags.String("resume", "s"+rand.Text(), "the conversation")
	if err := flags.Parse(args); err != nil {
		return err
	}
	fmt.Printf("conversation %s\r\n\x1b[?2004h> \x1b]2;ready\a", *session)
	var prompt []byte
	for keys := bufio.NewReader(os.Stdin); ; {
		switch key, err := keys.ReadByte(); {
		case err != nil || key == 'D'-'@':
			return err
		case key == '\x1b':
			_, _ = keys.ReadString('~') // The mark of a paste's start or end.
		case key == '\r':
			if err := takeTurn(*tools, *session, strings.TrimSpace(string(prompt))); err != nil {
				return err
			}
			prompt = nil
			fmt.Print("\r\n> ")
		default:
			prompt = append(prompt, key)
			os.Stdout.Write([]byte{key})
		}
	}
}

func takeTurn(tools, session, prompt string) error {
	if _, err := post(event{Type: "prompt", Session: session, Prompt: prompt}); err != nil {
		return err
	}
	allowed, err := post(event{Type: "request", Text: "make"})
	if err != nil {
		return err
	}
	ctx := context.Background()
	server, err := mcp.NewClient(&mcp.Implementation{Name: "parrot"}, nil).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: tools, HTTPClient: client}, nil)
	if err != nil {
		return err
	}
	defer server.Close()
	listed, err := server.CallTool(ctx, &mcp.CallToolParams{Name: "quay_list_agents"})
	if err != nil {
		return err
	}
	_, err = post(event{Type: "answer", Prompt: prompt, Text: "allowed: " + allowed + listed.Content[0].(*mcp.TextContent).Text})
	return err
}

func post(e event) (reply string, err error) {
	payload, _ := json.Marshal(e) // Strings always encode.
	response, err := client.Post(os.Getenv("QUAY_EVENTS_URL"), "application/json", bytes.NewReader(payload))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

var client = &http.Client{Transport: withToken{}}

type withToken struct{}

func (withToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+os.Getenv("QUAY_A2A_TOKEN"))
	return http.DefaultTransport.RoundTrip(request)
}
