package onhost

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"quay/bridge/remote/link"
	"quay/bridge/remote/link/linktest"
)

// runShell has sh play the verb, and returns once the host's end has finished too.
func runShell(t *testing.T, command link.Command) (int, error) {
	h, finished := &host{programs: programs{own: "/bin/sh"}}, make(chan error)
	conn, _ := linktest.NewPair(t, func(conn *link.Conn) { finished <- h.runCommand(conn) }).Dial(t.Context())
	defer func() { conn.Close(); <-finished }()
	return command.Run(conn)
}

func TestACommandKeepsItsArgumentsOutputsAndStatus(t *testing.T) {
	var out, errs strings.Builder
	status, err := runShell(t, link.Command{
		Args:  []string{"-c", `printf '%s|' "$@"; printf '\033]52;c;?\a'; echo oops >&2; exit 124`, "sh", "", "a 'b'\n$c", "\xff"},
		Input: func() io.Reader { t.Error("its input was read"); return strings.NewReader("") }, Output: &out, Errors: &errs,
	})
	if status != 124 || err != nil || out.String() != "|a 'b'\n$c|\xff|" || errs.String() != "oops\n" {
		t.Errorf("it gave %d, %v, %q and %q", status, err, &out, &errs)
	}
}

func TestInputIsSentWhenItIsNamedOrAskedFor(t *testing.T) {
	for _, args := range [][]string{{"-c", "wc -c", "-"}, {"-c", "kill -USR1 $" + inputVariable + "; wc -c"}} {
		var out strings.Builder
		input := func() io.Reader { return strings.NewReader(strings.Repeat("x", 1<<20)) }
		if _, err := runShell(t, link.Command{Args: args, Input: input, Output: &out, Errors: io.Discard}); err != nil || out.String() != "1048576\n" {
			t.Errorf("%q gave %q and %v", args, &out, err)
		}
	}
}

func TestInputThatIsCutOffNeverEnds(t *testing.T) {
	done := filepath.Join(t.TempDir(), "done")
	input := func() io.Reader {
		return io.MultiReader(strings.NewReader("half"), iotest.ErrReader(errors.New("a bad disk")))
	}
	_, err := runShell(t, link.Command{Args: []string{"-c", `read -r all; : >"$1"`, "-", done}, Input: input, Output: io.Discard, Errors: io.Discard})
	if _, missing := os.Stat(done); missing == nil || err == nil || !strings.Contains(err.Error(), "a bad disk") {
		t.Errorf("it gave %v, and looking for the verb's work gave %v", err, missing)
	}
}

func TestAVerbThatTakesTheTerminalGetsKeysAndSizes(t *testing.T) {
	var out strings.Builder
	resized := make(chan link.Size, 1)
	const script = `echo "$TERM $(stty size)"; stty raw -echo; head -c 2 | od -An -tx1; until [ "$(stty size)" = '50 120' ]; do sleep 0.01; done; exit 3`
	status, err := runShell(t, link.Command{
		Args: []string{"-c", script}, Size: &link.Size{Cols: 80, Rows: 24}, Term: "vt220", Resized: resized, Output: &out, Errors: io.Discard,
		Input: func() io.Reader {
			resized <- link.Size{Cols: 120, Rows: 50}
			return strings.NewReader("\x03\r")
		},
	})
	if status != 3 || err != nil || out.String() != "vt220 24 80\r\n 03 0d\n" {
		t.Errorf("it gave %d, %v and %q", status, err, &out)
	}
}

func TestTheLaterCommitIsNewerWheneverItWasUploaded(t *testing.T) {
	early, late := time.Unix(1, 0), time.Unix(2, 0)
	for _, pair := range [][2]age{
		{{late, early}, {early, late}},
		{{early, late}, {early, early}},
		{{Uploaded: late}, {late, early}},
	} {
		if newer, older := pair[0], pair[1]; !newer.newerThan(older) || older.newerThan(newer) || newer.newerThan(newer) {
			t.Errorf("%v and %v are not in order", newer, older)
		}
	}
}

func TestOldBuildsOfThisPlatformArePruned(t *testing.T) {
	dir := t.TempDir()
	for i, name := range []string{"quay-linux-amd64-own", "upload.x", "quay-linux-arm64-a", "quay-linux-amd64-a", "quay-linux-amd64-b", "quay-linux-amd64-c"} {
		os.WriteFile(filepath.Join(dir, name), []byte(name), 0o700)
		os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Unix(int64(i+1), 0))
	}
	p := programsOf(filepath.Join(dir, "quay-linux-amd64-own"), "far")
	if err := errors.Join(p.makeCurrent(), p.makeCurrent()); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	inside, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	got := strings.ReplaceAll(strings.Join(append(left, inside...), " "), dir+"/", "")
	if got != "on-far quay-linux-amd64-b quay-linux-amd64-c quay-linux-amd64-own quay-linux-arm64-a on-far/quay" {
		t.Errorf("it left %s", got)
	}
}
