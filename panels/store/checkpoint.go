package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"quay/panels/folder"
	"quay/panels/settings"
	"quay/term"
	"quay/term/keeper"
)

// A checkpoint is a terminal's text and modes on disk. Output since then is in
// the keeper's ring, so a crash of Quay loses none, and a checkpoint is due only
// to free the ring and to bound what a power cut loses. A silent terminal writes nothing.
const (
	checkpointVersion = 1
	checkpointLook    = time.Second
	checkpointBytes   = 256 << 10
	// Output waits no longer than checkpointAge. Once it stops, it waits only as long as the last
	// checkpoint would take at checkpointRate, in bytes a second, which spares the disk.
	checkpointAge  = 30 * time.Second
	checkpointRate = 64 << 10
)

// checkpointHeader is a checkpoint's first line. Escape sequences follow it.
type checkpointHeader struct {
	Version int `json:"version"`
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
	// Program had written Position bytes.
	Program  string `json:"program"`
	Position uint64 `json:"position"`
	// Length is that of the escape sequences, by which a file is known to be whole.
	Length int `json:"length"`
}

// Checkpoint is one panel's. Its lock orders the writes of successive runs.
type Checkpoint struct {
	path string

	mu sync.Mutex
	// unreadable is set while the file must be left as it is.
	removed, unreadable bool
}

// CheckpointOf is that of the panel with that id, in a data folder.
func CheckpointOf(data, id string) *Checkpoint {
	return &Checkpoint{path: filepath.Join(data, "terminals", id)}
}

// Remove is for a panel that has closed. Nothing is written afterwards.
func (f *Checkpoint) Remove() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.removed = true; !f.unreadable {
		os.Remove(f.path)
	}
}

// CopyTo gives a panel that has yet to be restored this text to Load, if there is one.
func (f *Checkpoint) CopyTo(other *Checkpoint) error {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return settings.WritePrivate(other.path, data)
}

// Load puts the checkpoint into a new terminal, followed by what program, if it
// is still running, has written since.
func (f *Checkpoint) Load(terminal *term.Terminal, program *keeper.Program) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	var header checkpointHeader
	data, err := os.ReadFile(f.path)
	if first, rest, _ := bytes.Cut(data, []byte("\n")); err == nil {
		if err = json.Unmarshal(first, &header); err == nil && header.Version != checkpointVersion {
			err = fmt.Errorf("it has format version %d, and this Quay reads %d", header.Version, checkpointVersion)
		}
		if err == nil {
			terminal.Resize(header.Columns, header.Rows)
			terminal.Restore(rest)
			if len(rest) < header.Length {
				err = errors.New("it is cut short")
			}
		}
	}
	if program != nil {
		if header.Program != program.Name || err != nil {
			terminal.Retire()
			header.Position = 0
			terminal.Resize(program.Size())
		}
		terminal.Restore(program.Replay(header.Position))
		terminal.Resize(program.Size())
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	f.unreadable = true
	return fmt.Errorf("cannot read %s, so a terminal lacks history and saves none; move it away: %w", f.path, err)
}

// Checkpointer decides when one run's terminal is written out.
type Checkpointer struct {
	file     *Checkpoint
	terminal *term.Terminal
	program  *keeper.Program
	// base is what the program had written before this terminal was given any.
	base   uint64
	failed func(error)
	wrote  func()
	armed  atomic.Bool

	// The rest is guarded by the file's lock.
	saved   checkpointHeader
	savedAt time.Time
	looked  uint64
	over    bool
}

// Follow keeps the checkpoint current with a program that is about to feed its terminal. wrote is called after each write.
func (f *Checkpoint) Follow(terminal *term.Terminal, program *keeper.Program, wrote func(), failed func(error)) *Checkpointer {
	return &Checkpointer{file: f, terminal: terminal, program: program, base: program.Seen(), wrote: wrote, failed: failed}
}

// Changed is called for every write, so it takes no lock.
func (c *Checkpointer) Changed() {
	if !c.armed.Swap(true) {
		time.AfterFunc(checkpointLook, c.look)
	}
}

func (c *Checkpointer) look() {
	c.file.mu.Lock()
	defer c.file.mu.Unlock()
	c.armed.Store(false)
	if c.over {
		return
	}
	seen := c.program.Seen()
	columns, rows := c.terminal.Size()
	resized := columns != c.saved.Columns || rows != c.saved.Rows
	patience := checkpointAge
	if seen == c.looked {
		patience = min(patience, time.Duration(c.saved.Length)*time.Second/checkpointRate)
	}
	if behind := seen - c.saved.Position; resized || behind >= checkpointBytes || behind > 0 && time.Since(c.savedAt) > patience {
		c.write()
	} else if behind > 0 {
		c.Changed() // No more output may come to ask for it.
	}
	// During a flood the ring's pages are about to be used again.
	if flooding := seen-c.looked > keeper.RingSize; flooding {
		c.Changed()
	} else {
		c.program.Forget(c.saved.Position)
	}
	c.looked = seen
}

// Finish writes the last checkpoint.
func (c *Checkpointer) Finish() {
	c.file.mu.Lock()
	defer c.file.mu.Unlock()
	c.write()
	c.over = true
}

func (c *Checkpointer) write() {
	if c.file.unreadable = c.file.unreadable && !folder.IsGone(c.file.path); c.file.unreadable || c.file.removed {
		return
	}
	data, columns, rows, written := c.terminal.Checkpoint()
	header := checkpointHeader{checkpointVersion, columns, rows, c.program.Name, c.base + written, len(data)}
	first, err := json.Marshal(header)
	if err == nil {
		err = settings.WritePrivate(c.file.path, bytes.Join([][]byte{first, data}, []byte("\n")))
	}
	if err != nil {
		c.failed(err)
		return
	}
	c.saved, c.savedAt = header, time.Now()
	c.wrote()
}
