package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/api"
)

// recipe is the first block of code under a heading of the manual's page on scripts.
func recipe(t *testing.T, heading string) string {
	page, err := os.ReadFile("../../../docs/guides/scripts.md")
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)### " + heading + "\n.*?```\\w+\n(.*?)```").FindSubmatch(page)
	if block == nil {
		t.Fatalf("the manual has no recipe %q", heading)
	}
	return string(block[1])
}

// onPath lets a recipe name the program as a user does.
func onPath(q *rig.Quay) string { return "PATH=" + filepath.Dir(q.Binary) + ":$PATH\n" }

// otherTerminal runs a script in a panel that stands in for an ssh app. Quay sets a terminal's size
// before it reads any output, so the script's own comes after that.
func otherTerminal(q *rig.Quay, size, script string) *rig.Panel {
	p := q.Open("command", "outer", "--command="+onPath(q)+"echo my prompt; read line; stty "+size+"; "+script)
	p.WaitText("my prompt").Type("\r")
	return p
}

func statusOf(q *rig.Quay, args ...string) (status int, said string) {
	out, err := q.Try(args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), err.Error()
	}
	return 0, out
}

func TestTheRecipeForFiveTasksCollectsTheirAnswers(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	var want []string
	for _, name := range []string{"api", "billing", "mail", "search", "web"} {
		q.Model.On("Document the package "+name, model.Say("Documented "+name+"."))
		want = append(want, "Documented "+name+".")
	}
	rig.WantText(t, q.Exec("sh", "-ec", onPath(q)+recipe(t, "Five tasks in parallel")), strings.Join(want, "\n"))
}

func TestTheNightlyRecipeKeepsTheAnswer(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	q.Model.On("Update the dependencies", model.Say("Three were out of date."))
	home := q.Env["HOME"]
	q.Exec("ln", "-s", q.Project, filepath.Join(home, "shop"))
	line := strings.SplitN(recipe(t, "A nightly task"), " ", 6)[5]
	// Cron gives a command no more than this.
	q.Exec("env", "-i", "HOME="+home, "QUAY_HOME="+q.Env["QUAY_HOME"], "PATH=/usr/bin:/bin:"+filepath.Dir(q.Binary), "/bin/sh", "-c", line)
	if answer := q.Exec("cat", filepath.Join(home, "nightly.txt")); answer != "Three were out of date." {
		t.Errorf("the file has %q", answer)
	}
}

func TestTheRecipesPushToAPhoneAndAnswerCodexFromIt(t *testing.T) {
	t.Parallel()
	pushed := make(chan api.Event, 10)
	phone := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		var event api.Event
		json.NewDecoder(request.Body).Decode(&event)
		pushed <- event
	}))
	defer phone.Close()
	q := rig.New(t).Real("codex")
	q.WriteFile(filepath.Join(q.Env["QUAY_HOME"], "config", "settings.toml"), strings.Replace(recipe(t, "A push to your phone"), "https://push.example", phone.URL, 1))
	q.Serve()
	q.Model.On("make the file", model.Shell("touch approved"), model.Say("It is made."))
	q.Open("codex", "builder").WaitStatus("idle")
	q.Run("send", "builder", "make the file")
	if status, said := statusOf(q, "wait", "builder"); status != 2 || !strings.Contains(said, "builder needs you") {
		t.Fatalf("at an approval the wait gives %d: %s", status, said)
	}
	q.Wait("the push", func() bool { return len(pushed) > 0 })
	if event := <-pushed; event.Type != api.EventNeedsYou || event.Name != "builder" {
		t.Errorf("the phone got %+v", event)
	}

	app := otherTerminal(q, "cols 45 rows 24", "before=$(stty -g)\n"+
		recipe(t, "Answering from your phone")+`[ "$(stty -g)" = "$before" ] && echo as it was; exec cat`)
	app.WaitText("needs you").Type("\r")
	app.WaitText("Ctrl+] list").WaitText("touch approved").Type("y")
	app.WaitText("It is made.")
	for row := range strings.Lines(app.Screen()) {
		if len([]rune(strings.TrimRight(row, "\n"))) > 45 {
			t.Errorf("a row is wider than the phone: %q", row)
		}
	}
	if q.Run("wait", "builder"); q.Run("answer", "builder") != "It is made." || !q.Exists("approved") {
		t.Error("the approved command did not run, or its answer is missing")
	}
	app.Type("\x1d")
	app.WaitText("q quits").Type("q")
	rig.WantText(t, app.WaitText("as it was").Screen(), "my prompt")
}

