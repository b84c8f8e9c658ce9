package term

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
)

// The streams are generated from a seed, each imitating one kind of program.

func words(rng *rand.Rand, pool []string, most int) string {
	list := make([]string, 1+rng.IntN(most))
	for i := range list {
		list[i] = pool[rng.IntN(len(pool))]
	}
	return strings.Join(list, " ")
}

var (
	plainWords = strings.Fields(`build ok FAIL go test request took ms error: cannot find package in the
		vendor/github.com/example/module.go:41:7 compiling linking 2027-01-02T06:01:09Z INFO status=200 cached`)
	worldWords = append(strings.Fields("ビルド 完了 测试通过 오류 ошибка réussi re\u0301ussi ✔ ├── → 🎉 👩‍💻 🇸🇪 ⚠️"), plainWords[:8]...)
)

func plainLine(rng *rand.Rand) string { return words(rng, plainWords, 18) + "\r\n" }

func unicodeLine(rng *rand.Rand) string { return words(rng, worldWords, 20) + "\r\n" }

func coloredLine(rng *rand.Rand) string {
	var line strings.Builder
	for range 1 + rng.IntN(5) {
		styles := []string{"1;31", "32", "2", fmt.Sprint("38;5;", rng.IntN(256)), "38;2;120;200;90"}
		fmt.Fprintf(&line, "\x1b[%sm%s\x1b[m ", styles[rng.IntN(len(styles))], words(rng, plainWords, 4))
	}
	return line.String() + "\r\n"
}

// compilerLine has the tabs and erase sequences of gcc and grep, after a progress bar.
func compilerLine(rng *rand.Rand) string {
	return fmt.Sprintf("[%3d%%] %s\r\x1b[K\x1b[01;35m\x1b[K%s\x1b[m\x1b[K\t%s\r\n",
		rng.IntN(100), words(rng, plainWords, 3), words(rng, plainWords, 2), words(rng, plainWords, 9))
}

func redrawnRow(rng *rand.Rand) string {
	return fmt.Sprintf("\x1b[%dH\x1b[38;5;%dm▌ %s\x1b[m\x1b[K", 1+rng.IntN(benchRows), rng.IntN(256), words(rng, plainWords, 10))
}

// scatteredCells is what a program sends that compares its frames cell by cell.
func scatteredCells(rng *rand.Rand) string {
	return fmt.Sprintf("\x1b[%d;%dH\x1b[38;2;%d;90;90m%s", 1+rng.IntN(benchRows), 1+rng.IntN(benchCols-50), rng.IntN(256), words(rng, plainWords, 1))
}

func generate(size int, next func(*rand.Rand) string) []byte {
	rng := rand.New(rand.NewPCG(1, 2))
	var stream bytes.Buffer
	for stream.Len() < size {
		stream.WriteString(next(rng))
	}
	return stream.Bytes()
}
