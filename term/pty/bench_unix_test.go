//go:build unix

package pty

import (
	"bytes"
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
	const size = 12 << 20
	words := []byte(strings.Repeat("word ", 12) + "\n")
	gitLog, _ := exec.Command("git", "log", "-p", "--color=always", "-100").Output()
	for _, stream := range []struct {
		name, mode string
		text       []byte
	}{{"raw", "raw", words}, {"cooked", "cooked", words}, {"cooked-git-log", "cooked", gitLog}} {
		b.Run(stream.name, func(b *testing.B) {
			if len(stream.text) == 0 {
				b.Skip("git printed nothing")
			}
			log := filepath.Join(b.TempDir(), "log")
			if err := os.WriteFile(log, bytes.Repeat(stream.text, size/len(stream.text)+1)[:size], 0o600); err != nil {
				b.Fatal(err)
			}
			argv := []string{"sh", "-c", `stty "$0"; exec cat "$1"`, stream.mode, log}
			var ours, plain time.Duration
			for b.Loop() {
				p, err := Start(Command{Path: "/bin/sh", Args: argv, Env: []string{"PATH=/usr/bin:/bin"}}, 80, 24)
				if err != nil {
					b.Fatal(err)
				}
				ours += timeReading(b, p, size)
				p.Close()

				pair, err := xpty.NewUnixPty(80, 24)
				if err != nil {
					b.Fatal(err)
				}
				cat := exec.Command("sh", argv[1:]...)
				if err := pair.Start(cat); err != nil {
					b.Fatal(err)
				}
				plain += timeReading(b, pair, size)
				pair.Close()
				cat.Process.Kill() // Translation has made its output longer than what was read.
				cat.Wait()
			}
			megabytes := float64(b.N*size) / 1e6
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
