package chrome

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// stopGrace is how long Chrome gets to write its cookies before it is killed.
const stopGrace = 10 * time.Second

// profileInUseCodes are how Chrome exits on finding another on its profile:
// having passed its command line on, or having failed to. It exits so too if it cannot make its lock.
var profileInUseCodes = []int{0, 21, 24}

var errProfileInUse = errors.New("Another browser has this identity open. Close it, then try again.")

// Options say which browser runs on which profile.
type Options struct {
	Program string   // as for Find
	Profile string   // folder of the cookie jar
	Flags   []string // added last
}

// Process is a running headless Chrome.
type Process struct {
	Root      *Session
	UserAgent string
	// Profile is the folder that it uses, and can write in.
	Profile string

	cmd    *exec.Cmd
	exited chan struct{}
}

var headlessFlags = []string{
	"--headless",
	"--remote-debugging-pipe",
	"--no-startup-window",
	// A person is using these pages, so they are not told that a robot is.
	"--disable-blink-features=AutomationControlled",
	// Headless Chrome would otherwise tell pages that there is no mouse.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	// The omnibox popups cost two hidden pages a window. The rest is browser
	// interface that nobody could see or answer.
	"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,Translate,MediaRouter",
	"--enable-features=CDPScreenshotNewSurface",
	"--deny-permission-prompts",
	// An error page retries by itself, for a dev server that is still starting.
	"--enable-auto-reload",
}

// Start runs Chrome without a window and waits for its first answer. Chrome
// ends by itself, saving its cookies, when Quay's end of the pipe closes.
func Start(ctx context.Context, options Options) (*Process, error) {
	// After Quay has crashed, its Chrome holds the profile a little longer.
	deadline := time.Now().Add(stopGrace)
	for {
		p, err := start(ctx, options)
		if !errors.Is(err, errProfileInUse) || time.Now().After(deadline) {
			return p, err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func start(ctx context.Context, options Options) (*Process, error) {
	cmd, profile, err := command(options, headlessFlags)
	if err != nil {
		return nil, err
	}
	if err := setPreferences(profile); err != nil {
		return nil, fmt.Errorf("Quay could not write the browser's preferences: %w.", err)
	}
	logPath, wasLocked := filepath.Join(profile, "output.log"), isLocked(profile)
	pipe, err := startPiped(cmd, logPath)
	if err != nil {
		return nil, fmt.Errorf("Quay could not start %s: %w.", cmd.Path, err)
	}
	p := &Process{Root: connect(pipe), Profile: profile, cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		_ = pipe.Close()
		close(p.exited)
	}()
	version, err := cdp.Call(ctx, p.Root, browser.GetVersion, cdp.Empty{})
	if err != nil {
		select {
		case <-p.exited:
		case <-ctx.Done():
			_ = cmd.Process.Kill()
			<-p.exited
		}
		if slices.Contains(profileInUseCodes, cmd.ProcessState.ExitCode()) && (wasLocked || isLocked(profile)) {
			return nil, fmt.Errorf("%w %s", errProfileInUse, lastLines(logPath))
		}
		return nil, fmt.Errorf("%s did not start. %s", cmd.Path, lastLines(logPath))
	}
	p.UserAgent = strings.Replace(version.UserAgent, "HeadlessChrome", "Chrome", 1)
	return p, nil
}

// isLocked reports whether a browser on this computer has left its lock in a profile. Windows keeps that in memory.
func isLocked(profile string) bool {
	holder, _ := os.Readlink(filepath.Join(profile, "SingletonLock"))
	host, _ := os.Hostname()
	return runtime.GOOS == "windows" || strings.HasPrefix(holder, host+"-")
}

// Window returns the command that opens the profile as an ordinary browser
// window, with nothing attached to it. No other Chrome may be using the profile.
func Window(options Options, url string) (*exec.Cmd, error) {
	cmd, _, err := command(options, []string{"--disable-background-mode"})
	if err == nil {
		cmd.Args = append(cmd.Args, "--", url)
	}
	return cmd, err
}

func command(options Options, flags []string) (cmd *exec.Cmd, profile string, err error) {
	path, err := Find(options.Program)
	if err != nil {
		return nil, "", err
	}
	// The folder that was asked for is made in any case, as it is what lists the identity.
	profile = usableProfile(path, options.Profile)
	if err := errors.Join(os.MkdirAll(options.Profile, 0o700), os.MkdirAll(profile, 0o700)); err != nil {
		return nil, "", fmt.Errorf("Quay could not make the browser's profile folder: %w.", err)
	}
	// Restoring the session is what keeps session cookies. Without the list of
	// tabs it brings back nothing else.
	if err := os.RemoveAll(filepath.Join(profile, "Default", "Sessions")); err != nil {
		return nil, "", fmt.Errorf("Quay could not clear the browser's old tabs: %w.", err)
	}
	common := []string{"--user-data-dir=" + profile, "--restore-last-session", "--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble"}
	if os.Geteuid() == 0 {
		common = append(common, "--no-sandbox") // Chrome refuses to run as root with it
	}
	return exec.Command(path, slices.Concat(common, flags, options.Flags)...), profile, nil
}

func startPiped(cmd *exec.Cmd, logPath string) (*chromedp.PipeConn, error) {
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stderr = log
	childReads, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childReads.Close()
	replies, childWrites, err := os.Pipe()
	if err != nil {
		commands.Close()
		return nil, err
	}
	defer childWrites.Close()
	pipe := chromedp.NewPipeConn(replies, commands)
	passPipes(cmd, childReads, childWrites)
	if err := cmd.Start(); err != nil {
		pipe.Close()
		return nil, err
	}
	return pipe, nil
}

func lastLines(path string) string {
	output, _ := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if lines[0] == "" {
		return "It gave no reason."
	}
	return "It said: " + strings.Join(lines[max(0, len(lines)-3):], " ")
}

// PID is the id of the browser process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop asks Chrome to close and waits for it. A signal would lose the cookies
// of the last half minute.
func (p *Process) Stop() {
	Post(p.Root, browser.Close, cdp.Empty{})
	select {
	case <-p.exited:
	case <-time.After(stopGrace):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}
