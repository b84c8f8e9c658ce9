package termview

import (
	"bytes"
	"cmp"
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
	toolTime          = 10 * time.Second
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
}

// clipboardTool is the platform's program for what Gio's clipboard cannot read.
type clipboardTool struct {
	name, debianPackage string
	image, text         []string // arguments; no text where Gio reads all text
	decode              func(string) ([]byte, error)
}

func platformTool() clipboardTool {
	switch {
	case system == "windows":
		const script = `Add-Type -AssemblyName System.Windows.Forms; $i = [Windows.Forms.Clipboard]::GetImage(); ` +
			`if ($i) { $s = New-Object IO.MemoryStream; $i.Save($s, [Drawing.Imaging.ImageFormat]::Png); [Convert]::ToBase64String($s.ToArray()) }`
		return clipboardTool{name: "powershell", image: []string{"-NoProfile", "-STA", "-Command", script}, decode: base64.StdEncoding.DecodeString}
	case system == "darwin":
		return clipboardTool{name: "osascript", image: []string{"-e", "the clipboard as «class PNGf»"}, decode: func(printed string) ([]byte, error) {
			return hex.DecodeString(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(printed), "«data PNGf"), "»"))
		}}
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return clipboardTool{name: "wl-paste", debianPackage: "wl-clipboard", image: []string{"--type", "image/png"}, text: []string{"--no-newline", "--type", "text"}}
	}
	return clipboardTool{
		name: "xclip", debianPackage: "xclip",
		image: []string{"-selection", "clipboard", "-out", "-target", "image/png"}, text: []string{"-selection", "clipboard", "-out"},
	}
}

// askClipboardTool returns the path of a new file holding the clipboard's image,
// which Claude Code, Codex and OpenCode attach when it is pasted, or else its text.
func askClipboardTool(imageDir string) clipping {
	tool := platformTool()
	image, err := tool.run(tool.image)
	if errors.Is(err, exec.ErrNotFound) {
		return clipping{err: fmt.Errorf("the clipboard is empty, or holds an image or a very long text; to paste those, install %s", cmp.Or(tool.debianPackage, tool.name))}
	}
	if err == nil && tool.decode != nil {
		image, err = tool.decode(string(image))
	}
	if err != nil {
		return clipping{err: fmt.Errorf("the clipboard could not be read: %w", err)}
	}
	if bytes.HasPrefix(image, []byte(pngSignature)) {
		path, err := saveImage(imageDir, image)
		if err != nil {
			return clipping{err: fmt.Errorf("the clipboard's image could not be saved for the program to read: %w", err)}
		}
		return clipping{text: path}
	}
	if tool.text == nil {
		return clipping{}
	}
	text, err := tool.run(tool.text)
	if err == nil && !utf8.Valid(text) {
		err = errors.New("it holds neither text nor a PNG image")
	}
	if err != nil {
		return clipping{err: fmt.Errorf("the clipboard could not be read: %w", err)}
	}
	return clipping{text: string(text)}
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
	if failed := command.Wait(); failed != nil && err == nil {
		return nil, ctx.Err()
	}
	return data, err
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
