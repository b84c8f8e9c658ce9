package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
)

var floodFile = flag.String("flood", "", "a recording for BenchmarkFlood to loop, beside its own streams")

const floodBytes = 12 << 20

// timedFlood prints a file each time a line arrives in a pipe, and appends to another file the
// microseconds until the terminal has answered a query that follows it. The line starts with
// stty's word for whether the kernel is to translate the output.
const timedFlood = `stty -echo -icanon
exec 3< <(cat </dev/tty) # reading the terminal itself, bash would turn translation on
while read -r translation file < "$1.pipe"; do
	stty "$translation"
	began=${EPOCHREALTIME/./}
	{ cat "$file"; printf '\033\\\033[5n'; } &
	while read -u 3 -r -d n reply && [[ $reply != *'[0' ]]; do :; done
	echo $(( ${EPOCHREALTIME/./} - began )) > "$1.time"
done`

// floodedTerminal is a terminal that runs timedFlood, by the name of its files.
type floodedTerminal string

func newFloodedTerminal(q *rig.Quay, name string) (floodedTerminal, []string) {
	path := filepath.Join(q.Root, name)
	q.Exec("mkfifo", path+".pipe", path+".time")
	return floodedTerminal(path), []string{"-e", "bash", "-c", timedFlood, "bash", path}
}

func (t floodedTerminal) seconds(b *testing.B, translation, file string) float64 {
	if err := os.WriteFile(string(t)+".pipe", []byte(translation+" "+file+"\n"), 0); err != nil {
		b.Fatal(err)
	}
	text, _ := os.ReadFile(string(t) + ".time")
	microseconds, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil {
		b.Fatal(err)
	}
	time.Sleep(300 * time.Millisecond) // its last frame must not slow the other terminal
	return microseconds / 1e6
}

// startAlacritty gives it a display of its own, so that neither window hides the other.
func startAlacritty(b *testing.B) (*rig.Quay, floodedTerminal) {
	if _, err := exec.LookPath("alacritty"); err != nil {
		b.Skip("alacritty is not installed")
	}
	q := rig.New(b)
	q.Display(1)
	terminal, args := newFloodedTerminal(q, "alacritty")
	command := q.Command("alacritty", args...)
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	go command.Wait()
	return q, terminal
}

// looped writes a shell command's output, repeated, to a file of floodBytes.
func looped(b *testing.B, script string) string {
	output, _ := exec.Command("sh", "-c", fmt.Sprintf("%s 2>/dev/null | head -c %d", script, floodBytes)).Output()
	if len(output) == 0 {
		b.Skipf("%s printed nothing", script)
	}
	path := filepath.Join(b.TempDir(), "stream")
	if err := os.WriteFile(path, slices.Repeat(output, floodBytes/len(output)+1)[:floodBytes], 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

const gitLog = "git log -p --color=always"

// BenchmarkFlood has Quay's window and Alacritty take turns at real output, and reports medians.
func BenchmarkFlood(b *testing.B) {
	_, alacritty := startAlacritty(b)
	q := rig.New(b)
	quay, args := newFloodedTerminal(q, "quay")
	q.Window(args...)
	streams := [][2]string{
		{"git-log", gitLog},
		{"find", "find / -xdev"},
		{"grep", "grep -rn --color=always err ../../.."},
		{"one-line", `yes '{"id":42},' | tr -d '\n'`},
	}
	if *floodFile != "" {
		streams = append(streams, [2]string{"recording", "cat '" + *floodFile + "'"})
	}
	for _, stream := range streams {
		// On a raw PTY the program ends its own lines, as ssh, tmux and the agents do.
		for _, mode := range [][3]string{{"cooked", "opost", "cat"}, {"raw", "-opost", `sed 's/$/\r/'`}} {
			b.Run(stream[0]+"/"+mode[0], func(b *testing.B) {
				compareFloods(b, quay, alacritty, mode[1], looped(b, fmt.Sprintf("%s | head -c %d | %s", stream[1], floodBytes, mode[2])))
			})
		}
	}
}

func compareFloods(b *testing.B, quay, alacritty floodedTerminal, translation, file string) {
	var ours, theirs []float64
	for b.Loop() {
		ours, theirs = append(ours, quay.seconds(b, translation, file)), append(theirs, alacritty.seconds(b, translation, file))
	}
	rate := func(seconds []float64) float64 {
		return floodBytes / 1e6 / slices.Sorted(slices.Values(seconds))[len(seconds)/2]
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate(ours), "quay-MB/s")
	b.ReportMetric(rate(theirs), "alacritty-MB/s")
	b.ReportMetric(rate(ours)/rate(theirs), "ratio")
}

// procField sums, over processes, the number that follows a label in one of their files.
func procField(file, label string, pids ...int) (sum float64) {
	for _, pid := range pids {
		paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", pid, file))
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			_, rest, _ := strings.Cut(string(text), label)
			var value float64
			fmt.Sscan(rest, &value)
			sum += value
		}
	}
	return sum
}

// BenchmarkTwentyTerminals reports the memory and idle cost of Quay and its keeper with full histories.
func BenchmarkTwentyTerminals(b *testing.B) {
	const terminals, settle, watch = 20, 5 * time.Second, 10 * time.Second
	megabytes := func(pids ...int) float64 { return procField("smaps_rollup", "\nPss:", pids...) / 1024 }
	file := looped(b, gitLog)
	for b.Loop() {
		peer, alacritty := startAlacritty(b)
		alacritty.seconds(b, "opost", file)
		for _, pid := range peer.Processes() {
			if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(name) == "alacritty\n" {
				b.ReportMetric(megabytes(pid), "alacritty-MB")
				peer.Kill(pid) // or the two would share the cost of their libraries
			}
		}

		q := rig.New(b)
		q.Window()
		fill := func(n int) {
			q.Open("command", fmt.Sprint("t", n), "--command=cat "+file+"; printf '\\033[m\\nfilled'; sleep 1000").WaitText("filled")
		}
		fill(0)
		time.Sleep(settle)
		pids := []int{q.QuayPID(), q.KeeperPID()}
		first := megabytes(pids...)
		for n := 1; n < terminals; n++ {
			fill(n)
		}
		time.Sleep(settle)
		cpu, written := procField("task/*/schedstat", "", pids...), procField("io", "\nwrite_bytes:", pids...)
		time.Sleep(watch)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(100*(procField("task/*/schedstat", "", pids...)-cpu)/float64(watch), "idle-CPU-%")
		b.ReportMetric(procField("io", "\nwrite_bytes:", pids...)-written, "idle-disk-bytes")
		b.ReportMetric(megabytes(pids...), "quay-MB")
		b.ReportMetric((megabytes(pids...)-first)/(terminals-1), "MB/terminal")
		q.Run("quit")
	}
}

// BenchmarkInterruptingAFlood times Ctrl+C, from the X server to the end of yes. It includes starting xdotool.
func BenchmarkInterruptingAFlood(b *testing.B) {
	q := rig.New(b)
	w := q.Window("-e", "sh", "-c", `trap : INT; while :; do sh -c 'echo $$ > pid; exec yes'; done`)
	for b.Loop() {
		b.StopTimer()
		time.Sleep(300 * time.Millisecond)
		pid, err := strconv.Atoi(q.Exec("cat", "pid"))
		if err != nil || !rig.Alive(pid) {
			b.Fatalf("yes is not running: %v", err)
		}
		b.StartTimer()
		for w.Key("ctrl+c"); rig.Alive(pid); {
			time.Sleep(time.Millisecond)
		}
	}
}
