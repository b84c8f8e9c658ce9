package instance

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"github.com/adrg/xdg"
	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
	"golang.org/x/sys/windows"

	"quay/bridge/control"
	"quay/panels/settings"
)

var (
	allocConsole    = windows.NewLazySystemDLL("kernel32.dll").NewProc("AllocConsoleWithOptions")
	freeConsole     = windows.NewLazySystemDLL("kernel32.dll").NewProc("FreeConsole")
	allowForeground = windows.NewLazySystemDLL("user32.dll").NewProc("AllowSetForegroundWindow")
)

func init() {
	// Cobra would answer a double click with "This is a command line tool", and exit.
	cobra.MousetrapHelpText = ""
	// Windows 11 24H2 has this call, and obeys the manifest, which declines a console. See inBackground.
	if slices.Contains(os.Args, ReviveVerb) && allocConsole.Find() == nil {
		const noWindow = 2
		options := [3]uint32{noWindow} // ALLOC_CONSOLE_OPTIONS
		// It does nothing if there is a console.
		_, _, _ = allocConsole.Call(uintptr(unsafe.Pointer(&options)), 0)
	}
}

// openWindow leaves the window to a Quay in the background. quay.exe is a console program, so
// that verbs can print, and Windows ends such a program when its console is closed.
func openWindow(_ string, asked opening) error {
	if !mousetrap.StartedByExplorer() {
		return showInBackground(asked)
	}
	_, _, _ = freeConsole.Call() // Explorer gave it one of its own, unless Windows knows the manifest's setting.
	if len(os.Args) == 1 {
		asked.Dir, asked.Anywhere = xdg.Home, true // and not the folder that holds quay.exe
	}
	err := showInBackground(asked)
	if err != nil {
		text := windows.StringToUTF16Ptr(strings.ReplaceAll(err.Error(), "\x00", ""))
		_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("Quay"), windows.MB_ICONERROR) // There is nowhere else to say it.
	}
	return err
}

func showInBackground(asked opening) error {
	// Only the program that the user started may bring a window to the front, or pass that on.
	const anyProcess = ^uint32(0)
	_, _, _ = allowForeground.Call(uintptr(anyProcess))

	var exited chan error // of the Quay that was started here, until it exits
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		_, err := showVerb.Call(settings.Folders(), asked)
		select {
		case failure := <-exited: // With no error, another Quay had the lock: it may be starting or stopping.
			if exited = nil; failure != nil {
				return failure
			}
		default:
		}
		if !errors.Is(err, control.ErrNotRunning) || time.Now().After(deadline) {
			if err != nil && exited != nil {
				return cmp.Or(abandon(exited), err)
			}
			return err
		}
		if exited == nil {
			if exited, err = startAndWatch(); err != nil {
				return err
			}
		}
	}
}

// abandon stops a Quay that could not do what it was started for. It returns an error if that had crashed.
func abandon(exited <-chan error) error {
	_, _ = control.Quit.Call(settings.Folders(), control.None{}) // It fails after a crash.
	select {
	case err := <-exited:
		return err
	case <-time.After(5 * time.Second):
		return nil
	}
}

// startAndWatch starts a Quay, and gives what it said if it fails.
func startAndWatch() (chan error, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("Quay cannot find its own program: %w", err)
	}
	var said bytes.Buffer
	quay := inBackground(executable, ReviveVerb)
	quay.Stderr = &said
	if err := quay.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() {
		err := quay.Wait()
		if _, complaint, found := strings.Cut(said.String(), "quay: "); err != nil && found {
			err = errors.New(strings.TrimSpace(complaint))
		} else if err != nil {
			err = fmt.Errorf("Quay stopped as it started (%w). There may be more in crash.log, in %s.", err, settings.Folders().Data)
		}
		exited <- err
	}()
	return exited, nil
}

// inBackground prepares a Quay with a console that has no window. Node, npm and git share that,
// where each would open a window of its own if Quay had no console.
func inBackground(executable string, args ...string) *exec.Cmd {
	quay := exec.Command(executable, args...)
	quay.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	// Nobody can rename or delete the folder that a process is in.
	quay.Dir = filepath.Dir(executable)
	if home := os.Getenv("QUAY_HOME"); home != "" {
		if absolute, err := filepath.Abs(home); err == nil {
			quay.Env = append(os.Environ(), "QUAY_HOME="+absolute)
		}
	}
	return quay
}
