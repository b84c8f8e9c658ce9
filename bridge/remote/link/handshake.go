package link

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

//go:embed start.sh
var startScript string

const (
	// maxChatter bounds what a host's start-up files may print, and maxLine a line of the handshake.
	maxChatter = 1 << 20
	maxLine    = 16 << 10

	removeMode = "remove"
)

var commentLine = regexp.MustCompile(`(?m)^\s*#.*\n`)

// handshake is the talk with start.sh, up to the greeting.
type handshake struct {
	Login
	marker string
	from   *bufio.Reader
	to     io.Writer
	left   int
	// idle is paused for what is not the host's delay.
	idle *idleTimer
}

func newHandshake(login Login, host io.ReadWriter, idle *idleTimer) *handshake {
	return &handshake{Login: login, marker: rand.Text(), from: bufio.NewReaderSize(host, maxLine), to: host, left: maxChatter, idle: idle}
}

// script holds the hashes of the builds, so a host that has its own needs no further round trip.
func (h *handshake) script(mode string) string {
	amd64, _ := h.builds().find("linux-amd64") // With no hash, the host asks for one.
	arm64, _ := h.builds().find("linux-arm64")
	body := commentLine.ReplaceAllString(strings.ReplaceAll(startScript, "\r", ""), "")
	return fmt.Sprintf("{\nmarker=%s mode=%s amd64=%s arm64=%s folder='%s'\n%s}\n",
		h.marker, mode, amd64.hash, arm64.hash, strings.ReplaceAll(h.Folder, "'", `'\''`), body)
}

// next skips to the next line that starts with the marker, and returns its first word and the rest.
func (h *handshake) next() (word, rest string, err error) {
	for h.left > 0 {
		line, err := h.from.ReadSlice('\n')
		h.left -= len(line)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return "", "", errHungUp
		}
		if said, found := strings.CutPrefix(string(line), h.marker+" "); found {
			word, rest, _ = strings.Cut(strings.TrimSuffix(said, "\n"), " ")
			return word, rest, nil
		}
	}
	return "", "", needsUser{fmt.Errorf("%s printed more than %d MB before Quay could start there. Look at its shell's start-up files.", h.Host, maxChatter>>20)}
}

var errHungUp = errors.New("The host closed the connection.")

// run returns the rest of the line that ends the handshake, whose word is last. The order of the steps
// is fixed, so a host cannot ask for a build or an upload twice.
func (h *handshake) run(ctx context.Context, mode, last string) (string, error) {
	_, _ = io.WriteString(h.to, h.script(mode)) // Reading tells why it failed.
	word, rest, err := h.next()
	if word == "which" && mode != removeMode {
		word, rest, err = h.offer(ctx, rest)
	}
	if err != nil {
		return "", err
	} else if word != last {
		return "", h.refusal(word, plainText(rest))
	}
	return rest, nil
}

// offer names the build for a platform, uploads it if the host lacks it, and returns the host's next line.
func (h *handshake) offer(ctx context.Context, platform string) (word, rest string, err error) {
	resume := h.idle.pause()
	build, err := h.builds().findOrMake(ctx, platform)
	resume()
	if err != nil {
		return "", "", needsUser{err}
	}
	fmt.Fprintln(h.to, build.hash)
	if word, rest, err = h.next(); word != "missing" {
		return word, rest, err
	}
	fields := strings.SplitN(rest, " ", 3)
	if len(fields) != 3 {
		return word, rest, nil
	}
	program, size, err := build.open(fields[0] == "gzip")
	if err != nil {
		return "", "", needsUser{fmt.Errorf("Quay's program for hosts cannot be read: %w.", err)}
	}
	defer program.Close()
	install := Install{Host: h.Host, Platform: platform, Path: plainText(fields[2]) + "/" + build.name(), Bytes: size}
	if fields[1] != "again" && h.Consent != nil {
		h.report(State{Phase: Asking})
		resume := h.idle.pause()
		agreed := h.Consent(ctx, install)
		resume()
		if !agreed {
			return "", "", needsUser{fmt.Errorf("Quay's program was not put on %s.", h.Host)}
		}
	}
	fmt.Fprintln(h.to)
	if word, rest, err = h.next(); word != "send" {
		return word, rest, err
	}
	h.upload(program, install)
	defer h.report(State{Phase: Connecting})
	return h.next()
}

// upload stops at an error. The host then says what went wrong, or hangs up.
func (h *handshake) upload(program io.Reader, install Install) {
	fmt.Fprintln(h.to, install.Bytes)
	for sent := int64(0); ; {
		h.report(State{Phase: Uploading, Sent: sent, Total: install.Bytes, Path: install.Path})
		h.idle.reset()
		if sent == install.Bytes {
			return
		}
		n, err := io.CopyN(h.to, program, min(128<<10, install.Bytes-sent))
		if sent += n; err != nil {
			return
		}
	}
}

func (h *handshake) refusal(word, detail string) error {
	elsewhere := fmt.Sprintf("Choose another folder with `quay hosts install %s --folder DIR`.", h.Host)
	sentence, known := map[string]string{
		"unsupported": fmt.Sprintf("%s is %s. Quay runs on hosts with Linux on x86-64 or ARM64.", h.Host, detail),
		"noexec":      fmt.Sprintf("%s does not let programs run from %s, which is probably mounted noexec. %s", h.Host, detail, elsewhere),
		"unwritable":  fmt.Sprintf("Quay cannot write to %s on %s. %s", detail, h.Host, elsewhere),
		"unsaved":     fmt.Sprintf("Quay's program could not be saved in %s on %s, whose disk may be full. %s", detail, h.Host, elsewhere),
		"foreign":     fmt.Sprintf("%s on %s belongs to another user. %s", detail, h.Host, elsewhere),
		"installed":   fmt.Sprintf("Quay's program is already in %s on %s. Run `quay hosts remove %[2]s` first.", detail, h.Host),
		"damaged":     fmt.Sprintf("Quay's program arrived damaged on %s, or does not run there. It has been deleted.", h.Host),
		"busy":        fmt.Sprintf("Quay is running on %s. `quay --host %[1]s quit` stops it, and its agents.", h.Host),
	}[word]
	if !known {
		sentence = h.Host + " does not answer as Quay's start-up script would."
	}
	return needsUser{errors.New(sentence)}
}
