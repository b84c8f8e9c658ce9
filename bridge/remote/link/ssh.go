package link

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"time"

	"quay/agents"
)

// sshArguments leave to the user's configuration all but what would break the start, or show the host more
// of this machine. The command is a bare `sh`, which every login shell can run.
func sshArguments(l Login) []string {
	args := []string{"-T", "-x", "-o", "RemoteCommand=none", "-o", "ClearAllForwardings=yes", "-o", "PermitLocalCommand=no"}
	if l.lasting {
		// It uses the user's master. Were it to become one, closing it would end the user's own sessions.
		args = append(args, "-o", "ControlMaster=no")
	}
	if l.ownConnection {
		args = append(args, "-o", "ControlPath=none")
	}
	if l.Unattended {
		args = append(args, "-o", "BatchMode=yes")
	}
	return append(args, "--", l.Host, "sh")
}

// usersEnvironment is the one in which `ssh HOST` works. A launcher's lacks what the shell's start-up files add,
// such as SSH_AUTH_SOCK and the folder of a ProxyCommand. A terminal's has it all.
var usersEnvironment = sync.OnceValue(func() []string {
	if term := os.Getenv("TERM"); term != "" && term != "linux" && term != "dumb" {
		return os.Environ()
	}
	environment, _ := agents.LoginEnvironment(os.Environ(), agents.LoginTimeout) // On a failure it gives Quay's own.
	return environment
})

// sshProcess reads and writes the standard output and input of the host's sh.
type sshProcess struct {
	cmd           *exec.Cmd
	lasting       bool
	input, output *os.File
	said          *tail
	exited        chan struct{}
}

func startSSH(l Login, variables []string, said *tail) (*sshProcess, error) {
	environment := os.Environ()
	if l.lasting {
		environment = usersEnvironment()
	}
	program, found := agents.ThisHost(environment, "", "").FindOnPath("ssh")
	if !found {
		return nil, needsUser{errors.New("Quay reaches hosts with ssh, which is not on PATH. Install OpenSSH's client.")}
	}
	p := &sshProcess{cmd: exec.Command(program, sshArguments(l)...), lasting: l.lasting, said: said, exited: make(chan struct{})}
	// exec's own pipes would close when ssh exits, with its last output unread.
	theirInput, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	output, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	defer theirOutput.Close()
	p.input, p.output = input, output
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirInput, theirOutput, said
	p.cmd.Env = slices.Concat(environment, variables)
	p.cmd.WaitDelay = 100 * time.Millisecond // A proxy or a master may keep standard error open.
	if l.Ask != nil {
		p.cmd.SysProcAttr = withoutTerminal()
	}
	if err := p.cmd.Start(); err != nil {
		input.Close()
		output.Close()
		return nil, needsUser{fmt.Errorf("%s cannot be started: %w.", program, err)}
	}
	go func() {
		_ = p.cmd.Wait() // failure reads the state.
		close(p.exited)
	}()
	return p, nil
}

func (p *sshProcess) Read(into []byte) (int, error)  { return p.output.Read(into) }
func (p *sshProcess) Write(data []byte) (int, error) { return p.input.Write(data) }

func (p *sshProcess) kill() {
	terminate(p.cmd.Process)
	p.Close()
}

// Close leaves a command's ssh to end by itself, as it may be the master of the user's other sessions.
func (p *sshProcess) Close() error {
	if p.lasting {
		terminate(p.cmd.Process)
	}
	p.input.Close()
	p.output.Close()
	return nil
}

var needsTheUser = regexp.MustCompile(`Permission denied \(|Host key verification failed|Too many authentication failures|[Bb]ad configuration option`)

// failure is why ssh ended, in its own words.
func (p *sshProcess) failure() error {
	select {
	case <-p.exited:
	case <-time.After(time.Second):
	}
	said := p.said.String()
	if said == "" {
		return errHungUp
	} else if needsTheUser.MatchString(said) {
		return needsUser{errors.New(said)}
	}
	return errors.New(said)
}
