package wayland

// #include "native_linux.h"
import "C"

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"quay/ui/platform/internal/exchange"
	"quay/ui/platform/internal/giofield"
)

// Primary is nil if the compositor has no primary selection, as Weston has none.
func (w *Window) Primary() exchange.Primary {
	if w.primary.device == nil {
		return nil
	}
	return primary{w}
}

type primary struct{ w *Window }

func (p primary) Set(text string) {
	// The compositor wants the number of the click or key that made the selection.
	if serial := giofield.Value(p.w.native, "driver", "disp", "seat", "serial"); serial.IsValid() {
		p.w.selected = text
		C.quay_own_primary(p.w.primary, C.uint32_t(serial.Uint()))
	}
}

func (p primary) Read() func() (string, error) {
	return receive(func(pipe C.int) { C.quay_receive_primary(p.w.primary, pipe) })
}

//export quaySendPrimary
func quaySendPrimary(descriptor C.int) {
	_ = syscall.SetNonblock(int(descriptor), true) // Only then does a deadline hold.
	pipe, text := os.NewFile(uintptr(descriptor), "primary selection"), ""
	if current != nil {
		text = current.selected
	}
	go func() {
		defer pipe.Close()
		_ = pipe.SetWriteDeadline(time.Now().Add(time.Minute))
		_, _ = io.WriteString(pipe, text) // The reader may leave when it likes.
	}()
}

// receive gives ask the end of a pipe for another program to write to. The function that it returns blocks.
func receive(ask func(pipe C.int)) func() (string, error) {
	from, to, err := os.Pipe()
	if err != nil {
		return func() (string, error) { return "", err }
	}
	ask(C.int(to.Fd()))
	to.Close() // libwayland has made a copy.
	return func() (string, error) {
		defer from.Close()
		_ = from.SetReadDeadline(time.Now().Add(exchange.Patience))
		data, err := io.ReadAll(io.LimitReader(from, exchange.MaxBytes+1))
		if errors.Is(err, os.ErrDeadlineExceeded) {
			err = exchange.ErrNoAnswer
		} else if len(data) > exchange.MaxBytes {
			err = exchange.ErrTooLong
		}
		return string(data), err
	}
}
