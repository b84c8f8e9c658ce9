package term

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
)

const (
	benchCols, benchRows = 130, 45
	streamBytes          = 4 << 20
)

// commandOutput returns up to streamBytes of a real program's output, as a PTY would pass it on.
func commandOutput(b *testing.B, script string) []byte {
	output, _ := exec.Command("sh", "-c", script+" 2>/dev/null | head -c 4000000").Output()
	if len(output) == 0 {
		b.Skipf("%s printed nothing", script)
	}
	return bytes.ReplaceAll(output, []byte("\n"), []byte("\r\n"))
}

var streamFile = flag.String("stream", "", "a file of terminal output for BenchmarkWrite to loop")

func loopedFile(b *testing.B) []byte {
	data, _ := os.ReadFile(*streamFile)
	if len(data) == 0 {
		b.Skip("-stream names no file with output in it")
	}
	return bytes.Repeat(data, streamBytes/len(data)+1)
}

// BenchmarkWrite feeds streams in a PTY's 4 KB reads, with a snapshot each megabyte.
func BenchmarkWrite(b *testing.B) {
	generated := func(next func(*rand.Rand) string) func(*testing.B) []byte {
		return func(*testing.B) []byte { return generate(streamBytes, next) }
	}
	for _, stream := range []struct {
		name string
		make func(*testing.B) []byte
	}{
		{"plain", generated(plainLine)},
		{"colored", generated(coloredLine)},
		{"unicode", generated(unicodeLine)},
		{"compiler", generated(compilerLine)},
		{"redraw", generated(redrawnRow)},
		{"scattered", generated(scatteredCells)},
		{"git-log", func(b *testing.B) []byte { return commandOutput(b, "git log -p --color=always") }},
		{"find", func(b *testing.B) []byte { return commandOutput(b, "find / -xdev") }},
		{"one-line", func(*testing.B) []byte { return bytes.Repeat([]byte(`{"id":42},`), 1<<20) }},
		{"file", loopedFile},
	} {
		b.Run(stream.name, func(b *testing.B) {
			data := stream.make(b)
			terminal := New(Options{Cols: benchCols, Rows: benchRows})
			var snapshot Snapshot
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				for frame := range slices.Chunk(data, 1<<20) {
					for read := range slices.Chunk(frame, 4096) {
						_, _ = terminal.Write(read)
					}
					terminal.Snapshot(&snapshot)
				}
			}
		})
	}
}

func fullTerminal(next func(*rand.Rand) string) *Terminal {
	terminal := New(Options{Cols: benchCols, Rows: benchRows})
	_, _ = terminal.Write(generate(2<<20, next))
	return terminal
}

// BenchmarkFullHistory times what must fit in a frame, with 10,000 lines in the history.
func BenchmarkFullHistory(b *testing.B) {
	for _, stream := range []struct {
		name string
		next func(*rand.Rand) string
	}{{"colored", coloredLine}, {"unicode", unicodeLine}} {
		terminal := fullTerminal(stream.next)
		var snapshot Snapshot
		measure := func(name string, action func(turn int)) {
			b.Run(stream.name+"/"+name, func(b *testing.B) {
				for turn := 0; b.Loop(); turn++ {
					action(turn)
					terminal.Snapshot(&snapshot)
				}
			})
		}
		measure("snapshot", func(int) {})
		measure("scroll", func(turn int) { terminal.ScrollTo(float64(turn%100) / 100) })
		measure("checkpoint", func(int) { terminal.Checkpoint() })
		measure("find-rare", func(int) { terminal.Find("no such text") })
		measure("find-common", func(int) { terminal.Find("e") })
		terminal.Find("")
		measure("resize", func(turn int) { terminal.Resize(40+turn%100, benchRows) })
	}
}

// BenchmarkMemory reports the live heap of a terminal with a full history.
func BenchmarkMemory(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		before := heap()
		terminals := make([]*Terminal, 20)
		for i := range terminals {
			terminals[i] = fullTerminal(coloredLine)
			terminals[i].Screen()
		}
		b.ReportMetric((heap()-before)/float64(len(terminals))/1e6, "MB/terminal")
		runtime.KeepAlive(terminals)
	}
}
