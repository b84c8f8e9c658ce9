//go:build unix

package settings

import (
	"bytes"

	"github.com/natefinch/atomic"
)

// Protect does nothing: here each file and folder is made with a private mode.
func (Dirs) Protect() error { return nil }

func replaceFile(path string, data []byte) error {
	return atomic.WriteFile(path, bytes.NewReader(data))
}
