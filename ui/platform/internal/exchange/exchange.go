// Package exchange is what X11 and Wayland share in taking data from other programs: the primary selection,
// and files that are dragged over the window. Gio has neither.
package exchange

import (
	"errors"
	"fmt"
	"image"
	"net/url"
	"os"
	"path"
	"strings"
	"sync"
	"time"
)

const (
	// FileList is the type in which file managers offer files.
	FileList = "text/uri-list"
	// MaxBytes and Patience bound one transfer from another program.
	MaxBytes = 64 << 20
	Patience = 5 * time.Second
)

// The ways in which a transfer fails.
var (
	ErrTooLong  = errors.New("it holds more than 64 MB")
	ErrNoAnswer = errors.New("the program that holds it did not answer")
)

// Primary is the text that was last selected in any program. Its methods are for the window's event loop.
type Primary interface {
	Set(text string)
	// Read asks for the text. The function that it returns blocks until that has come, and so is for another goroutine.
	Read() func() (string, error)
}

// A Drag is a step in the dragging of files. The zero Drag says that they have left the window.
type Drag struct {
	At image.Point // in the window's pixels
	// Over is set while they are held over the window. Once they are dropped there are Files, or else Err.
	Over  bool
	Files []string
	Err   error
}

// Drags takes steps from any goroutine to the window's event loop.
type Drags struct {
	Invalidate func()

	mu    sync.Mutex
	steps []Drag
}

// Add keeps every drop, and of the movements between them only the last.
func (d *Drags) Add(step Drag) {
	d.mu.Lock()
	if last := len(d.steps) - 1; last >= 0 && d.steps[last].Over {
		d.steps = d.steps[:last]
	}
	d.steps = append(d.steps, step)
	d.mu.Unlock()
	d.Invalidate()
}

// Drop adds the outcome of a transfer of the type FileList.
func (d *Drags) Drop(at image.Point, list string, err error) {
	step := Drag{At: at}
	if err != nil {
		step.Err = fmt.Errorf("the drop could not be read: %w", err)
	} else {
		step.Files, step.Err = Files(list)
	}
	d.Add(step)
}

// Take returns the steps since its last call.
func (d *Drags) Take() (steps []Drag) {
	d.mu.Lock()
	defer d.mu.Unlock()
	steps, d.steps = d.steps, nil
	return steps
}

// Files returns the absolute paths in a list of the type FileList (RFC 2483). It gives all of them or an error.
func Files(list string) (files []string, err error) {
	here, _ := os.Hostname()
	for line := range strings.Lines(strings.TrimRight(list, "\x00")) {
		if line = strings.TrimRight(line, "\r\n"); line == "" || line[0] == '#' {
			continue
		}
		// url.Parse would cut a name at a ? or a #, which some programs do not escape.
		rest, isFile := strings.CutPrefix(line, "file:")
		for _, host := range []string{"", "localhost", here} {
			if strings.HasPrefix(rest, "//"+host+"/") {
				rest = rest[len("//"+host):]
				break
			}
		}
		file, err := url.PathUnescape(rest)
		if !isFile || err != nil || !path.IsAbs(file) || strings.HasPrefix(rest, "//") || strings.ContainsRune(file, 0) {
			return nil, fmt.Errorf("only files on this machine can be dropped, and %.80q is not one", line)
		}
		files = append(files, file)
	}
	if files == nil {
		return nil, errors.New("the drop named no file")
	}
	return files, nil
}
