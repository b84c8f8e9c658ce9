package termview

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	toolTime          = 5 * time.Second
	maxClipboardBytes = 64 << 20
	// An agent reads a pasted image when the prompt is sent, and may again later in its session.
	imageLife    = 7 * 24 * time.Hour
	imagePattern = "pasted-*.png"
	pngSignature = "\x89PNG\r\n\x1a\n"
)

// A clipping is what a paste should type.
type clipping struct {
	text string
	err  error
	// isFile is set if the text is the path of a saved image.
	isFile bool
}

// clipboardTool is the platform's program for what Gio's clipboard cannot read.
type clipboardTool struct {
	name, install string
	image, text   []string // arguments; no text where Gio reads all text
	decode        func(string) ([]byte, error)
}

func platformTool() clipboardTool {
	switch {
	case system == "windows":
		const script = `Add-Type -AssemblyName System.Windows.Forms; $i = [Windows.Forms.Clipboard]::GetImage(); ` +
			`if ($i) { $s = New-Object IO.MemoryStream; $i.Save($s, [Drawing.Imaging.ImageFormat]::Png); [Convert]::ToBase64String($s.ToArray()) }`
		return clipboardTool{name: "powershell", install: "Windows PowerShell", image: []string{"-NoProfile", "-STA", "-Command", script}, decode: base64.StdEncoding.DecodeString}
	case system == "darwin":
		return clipboardTool{name: "osascript", install: "osascript", image: []string{"-e", "the clipboard as «class PNGf»"}, decode: func(printed string) ([]byte, error) {
			return hex.DecodeString(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(printed), "«data PNGf"), "»"))
		}}
	case !onX11():
		return clipboardTool{name: "wl-paste", install: "wl-clipboard", image: []string{"--type", "image/png"}, text: []string{"--no-newline", "--type", "text"}}
	}
	return clipboardTool{
		name: "xclip", install: "xclip",
		image: []string{"-selection", "clipboard", "-out", "-target", "image/png"}, text: []string{"-selection", "clipboard", "-out"},
	}
}

// ClipboardToolReadsText reports whether to leave Gio out of a paste. On X11 it starts
// the transfer of a long text and never finishes it, which can hang the clipboard's owner.
func ClipboardToolReadsText() bool {
	if !onX11() {
		return false
	}
	_, err := exec.LookPath(platformTool().name)
	return err == nil
}

// askClipboardTool returns the clipboard's text, or else the path of a new file
// holding its image, which Claude Code and Codex attach when it is pasted.
func askClipboardTool(imageDir string) clipping {
	text, image, err := ReadClipboard()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		err = fmt.Errorf("the clipboard is empty, or holds an image or a very long text; to paste those, install %s", platformTool().install)
	case err != nil:
		err = fmt.Errorf("the clipboard could not be read: %w", err)
	case image != nil:
		if text, err = saveImage(imageDir, image); err != nil {
			err = fmt.Errorf("the clipboard's image could not be saved for the program to read: %w", err)
		}
	}
	return clipping{text, err, err == nil && image != nil}
}

// ReadClipboard asks the platform's tool for the clipboard's text, where the tool reads text, and failing that for its
// image as a PNG. Text comes first because a spreadsheet offers its cells as a picture too. It blocks.
func ReadClipboard() (text string, image []byte, err error) {
	t := platformTool()
	if t.text != nil {
		// Some owners answer every request with what they have, whatever was asked for.
		if data, err := t.run(t.text); err != nil || len(data) > 0 && utf8.Valid(data) {
			return string(data), nil, err
		}
	}
	if image, err = t.run(t.image); err == nil && t.decode != nil {
		image, err = t.decode(string(image))
	}
	if !bytes.HasPrefix(image, []byte(pngSignature)) {
		image = nil
	}
	return "", image, err
}

// run returns nothing, and no error, if the clipboard has nothing of the kind asked for.
func (t clipboardTool) run(args []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), toolTime)
	defer cancel()
	command := exec.CommandContext(ctx, t.name, args...)
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(output, maxClipboardBytes+1))
	if len(data) > maxClipboardBytes {
		err = fmt.Errorf("it holds more than %d MB", maxClipboardBytes>>20)
		cancel()
	}
	switch failed := command.Wait(); {
	case err != nil || failed == nil:
		return data, err
	case ctx.Err() != nil:
		return nil, errors.New("the program that holds it did not answer; copy again")
	}
	return nil, nil
}

func saveImage(dir string, image []byte) (path string, err error) {
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", err
		}
		removeOldImages(dir)
	}
	file, err := os.CreateTemp(dir, imagePattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(image)
	return file.Name(), errors.Join(err, file.Close())
}

func removeOldImages(dir string) {
	entries, _ := os.ReadDir(dir) // whatever stays is tried again at the next paste
	for _, entry := range entries {
		ours, _ := filepath.Match(imagePattern, entry.Name())
		if info, err := entry.Info(); ours && err == nil && time.Since(info.ModTime()) > imageLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
