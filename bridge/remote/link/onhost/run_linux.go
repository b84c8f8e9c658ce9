package onhost

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"quay/bridge/remote/link"
)

// Run is the hidden verb link.Verb.
func Run(quay Quay, mode, argument string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if mode == link.VerifyMode {
		return verify(program, argument)
	}
	h, err := newHost(quay, program)
	if err != nil {
		return err
	}
	switch mode {
	case link.IdleMode:
		return h.checkIdle()
	case link.JoinMode:
		return h.join(argument)
	case link.CommandMode:
		fmt.Print(link.Greeting{Protocol: link.Protocol, Version: quay.Version}.Line(argument))
		return h.runCommand(link.Host(standardFiles{}))
	}
	return fmt.Errorf("%q is no mode of %s.", mode, link.Verb)
}

// verify also flushes the program, so that a power cut cannot leave half of one under a good name.
func verify(program, hash string) error {
	file, err := os.Open(program)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if hash == "" || !strings.HasPrefix(hex.EncodeToString(sum.Sum(nil)), hash) {
		return errors.New("The program does not have the hash that it should.")
	}
	_ = file.Sync() // Not every file system can.
	return nil
}

// join carries bytes between ssh and the host's Quay until either hangs up.
func (h *host) join(marker string) error {
	h.pointAgentSocket(true)
	warning := make(chan string, 1)
	go func() { warning <- h.logout().warning }()
	connection, running, err := h.reach()
	if err != nil {
		fmt.Print(link.Greeting{Protocol: link.Protocol, Error: err.Error(), Final: errors.As(err, new(final))}.Line(marker))
		return err
	}
	if _, err := connection.Write([]byte{1}); err != nil {
		return err
	}
	if h.uploaded(running) {
		running.Warning = strings.TrimSpace(<-warning + " " + running.Warning)
	}
	fmt.Print(running.Line(marker))
	go h.keepAgentSocket()
	ended := make(chan struct{}, 2)
	carry := func(to io.Writer, from io.Reader) {
		// The wrappers keep io.Copy from splice, which holds a pipe's lock while it waits.
		_, _ = io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from}) // Any end is a hang-up.
		ended <- struct{}{}
	}
	go carry(connection, os.Stdin)
	go carry(os.Stdout, connection)
	<-ended
	return nil
}

// standardFiles is ssh's end of this process. Its Close cannot end a read, so nothing here waits for one.
type standardFiles struct{}

func (standardFiles) Read(into []byte) (int, error)  { return os.Stdin.Read(into) }
func (standardFiles) Write(data []byte) (int, error) { return os.Stdout.Write(data) }
func (standardFiles) Close() error                   { return nil }
