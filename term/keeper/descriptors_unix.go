//go:build unix

package keeper

import (
	"errors"
	"os"
)

// spareDescriptors is how many must be free for a program to start. It takes three, and
// the rest let Quay go on saving and answering, not least `quay close`.
const spareDescriptors = 16

var errDescriptors = errors.New("Quay has too many open files for more terminals. Close a panel, or raise `ulimit -n` and start Quay again.")

func checkDescriptors() error {
	for range spareDescriptors {
		file, err := os.Open(os.DevNull)
		if err != nil {
			return errDescriptors
		}
		defer file.Close()
	}
	return nil
}
