//go:build unix

package keeper

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"quay/term/exactjson"
	"quay/term/pty"
)

// protocol is spoken between a keeper and every later Quay, until the user
// quits. Fields and kinds may be added; any other change needs a new number.
const protocol = 1

const socketName = "keeper.sock"

type kind string

const (
	// From Quay.
	kindStart   kind = "start"   // with the ring
	kindNote    kind = "note"    // replaces a program's note, or with no Name Quay's own
	kindRelease kind = "release" // the program is gone
	kindRevival kind = "revival" // with no Revival, the keeper is to end with this Quay
	kindRestart kind = "restart" // this Quay is about to become the next
	kindEnd     kind = "end"     // Quay has no use for a program that it asked for
	kindTags    kind = "tags"    // has the TagPrefixes, which each hello gives back
	// From the keeper.
	kindHello  kind = "hello"
	kindReady  kind = "ready"  // all that it holds has been sent; has Quay's own note
	kindFailed kind = "failed" // answers a start
	kindExited kind = "exited"
	// From either.
	kindPing     kind = "ping"     // the keeper sends it back
	kindProgram  kind = "program"  // with the master and the ring; also answers a start
	kindListener kind = "listener" // with the bridge's socket
)

// message is a frame's JSON. A frame is its length in four bytes, which carry
// any descriptors, and then the JSON.
type message struct {
	Kind     kind         `json:"kind"`
	Protocol int          `json:"protocol,omitempty"`
	Name     string       `json:"name,omitempty"`
	Command  *pty.Command `json:"command,omitempty"`
	Columns  int          `json:"columns,omitempty"`
	Rows     int          `json:"rows,omitempty"`
	Handle   pty.Handle   `json:"handle,omitzero"`
	Note     []byte       `json:"note,omitempty"`
	ExitCode int          `json:"exit_code,omitempty"`
	Error    string       `json:"error,omitempty"`
	Revival  *Revival     `json:"revival,omitempty"`
	// Pid is the keeper's own.
	Pid         int      `json:"pid,omitempty"`
	TagPrefixes []string `json:"tag_prefixes,omitempty"`
	// Expires is when Quay stops waiting for a start.
	Expires time.Time `json:"expires,omitzero"`

	files []*os.File
}

const (
	maxFrame = 64 << 20
	maxFiles = 2
)

// fileCount is how many descriptors a kind of message comes with.
var fileCount = map[kind]int{kindStart: 1, kindProgram: 2, kindListener: 1}

type wire struct {
	*net.UnixConn
	sending sync.Mutex
	outbox  outbox
}

func (w *wire) send(m message, files ...*os.File) error {
	body, err := exactjson.Marshal(m)
	if err != nil {
		return err
	}
	w.sending.Lock()
	defer w.sending.Unlock()
	err = withDescriptors(files, nil, func(descriptors []int) error {
		var rights []byte
		if len(descriptors) > 0 {
			rights = unix.UnixRights(descriptors...)
		}
		return whenThereIsRoom(func() error {
			_, _, err := w.WriteMsgUnix(binary.BigEndian.AppendUint32(nil, uint32(len(body))), rights, nil)
			return err
		})
	})
	if err == nil {
		_, err = w.Write(body)
	}
	return err
}

// whenThereIsRoom repeats a send that macOS refuses, where Linux would wait, because the socket's
// buffer is too full for the descriptors. Nothing has been sent then.
func whenThereIsRoom(send func() error) error {
	for limit := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		if err := send(); !errors.Is(err, unix.EMSGSIZE) || time.Now().After(limit) {
			return err
		}
	}
}

// withDescriptors is pty.WithDescriptor for several files, whose descriptors it adds to those given.
func withDescriptors(files []*os.File, descriptors []int, use func([]int) error) error {
	if len(files) == 0 {
		return use(descriptors)
	}
	return pty.WithDescriptor(files[0], func(fd int) error { return withDescriptors(files[1:], append(descriptors, fd), use) })
}

// receive fails with errDescriptors if there was no room for a message's files. It then gives
// the rest of that message, and the wire is still good.
func (w *wire) receive() (m message, err error) {
	defer func() {
		if err != nil {
			m.closeFiles()
		}
	}()
	header, control := make([]byte, 4), make([]byte, unix.CmsgSpace(4*maxFiles))
	n, controlSize, _, _, err := w.ReadMsgUnix(header, control)
	if err != nil {
		return m, err
	}
	controls, _ := unix.ParseSocketControlMessage(control[:controlSize]) // Missing files are noticed below.
	for i := range controls {
		descriptors, _ := unix.ParseUnixRights(&controls[i])
		for _, fd := range descriptors {
			m.files = append(m.files, os.NewFile(uintptr(fd), "kept"))
		}
	}
	if _, err := io.ReadFull(w, header[n:]); err != nil {
		return m, err
	}
	size := binary.BigEndian.Uint32(header)
	if size > maxFrame {
		return m, fmt.Errorf("a frame of %d bytes is over the limit", size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(w, body); err != nil {
		return m, err
	}
	if err := exactjson.Unmarshal(body, &m); err != nil {
		return m, err
	}
	if m.Kind == kindStart && m.Command == nil {
		return m, fmt.Errorf("a %s message is incomplete", m.Kind)
	}
	if len(m.files) < fileCount[m.Kind] {
		return m, errDescriptors
	}
	return m, nil
}

func (m message) closeFiles() {
	for _, file := range m.files {
		file.Close()
	}
}
