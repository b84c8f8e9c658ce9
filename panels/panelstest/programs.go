package panelstest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"

	"quay/term/keeper"
)

const fakeVerb = "quay-fake-agent"

// The test program doubles as the keeper and as the fake agent's process, so a package needs no TestMain.
func init() {
	var err error
	switch {
	case len(os.Args) == 2 && os.Args[1] == keeper.Verb:
		err = keeper.Serve()
	case len(os.Args) > 2 && os.Args[1] == fakeVerb:
		err = runFake(os.Args[2], os.Args[3:])
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// greeting is the first line that a fake's process sends the test. All that is typed into it follows.
type greeting struct {
	Args, Env []string
	Dir       string
	PID       int
}

// instruction is what the test has a fake's process do.
type instruction struct {
	Print string
	Run   []string
	Exit  *int
}

// runFake joins a terminal to the test at address, where the fake's behaviour is.
func runFake(address string, args []string) error {
	raw := exec.Command("stty", "raw", "-echo", "opost")
	raw.Stdin = os.Stdin
	dir, err := os.Getwd()
	if err := errors.Join(err, raw.Run()); err != nil {
		return err
	}
	test, err := net.Dial("tcp4", address)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(test).Encode(greeting{args, os.Environ(), dir, os.Getpid()}); err != nil {
		return err
	}
	go io.Copy(test, os.Stdin) //nolint:errcheck // It ends with the terminal.
	for instructions := json.NewDecoder(test); ; {
		var next instruction
		if err := instructions.Decode(&next); err != nil {
			return err
		}
		fmt.Print(next.Print)
		if next.Run != nil {
			child := exec.Command(next.Run[0], next.Run[1:]...)
			child.Stdout, child.Stderr = os.Stdout, os.Stdout
			if err := child.Run(); err != nil {
				fmt.Println(err)
			}
		}
		if next.Exit != nil {
			os.Exit(*next.Exit)
		}
	}
}
