package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"quay/term/exactjson"
)

// WritePrivate replaces a file with one that only the user can read, making
// its folder if need be. A crash leaves the old contents or the new, never a
// mix. A symbolic link, as into a repository of dot-files, stays a link.
func WritePrivate(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
		// The replacement takes over the old file's mode.
		if err := os.Chmod(path, 0o600); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return replaceFile(path, data)
}

// versioned wraps a stored value with the version of its format.
type versioned[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// SaveJSON stores value with WritePrivate, under a format version.
func SaveJSON[T any](path string, version int, value T) error {
	var indented bytes.Buffer
	data, err := exactjson.Marshal(versioned[T]{version, value})
	if err == nil {
		err = json.Indent(&indented, data, "", "  ")
	}
	if err == nil {
		err = WritePrivate(path, append(indented.Bytes(), '\n'))
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return nil
}

// LoadJSON reads what SaveJSON stored. A missing file gives the zero value.
// After an error the caller must not save over the file: it may be a newer
// Quay's, or one that the user can repair.
func LoadJSON[T any](path string, version int) (T, error) {
	var stored versioned[T]
	data, err := ReadText(path, maxStoredSize)
	if errors.Is(err, fs.ErrNotExist) {
		return stored.Data, nil
	}
	if err == nil {
		err = exactjson.Unmarshal(data, &stored)
	}
	var zero T
	switch {
	case stored.Version > version:
		return zero, fmt.Errorf("%s: %w", path, newerFormat(stored.Version, version))
	case err != nil:
		return zero, fmt.Errorf("cannot read %s; repair it or move it away: %w", path, err)
	case stored.Version != version:
		return zero, fmt.Errorf("cannot read %s, whose format version is %d and not %d; repair it or move it away", path, stored.Version, version)
	}
	return stored.Data, nil
}

func newerFormat(found, known int) error {
	return fmt.Errorf("this file has format version %d, and this Quay reads up to %d; upgrade Quay", found, known)
}

const (
	maxStoredSize   = 64 << 20
	maxSettingsSize = 4 << 20
)

// AsText gives UTF-8 with no byte-order mark, from UTF-8 or from UTF-16 that starts with one.
// Every text file that a user hands to Quay passes through it.
func AsText(saved io.Reader) io.Reader {
	return transform.NewReader(saved, unicode.BOMOverride(transform.Nop))
}

// ReadText reads a file through AsText.
func ReadText(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(AsText(file), limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	}
	return text, err
}
