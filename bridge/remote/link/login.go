package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// loginPatience is how long a host may keep a login waiting. A ProxyCommand may have the user sign in meanwhile.
const loginPatience = time.Minute

// Login is a single run of ssh. Host, Ask and Consent are as in Config.
type Login struct {
	Host    string
	Ask     func(context.Context, Prompt) (string, error)
	Consent func(context.Context, Install) bool
	// Report, if set, is told of progress.
	Report func(State)
	// Folder, if set, is where the host keeps Quay's programs from now on.
	Folder string
	// Unattended makes ssh fail where it would ask.
	Unattended bool

	// lasting is for a Link's ssh. ownConnection keeps it from a master that has probably died with the last one.
	lasting, ownConnection bool
	// said, if set, gets what ssh prints.
	said *tail
	// folders replaces the installed builds.
	folders builds
}

func (l Login) report(state State) {
	if l.Report != nil {
		l.Report(state)
	}
}

func (l Login) builds() builds {
	if l.folders != nil {
		return l.folders
	}
	return installedBuilds()
}

// Remove deletes Quay's programs from the host, and returns the folder of its data there, which stays.
// It refuses while they are running.
func (l Login) Remove(ctx context.Context) (data string, err error) {
	transport, data, err := l.start(ctx, removeMode, "removed")
	if err != nil {
		return "", err
	}
	return plainText(data), transport.Close()
}

// connect gives a connection that outlives ctx.
func (l Login) connect(ctx context.Context, mode string) (*Conn, error) {
	transport, line, err := l.start(ctx, mode, "greeting")
	if err != nil {
		return nil, err
	}
	greeting, err := parseGreeting(line)
	if err != nil {
		transport.Close()
		return nil, err
	}
	conn := Client(transport)
	conn.greeting = greeting
	return conn, nil
}

// start runs ssh and the handshake.
func (l Login) start(ctx context.Context, mode, last string) (io.ReadWriteCloser, string, error) {
	if err := CheckName(l.Host); err != nil {
		return nil, "", needsUser{err}
	}
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	idle := newIdleTimer(func() { abandon(errSilent) })
	defer idle.stop()

	var variables []string
	var asked atomic.Bool
	said := cmp.Or(l.said, &tail{})
	if l.Ask != nil {
		prompts, err := listenForPrompts(ctx, l.Host, func(ctx context.Context, prompt Prompt) (string, error) {
			asked.Store(true)
			defer idle.pause()()
			l.report(State{Phase: Asking})
			defer l.report(State{Phase: Connecting})
			// ssh prints a second factor's instructions, and that a password was wrong, and does not pass them on.
			if before := said.take(); prompt.Kind == Secret {
				prompt.Text = strings.TrimSpace(before + "\n" + prompt.Text)
			}
			answer, err := l.Ask(ctx, prompt)
			if err != nil && ctx.Err() == nil {
				// ssh would take a failure for an empty password, and ask again.
				abandon(needsUser{errors.New("The login was cancelled.")})
			}
			return answer, err
		})
		if err != nil {
			return nil, "", err
		}
		defer prompts.close()
		variables = prompts.variables
	} else if !l.Unattended {
		idle.stop() // There is no telling when ssh is waiting for the user.
	}

	ssh, err := startSSH(l, variables, said)
	if err != nil {
		return nil, "", err
	}
	keep := context.AfterFunc(ctx, ssh.kill)
	talk := newHandshake(l, ssh, idle)
	line, err := talk.run(ctx, mode, last)
	if keep() && err == nil {
		return struct {
			io.Reader
			io.WriteCloser
		}{talk.from, ssh}, line, nil
	}
	defer ssh.Close()
	if lines := said.take(); lines != "" && errors.Is(context.Cause(ctx), errSilent) {
		err = fmt.Errorf("%w\n%s", errSilent, lines)
	} else if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if errors.Is(err, errHungUp) {
		err = ssh.failure()
	}
	if asked.Load() {
		err = needsUser{err} // Or the user would be asked again and again.
	}
	return nil, "", err
}

// idleTimer fires after loginPatience without a reset, unless it is paused.
type idleTimer struct {
	mu     sync.Mutex
	timer  *time.Timer
	pauses int
}

func newIdleTimer(fire func()) *idleTimer {
	return &idleTimer{timer: time.AfterFunc(loginPatience, fire)}
}

func (t *idleTimer) stop()  { t.pause() }
func (t *idleTimer) reset() { t.pause()() }

func (t *idleTimer) pause() (resume func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pauses++
	t.timer.Stop()
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.pauses--; t.pauses == 0 {
			t.timer.Reset(loginPatience)
		}
	}
}