func TestAttachPassesInputOnAndPutsEverythingBack(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	inner := q.Open("command", "inner", `--command=stty raw -echo; printf '\033[?2004h\033[?1000h\033[?1006hready\r\n'; trap 'stty size; printf "\r"' WINCH; cat -v <&1 & while :; do wait; done`)
	inner.WaitText("ready")
	rig.WantText(t, q.Refused("attach", "inner"), "needs a terminal")
	outer := otherTerminal(q, "cols 60 rows 20", `sh -c 'echo $$ > pid; exec quay attach inner'; echo left with $?; quay attach outer; exec cat`)
	outer.WaitText("19 60").Type("a\x1b[200~pasted\x1b[201~\x1b[<0;3;2M")
	outer.WaitText("a^[[200~pasted^[[201~^[[<0;3;2M")
	q.Run("restart")
	q.Wait("keys to arrive again", func() bool { outer.Type("z"); return outer.Shows("z") })
	var pid int
	json.Unmarshal([]byte(q.Exec("cat", "pid")), &pid)
	syscall.Kill(pid, syscall.SIGTERM)
	if outer.WaitText("left with 0").WaitText("cannot be shown in itself"); outer.Shows("pasted") {
		t.Errorf("the outer terminal is left as:\n%s", outer.Screen())
	}
	q.Wait("the panel to have its size back", func() bool { return strings.HasSuffix(inner.Screen(), "40 120") })
}

func TestWaitsAndEventsGoOnAcrossARestart(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	goOn := make(chan struct{})
	q.Model.On("take your time", model.Step{Text: "At last.", Until: goOn})
	begin := func(stdin string, args ...string) (*exec.Cmd, *bufio.Reader) {
		command := q.Command(q.Binary, args...)
		out, _ := command.StdoutPipe()
		command.Stdin = strings.NewReader(stdin)
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		return command, bufio.NewReader(out)
	}
	ends := func(command *exec.Cmd, out io.Reader) string {
		text, _ := io.ReadAll(out)
		if err := command.Wait(); err != nil {
			t.Errorf("%v: %v", command.Args, err)
		}
		return string(text)
	}
	events, printed := begin("", "events")
	listening := make(chan struct{})
	go func() { printed.Peek(1); close(listening) }()
	q.Wait("the first event", func() bool {
		q.Run("new", "command", "--command=true")
		select {
		case <-listening:
			return true
		default:
			return false
		}
	})
	builder := q.Agent("claude", "builder")
	send, reply := begin("take your time\r\n", "send", "builder", "-", "--wait")
	builder.WaitStatus("working")
	wait, outcome := begin("", "wait", "builder", "--json")
	if status, _ := statusOf(q, "wait", "builder", "--timeout", "1s"); status != 124 {
		t.Errorf("at the time-out the status is %d", status)
	}
	q.Run("restart")
	close(goOn)
	rig.WantText(t, ends(send, reply), "At last.")
	rig.WantText(t, ends(wait, outcome), `"name":"builder","result":"done"`)
	if strings.Contains(q.Refused("quiz"), "quit") {
		t.Error("a mistyped verb suggests quit")
	}
	q.Run("quit")
	types := regexp.MustCompile(`"type":"(\w+)","id":"`+builder.ID).FindAllStringSubmatch(ends(events, printed), -1)
	var got []string
	for _, found := range types {
		got = append(got, found[1])
	}
	if strings.Join(got, " ") != "opened working done exited" {
		t.Errorf("the events are %v", got)
	}
}
