package instance

import (
	"log/slog"
	"sync"
	"time"

	"quay/panels/api"
)

// showPatience is how long show waits for a window that neither draws nor fails, as one that opens on
// another desktop may not.
const showPatience = 3 * time.Second

// window is the workspace's view on a display. It can close, and open again, while the workspace goes on.
type window struct {
	user    *api.User
	restart func() error
	raise   chan struct{}

	mu     sync.Mutex
	isOpen bool
	err    error
}

func newWindow(user *api.User, restart func() error) *window {
	return &window{user: user, restart: restart, raise: make(chan struct{}, 1)}
}

// show opens the window, or raises it, and returns once it is on screen or has failed to get there.
// A new window stays blank until ready, if there is one, is closed.
func (w *window) show(ready <-chan struct{}) error {
	w.mu.Lock()
	wasOpen := w.isOpen
	w.isOpen = true
	w.mu.Unlock()
	if wasOpen {
		select {
		case w.raise <- struct{}{}:
		default:
		}
		return nil
	}
	opened := make(chan error)
	abandoned := make(chan struct{})
	defer close(abandoned)
	go w.run(ready, func(err error) (told bool) {
		select {
		case opened <- err:
			return true
		case <-abandoned:
			return false
		}
	})
	select {
	case err := <-opened:
		return err
	case <-time.After(showPatience):
		return nil
	}
}

func (w *window) opened() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.isOpen
}

// run has the window until it closes. tell passes the outcome of opening it to show, if that still waits.
func (w *window) run(ready <-chan struct{}, tell func(error) bool) {
	keepRunning, err := w.draw(ready, func() { tell(nil) })
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isOpen = false
	switch {
	case tell(err) && err != nil: // Whoever asked for the window has the error.
	case !keepRunning:
		w.err = err
		go w.user.Process.Quit()
	case err != nil:
		slog.Error("the window was lost; the agents go on", "error", err)
	}
}

// failure is why the window made the workspace quit, or nil.
func (w *window) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}
