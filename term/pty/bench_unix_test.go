//go:build unix

package pty

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/xpty"
)

// BenchmarkRead takes `cat` of a log in turns with a plain blocking reader, and reports both speeds.
func BenchmarkRead(b *testing.B) {
	const lines = 200_000
	line := strings.Repeat("word ", 12) + "\n"
	log := filepath.Join(b.TempDir(), "log")
	if err := os.WriteFile(log, []byte(strings.Repeat(line, lines)), 0o600); err != nil {
		b.Fatal(err)
	}
	for _, mode := range []string{"raw", "cooked"} {
		argv := []string{"sh", "-c", `stty "$0"; exec cat "$1"`, mode, log}
		b.Run(mode, func(b *testing.B) {
			var ours, plain time.Duration
			for b.Loop() {
				p, err := Start(Command{Path: "/bin/sh", Args: argv, Env: []string{"PATH=/usr/bin:/bin"}}, 80, 24)
				if err != nil {
					b.Fatal(err)
				}
				ours += timeReading(b, p, lines*len(line))
				p.Close()

				pair, err := xpty.NewUnixPty(80, 24)
				if err != nil {
					b.Fatal(err)
				}
				cat := exec.Command("sh", argv[1:]...)
				if err := pair.Start(cat); err != nil {
					b.Fatal(err)
				}
				plain += timeReading(b, pair, lines*len(line))
				pair.Close()
				cat.Wait()
			}
			megabytes := float64(b.N*lines*len(line)) / 1e6
			b.ReportMetric(megabytes/ours.Seconds(), "MB/s")
			b.ReportMetric(megabytes/plain.Seconds(), "plain-MB/s")
		})
	}
}

func timeReading(b *testing.B, r io.Reader, size int) time.Duration {
	began := time.Now()
	if _, err := io.CopyN(io.Discard, r, int64(size)); err != nil {
		b.Fatal(err)
	}
	return time.Since(began)
}
