package rig

import (
	"encoding/binary"
	"os"
	"path/filepath"
)

// Row returns a function that reads part of one row of the screen, four bytes a pixel, in microseconds.
// It is for benchmarks, which Image is too slow for.
func (w *Window) Row(x, y, width int) func() string {
	w.q.t.Helper()
	file, err := os.Open(filepath.Join(w.q.Root, "Xvfb_screen0"))
	w.q.check(err)
	w.q.t.Cleanup(func() { file.Close() })
	// The file is an X window dump: these fields, a colour map of 12 bytes an entry, then the pixels.
	var header [20]uint32
	w.q.check(binary.Read(file, binary.BigEndian, &header))
	size, bytesPerRow, colours := int(header[0]), int(header[12]), int(header[19])
	row := make([]byte, 4*width)
	return func() string {
		_, err := file.ReadAt(row, int64(size+12*colours+y*bytesPerRow+4*x))
		w.q.check(err)
		return string(row)
	}
}
