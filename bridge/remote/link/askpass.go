package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"

	"quay/term/keeper/socket"
)

const (
	// askpassVariable names the folder of the socket. ssh gives its SSH_ASKPASS no argument but the question.
	askpassVariable = "QUAY_ASKPASS"
	askpassSocket   = "askpass.sock"
)

// question is what the SSH_ASKPASS process sends. Hint is ssh's SSH_ASKPASS_PROMPT.
type question struct{ Text, Hint string }

func (q question) kind() PromptKind {
	switch {
	case q.Hint == "none":
		return Notice
	// ssh puts "(user@host)" before a question of the server's own, which must not pass for one of ssh's.
	case q.Hint == "confirm", strings.Contains(q.Text, "(yes/no") && !strings.HasPrefix(q.Text, "("):
		return Confirm
	}
	return Secret
}

// AnswerForSSH does the whole job of this process, and exits, if ssh started it to ask a question.
// Every program that starts a Link with Ask calls it first.
func AnswerForSSH() {
	dir := os.Getenv(askpassVariable)
	if dir == "" || len(os.Args) != 2 {
		return
	}
	var answer string
	connection, err := socket.Dial(dir, askpassSocket)
	if err == nil {
		text := os.Args[1][:min(len(os.Args[1]), maxText)]
		err = errors.Join(json.NewEncoder(connection).Encode(question{text, os.Getenv("SSH_ASKPASS_PROMPT")}), json.NewDecoder(connection).Decode(&answer))
	}
	if err != nil {
		os.Exit(1)
	}
	fmt.Println(answer)
	os.Exit(0)
}

// prompts serves the questions of one ssh, on a socket in a folder that only the user can enter.
type prompts struct {
	variables []string
	close     func()
}

// ownProgram is taken at the start, while the system still has its path right.
var ownProgram, errOwnProgram = os.Executable()

func listenForPrompts(ctx context.Context, host string, ask func(context.Context, Prompt) (string, error)) (*prompts, error) {
	dir, err := os.MkdirTemp("", "quay-ssh")
	var listener *net.UnixListener
	if err = errors.Join(err, errOwnProgram); err == nil {
		listener, err = socket.Listen(dir, askpassSocket)
	}
	if err != nil {
		return nil, fmt.Errorf("Quay cannot prepare for ssh's questions: %w", errors.Join(err, os.RemoveAll(dir)))
	}
	ctx, stop := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() { answer(ctx, connection, host, ask) })
		}
	})
	variables := []string{"SSH_ASKPASS=" + ownProgram, "SSH_ASKPASS_REQUIRE=force", askpassVariable + "=" + dir}
	if os.Getenv("DISPLAY") == "" {
		variables = append(variables, "DISPLAY=none") // Before OpenSSH 8.4, ssh asks only if it is set.
	}
	return &prompts{variables, func() {
		stop()
		listener.Close()
		serving.Wait()
		os.RemoveAll(dir)
	}}, nil
}

func answer(ctx context.Context, connection net.Conn, host string, ask func(context.Context, Prompt) (string, error)) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, func() { connection.Close() })
	var asked question
	if json.NewDecoder(io.LimitReader(connection, 8*maxText)).Decode(&asked) != nil {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, connection) // ssh ends the process of a notice when it is over.
		stop()
	}()
	if reply, err := ask(ctx, Prompt{Host: host, Kind: asked.kind(), Text: plainText(asked.Text)}); err == nil {
		_ = json.NewEncoder(connection).Encode(reply) // ssh may have given up.
	}
}
