package control

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// On Windows the socket is a named pipe: it has an access list of its own, says who is
// calling, and does not limit the length of QUAY_HOME. Pipes share one namespace with
// other users, so the name is random, and the socket's file holds it.
//
// go-winio would do, but it keeps an instance that never accepts, and Wine hands that to a caller.
const pipePrefix = `\\.\pipe\quay-`

// pipeBuffer takes a whole refusal, which is written before the request is read.
const pipeBuffer = 64 << 10

type listener struct {
	name     *uint16
	security *windows.SECURITY_DESCRIPTOR
	// connected and closing are events.
	connected, closing windows.Handle

	mu sync.Mutex
	// next is the instance that the next caller gets, or zero once closed. While one
	// exists, nobody else can take the name.
	next    windows.Handle
	request windows.Overlapped
}

func currentUser() (*windows.SID, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return user.User.Sid, nil
}

func listen(dir string) (*listener, error) {
	user, err := currentUser()
	if err != nil {
		return nil, err
	}
	l, id := new(listener), rand.Text()
	l.name = windows.StringToUTF16Ptr(pipePrefix + id)
	if l.security, err = windows.SecurityDescriptorFromString(fmt.Sprintf("O:%[1]sD:P(A;;GA;;;%[1]s)", user)); err != nil {
		return nil, err
	}
	for _, event := range []*windows.Handle{&l.connected, &l.closing} {
		if *event, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
			return nil, err
		}
	}
	if l.next, err = l.newInstance(windows.FILE_FLAG_FIRST_PIPE_INSTANCE); err != nil {
		return nil, err
	}
	// A caller that reads half of the name finds no such pipe, as it would have a moment before.
	if err := os.WriteFile(filepath.Join(dir, socketName), []byte(id), 0o600); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *listener) newInstance(flags uint32) (windows.Handle, error) {
	attributes := windows.SecurityAttributes{SecurityDescriptor: l.security}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	return windows.CreateNamedPipe(l.name, flags|windows.PIPE_ACCESS_DUPLEX|windows.FILE_FLAG_OVERLAPPED,
		windows.PIPE_REJECT_REMOTE_CLIENTS, windows.PIPE_UNLIMITED_INSTANCES, pipeBuffer, pipeBuffer, 0, &attributes)
}

func (l *listener) accept() (connection, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next == 0 {
		return nil, net.ErrClosed
	}
	if err := l.awaitCaller(); err != nil {
		return nil, err
	}
	next, err := l.newInstance(0)
	if err != nil {
		return nil, err
	}
	pipe := os.NewFile(uintptr(l.next), "control pipe")
	l.next = next
	return pipe, nil
}

func (l *listener) awaitCaller() error {
	// In the listener, which is on the heap: Windows writes to it after the call, and a stack can move.
	l.request = windows.Overlapped{HEvent: l.connected}
	switch err := windows.ConnectNamedPipe(l.next, &l.request); {
	case errors.Is(err, windows.ERROR_PIPE_CONNECTED), errors.Is(err, windows.ERROR_NO_DATA): // The caller came first, and may have gone.
		return nil
	case !errors.Is(err, windows.ERROR_IO_PENDING):
		return err
	}
	if event, _ := windows.WaitForMultipleObjects([]windows.Handle{l.connected, l.closing}, false, windows.INFINITE); event != windows.WAIT_OBJECT_0 {
		_ = windows.CancelIoEx(l.next, &l.request) // It fails if a caller has just come, who is then served.
	}
	err := windows.GetOverlappedResult(l.next, &l.request, new(uint32), true)
	if errors.Is(err, windows.ERROR_OPERATION_ABORTED) {
		return net.ErrClosed
	}
	return err
}

// Close is called once.
func (l *listener) Close() error {
	err := windows.SetEvent(l.closing)
	l.mu.Lock()
	defer l.mu.Unlock()
	err = errors.Join(err, windows.CloseHandle(l.next), windows.CloseHandle(l.connected), windows.CloseHandle(l.closing))
	l.next = 0
	return err
}

func dial(dir string) (*os.File, error) {
	for ; ; time.Sleep(time.Millisecond) {
		id, err := os.ReadFile(filepath.Join(dir, socketName))
		var pipe *os.File
		if err == nil {
			pipe, err = openPipe(pipePrefix + string(id))
		}
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, windows.ERROR_SHARING_VIOLATION): // The file is gone, or going.
			return nil, ErrNotRunning
		case !errors.Is(err, windows.ERROR_PIPE_BUSY): // Another caller has the one instance until it is accepted.
			return pipe, err
		}
	}
}

// openPipe talks only to the user's own Quay: after a crash, anyone could take the name.
func openPipe(name string) (*os.File, error) {
	user, err := currentUser()
	if err != nil {
		return nil, err
	}
	path, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, ErrNotRunning // A power cut can leave the file full of zeros.
	}
	pipe, err := windows.CreateFile(path, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING,
		windows.SECURITY_SQOS_PRESENT|windows.SECURITY_ANONYMOUS, 0)
	if err != nil {
		return nil, err
	}
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err == nil {
		var owner *windows.SID
		if owner, _, err = security.Owner(); err == nil && (owner == nil || !owner.Equals(user)) {
			err = ErrNotRunning
		}
	}
	if err != nil {
		return nil, errors.Join(err, windows.CloseHandle(pipe))
	}
	return os.NewFile(uintptr(pipe), name), nil
}
