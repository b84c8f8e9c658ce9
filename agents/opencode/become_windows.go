package opencode

import (
	"os"
	"os/exec"
	"os/signal"
)

// become runs a program in this process's place, and keeps the pipes open for as long as it runs.
func become(argv []string, pipes ...*os.File) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl+C is the program's.
	program := exec.Command(argv[0], argv[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := program.Run()
	for _, pipe := range pipes {
		pipe.Close()
	}
	return err
}
