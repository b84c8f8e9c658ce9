package pty

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"quay/term"
)

// The test program is its own child: Windows has no small tools to run.
func TestMain(m *testing.M) {
	if role := os.Getenv("PTY_ROLE"); role != "" {
		roles[role]()
		os.Exit(0)
	}
	os.Exit(m.Run())
}

const patience = time.Minute

type launch struct {
	Args, Env []string
	Dir       string
}

var roles = map[string]func(){
	"record": func() {
		dir, _ := os.Getwd()
		data, _ := json.Marshal(launch{os.Args, os.Environ(), dir})
		os.WriteFile("launch.json", data, 0o600)
	},
	"echo": func() {
		for lines := bufio.NewScanner(os.Stdin); ; {
			var info windows.ConsoleScreenBufferInfo
			windows.GetConsoleScreenBufferInfo(windows.Stdout, &info)
			fmt.Printf("size %dx%d\n", info.Window.Right-info.Window.Left+1, info.Window.Bottom-info.Window.Top+1)
			if lines.Scan(); lines.Text() == "exit" {
				os.Exit(3)
			}
			fmt.Printf("got <%s>\n", lines.Text())
		}
	},
	"count": func() {
		for n := range 300 {
			fmt.Println("line", n)
		}
		fmt.Print("end")
	},
	"interruptible": func() {
		interrupted := make(chan os.Signal, 1)
		signal.Notify(interrupted, os.Interrupt)
		fmt.Println("ready")
		<-interrupted
		fmt.Println("INT")
		os.Exit(7)
	},
	"sleep":  func() { time.Sleep(time.Hour) },
	"parent": func() { startDaemon(); time.Sleep(time.Hour) },
	"leaver": startDaemon,
}

// startDaemon starts a child with no console, which closing the terminal's does not reach.
func startDaemon() {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), "PTY_ROLE=sleep")
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
	cmd.Start()
	fmt.Printf("daemon %d.\n", cmd.Process.Pid)
}

// A session is a child in a real terminal: a console may say the same thing in many ways.
type session struct {
	*Process
	t        *testing.T
	terminal *term.Terminal
	ended    sync.WaitGroup
}

func play(t *testing.T, role, dir string, args ...string) *session {
	t.Helper()
	self, _ := os.Executable()
	p, err := Start(Command{Path: self, Args: args, Env: []string{"PTY_ROLE=" + role, "GREETING=héllo 世界=\n🙂"}, Dir: dir}, 100, 30)
	if err != nil {
		t.Fatal(err)
	}
	s := &session{Process: p, t: t, terminal: term.New(term.Options{Cols: 100, Rows: 30})}
	s.ended.Go(func() { s.terminal.Run(p) })
	t.Cleanup(func() { p.Close() })
	return s
}

func (s *session) text() string { return strings.Join(s.terminal.Screen(), "\n") }

func (s *session) await(pattern string) []string {
	s.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		text := s.text()
		if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
			return match
		} else if time.Now().After(deadline) {
			s.t.Fatalf("the screen never matched %q:\n%s", pattern, text)
		}
	}
}

// awaitDaemon returns a function that reports whether the daemon ends within a time.
func (s *session) awaitDaemon() func(time.Duration) bool {
	s.t.Helper()
	pid, _ := strconv.Atoi(s.await(`daemon (\d+)\.`)[1])
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { windows.CloseHandle(process) })
	return func(limit time.Duration) bool {
		event, _ := windows.WaitForSingleObject(process, uint32(limit.Milliseconds()))
		return event == windows.WAIT_OBJECT_0
	}
}

