package rig

import (
	"encoding/binary"
	"image/color"
	"os"
	"path/filepath"
)

// framebuffer opens the X server's own memory, and finds a pixel in it.
func (w *Window) framebuffer(x, y int) (file *os.File, offset int64) {
	w.q.t.Helper()
	file, err := os.OpenFile(filepath.Join(w.q.Root, "Xvfb_screen0"), os.O_RDWR, 0)
	w.q.check(err)
	w.q.t.Cleanup(func() { file.Close() })
	// The file is an X window dump: these fields, a colour map of 12 bytes an entry, then the pixels.
	var header [20]uint32
	w.q.check(binary.Read(file, binary.BigEndian, &header))
	size, bytesPerRow, colours := int(header[0]), int(header[12]), int(header[19])
	return file, int64(size + 12*colours + y*bytesPerRow + 4*x)
}

// Row returns a function that reads part of one row of the screen, four bytes a pixel, in microseconds.
// It is for benchmarks, which Image is too slow for.
func (w *Window) Row(x, y, width int) func() string {
	w.q.t.Helper()
	file, offset := w.framebuffer(x, y)
	row := make([]byte, 4*width)
	return func() string {
		_, err := file.ReadAt(row, offset)
		w.q.check(err)
		return string(row)
	}
}

// Smudge changes a pixel without any program knowing. It stays until one draws there.
func (w *Window) Smudge(x, y int, c color.NRGBA) {
	w.q.t.Helper()
	file, offset := w.framebuffer(x, y)
	_, err := file.WriteAt([]byte{c.B, c.G, c.R}, offset)
	w.q.check(err)
}
