// Byhand runs a command, or a shell, in a throwaway home where the real agent CLIs talk to
// the mock model. docs/contributing/testing.md describes it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

const usage = `Usage: byhand [-script FILE] [COMMAND ARG...]

Makes a throwaway home with the pinned agent CLIs and a mock model. Runs COMMAND there,
or prints the path of a script that runs any command there and waits to be interrupted.

The model answers ACK, unless the prompt holds a cue:
  say: TEXT          slow: TEXT (a word at a time)     run: COMMAND
  call: TOOL JSON    ask: NAME MESSAGE                 stall:    fail:
or a trigger from FILE: {"trigger": [{"text": "...", "tool": "...", "args": {}}, {"shell": "..."}]}
`

func main() {
	script := flag.String("script", "", "")
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage) }
	flag.Parse()
	if err := run(*script, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "byhand:", err)
		os.Exit(1)
	}
}

func run(script string, command []string) error {
	mock := model.Start()
	defer mock.Close()
	mock.OnFunc("", followCue)
	if script != "" {
		if err := loadScript(mock, script); err != nil {
			return err
		}
	}
	home, err := rig.NewHome(mock.URL)
	if err != nil {
		return err
	}
	defer home.Close()
	for _, kind := range rig.RealKinds {
		if err := home.InstallReal(kind); err != nil {
			return err
		}
	}
	enter, err := home.WriteEntry()
	if err != nil {
		return err
	}

	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if len(command) == 0 {
		fmt.Printf("%s\n\nRun commands there with: %s COMMAND\n", strings.Join(home.Environ(), "\n"), enter)
		<-stop
		return nil
	}
	if strings.ContainsRune(command[0], filepath.Separator) {
		if command[0], err = filepath.Abs(command[0]); err != nil {
			return err
		}
	}
	cmd := exec.Command(enter, command...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Process.Signal(<-stop) }()
	return cmd.Wait()
}

func loadScript(mock *model.Server, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var scripts map[string][]model.Step
	if err := json.Unmarshal(data, &scripts); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for trigger, steps := range scripts {
		mock.On(trigger, steps...)
	}
	return nil
}

var cue = regexp.MustCompile(`\b(say|slow|run|call|ask|stall|fail):(.*)`)

// followCue obeys the first cue in the prompt, so that one cue can carry another to a peer.
func followCue(r model.Request) model.Step {
	if len(r.Results) > 0 {
		return model.Say(r.LastResult())
	}
	found := cue.FindStringSubmatch(r.Prompt)
	if found == nil {
		return model.Say(model.Ack)
	}
	rest := strings.TrimSpace(found[2])
	first, others, _ := strings.Cut(rest, " ")
	switch found[1] {
	case "slow":
		return model.Step{Text: rest, Pace: time.Second / 2}
	case "run":
		return model.Shell(rest)
	case "call":
		return model.Call(first, json.RawMessage(others))
	case "ask":
		return model.Send(first, others)
	case "stall":
		return model.Stall()
	case "fail":
		return model.Fail()
	}
	return model.Say(rest)
}