func TestTheProgramGetsItsCommand(t *testing.T) {
	t.Setenv("LEAKED", "yes")
	dir := filepath.Join(t.TempDir(), "a földer")
	os.Mkdir(dir, 0o700)
	args := []string{"the name", "", "two words", `say "hi"`, `C:\ends in\`, `\\"`, "one\r\ntwo\n", "%PATH% ^ & | < > !", "日本語 🙂"}
	if code := play(t, "record", dir, args...).Wait(); code != 0 {
		t.Fatalf("the exit code is %d", code)
	}
	var got launch
	data, _ := os.ReadFile(filepath.Join(dir, "launch.json"))
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Args, args) || got.Dir != dir {
		t.Errorf("it was started with %q in %s", got.Args, got.Dir)
	}
	if !slices.Contains(got.Env, "GREETING=héllo 世界=\n🙂") || slices.Contains(got.Env, "LEAKED=yes") {
		t.Errorf("its environment is %q", got.Env)
	}
}

func TestInputOutputAndExitCode(t *testing.T) {
	s := play(t, "echo", "")
	s.await("size 100x30")
	io.WriteString(s, "héllo Мир\r")
	s.await("got <héllo Мир>")
	if s.Busy() {
		t.Error("a program with no child is busy")
	}
	io.WriteString(s, "exit\r")
	if code := s.Wait(); code != 3 {
		t.Errorf("the exit code is %d, after:\n%s", code, s.text())
	}
	s.ended.Wait()
}

func TestResize(t *testing.T) {
	s := play(t, "echo", "")
	s.await("size 100x30")
	if err := s.Resize(50, 10); err != nil {
		t.Fatal(err)
	}
	// The size and the input reach the console by different pipes.
	for deadline := time.Now().Add(patience); !strings.Contains(s.text(), "size 50x10"); time.Sleep(50 * time.Millisecond) {
		if io.WriteString(s, "\r"); time.Now().After(deadline) {
			t.Fatalf("the program never saw the new size:\n%s", s.text())
		}
	}
}

func TestCtrlCInterruptsThoughQuayIgnoredIt(t *testing.T) {
	setCtrlHandler.Call(0, 1)
	s := play(t, "interruptible", "")
	s.await("ready")
	io.WriteString(s, "\x03")
	select {
	case <-s.Done():
	case <-time.After(patience):
		t.Fatal("the program goes on")
	}
	if code := s.Wait(); code != 7 {
		t.Errorf("the exit code is %d, after:\n%s", code, s.text())
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	_, err := Start(Command{Path: `C:\no\such.exe`}, 80, 24)
	if err == nil || !strings.Contains(err.Error(), `C:\no\such.exe could not be started`) {
		t.Errorf("the error is %v", err)
	}
}

func TestTheLastOutputIsNotLost(t *testing.T) {
	for range 5 {
		s := play(t, "count", "")
		s.ended.Wait()
		if text := strings.TrimSpace(s.text()); !strings.HasSuffix(text, "line 299\nend") {
			t.Fatalf("the output ends in %q", text[max(len(text)-30, 0):])
		}
	}
}

func TestCloseEndsTheWholeTree(t *testing.T) {
	s := play(t, "parent", "")
	endsWithin := s.awaitDaemon()
	if !s.Busy() {
		t.Error("a program with a child is not busy")
	}
	if s.Close(); !endsWithin(patience) {
		t.Error("the daemon outlived Close")
	}
	s.Wait()
	s.ended.Wait()
}

func TestOutputEndsThoughADaemonStays(t *testing.T) {
	s := play(t, "leaver", "")
	s.ended.Wait()
	endsWithin := s.awaitDaemon()
	if endsWithin(0) {
		t.Fatal("the daemon ended with its parent")
	}
	if s.End(0); !endsWithin(patience) {
		t.Error("the daemon outlived End")
	}
}

// Windows reuses the values of closed handles at once.
func TestEndAfterCloseTouchesNoOtherProgram(t *testing.T) {
	var closed []*session
	for range 3 {
		closed = append(closed, play(t, "count", ""))
		closed[len(closed)-1].ended.Wait()
		closed[len(closed)-1].Close()
	}
	s := play(t, "parent", "")
	endsWithin := s.awaitDaemon()
	for _, old := range closed {
		if old.Busy() {
			t.Error("a closed program is busy")
		}
		old.End(0)
	}
	if endsWithin(0) || s.exited() {
		t.Error("ending a closed program ended another")
	}
}
