package launch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/settings"
)

const (
	maxImageBytes = 20 << 20
	// imageLife is long, as a draft or a Next item may name an image.
	imageLife = 90 * 24 * time.Hour
)

// imageMark stands for a pasted image in a prompt, and holds the name of its file.
var imageMark = regexp.MustCompile(`\[image-[0-9a-f]{8}\]`)

func (l *Launcher) imageFolder() string { return filepath.Join(l.workspace.Folders.Data, "images") }

// KeepImage stores a pasted image, and returns the mark that stands for it in a prompt.
func (l *Launcher) KeepImage(png []byte) (mark string, err error) {
	if len(png) > maxImageBytes {
		return "", fmt.Errorf("The image has %d MB and the limit is %d.", len(png)>>20, maxImageBytes>>20)
	} else if !bytes.HasPrefix(png, []byte("\x89PNG\r\n\x1a\n")) {
		return "", errors.New("The pasted image is not a PNG.")
	}
	for _, old := range folder.List(l.imageFolder(), ".png") {
		if info, err := os.Stat(old); err == nil && time.Since(info.ModTime()) > imageLife {
			_ = os.Remove(old) // It is tried again at the next paste.
		}
	}
	name := feature.NewID("image")
	return "[" + name + "]", settings.WritePrivate(filepath.Join(l.imageFolder(), name+".png"), png)
}

// ImagePaths puts the path of its file in place of each mark, and lists those. It touches no disk.
func (l *Launcher) ImagePaths(prompt string) (text string, paths []string) {
	text = imageMark.ReplaceAllStringFunc(prompt, func(mark string) string {
		path := filepath.Join(l.imageFolder(), mark[1:len(mark)-1]+".png")
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
		return path
	})
	return text, paths
}
