package onhost

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"quay/bridge/control"
	"quay/bridge/remote/link"
	"quay/term/keeper/socket"
)

// Config describes the Quay that takes links.
type Config struct {
	// Dir is its data folder.
	Dir, Version, Executable string
	// IsAgent says whether a process is the program of an agent's panel.
	IsAgent func(pid int) bool
	// Serve is called, in a goroutine, with each connection. It has the user's authority.
	Serve func(*link.Conn)
}

// Listen takes links until quit, which tells each that it should not start Quay again.
// A Quay that cannot take links still works for its own machine, so a failure is only logged.
func Listen(config Config) (quit func()) {
	if runtime.GOOS != "linux" {
		return func() {}
	}
	listener, err := socket.Listen(config.Dir, socketName)
	if err != nil {
		slog.Warn("this Quay cannot be used as a host", "error", err)
		return func() {}
	}
	own := identity{link.Greeting{Protocol: link.Protocol, Version: config.Version}, config.Executable, ageOf(config.Executable)}
	life, stop := context.WithCancel(context.Background())
	var links sync.WaitGroup
	links.Go(func() {
		for {
			connection, err := listener.AcceptUnix()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(100 * time.Millisecond) // Descriptors have run out.
				continue
			}
			links.Go(func() { config.answer(life, connection, own) })
		}
	})
	return func() {
		os.Remove(filepath.Join(config.Dir, socketName))
		listener.Close()
		stop()
		links.Wait()
	}
}

func (c Config) answer(life context.Context, connection *net.UnixConn, own identity) {
	defer connection.Close()
	if err := control.Admit(connection, c.IsAgent); err != nil {
		own.Error, own.Final = err.Error(), true
	}
	if json.NewEncoder(connection).Encode(own) != nil || own.Error != "" {
		return
	}
	keep := context.AfterFunc(life, func() { connection.Close() })
	if _, err := connection.Read(make([]byte, 1)); !keep() || err != nil {
		return
	}
	conn := link.Host(connection)
	go c.Serve(conn)
	select {
	case <-conn.Done():
	case <-life.Done():
		conn.Goodbye()
	}
}
