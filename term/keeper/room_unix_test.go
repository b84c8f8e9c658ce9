//go:build unix

package keeper

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOnlyASendThatLackedRoomIsRepeated(t *testing.T) {
	results := []error{unix.EMSGSIZE, unix.EMSGSIZE, unix.EPIPE, nil}
	err := whenThereIsRoom(func() (err error) {
		err, results = os.NewSyscallError("sendmsg", results[0]), results[1:]
		return err
	})
	if !errors.Is(err, unix.EPIPE) {
		t.Errorf("got %v", err)
	}
}
