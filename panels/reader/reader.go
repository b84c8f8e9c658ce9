// Package reader is the kind of panel that shows one file and follows it, and finds files by name.
package reader

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/paths"
	"quay/panels/settings"
)

// Reader implements api.Reader and feature.Kind.
type Reader struct {
	workspace feature.Workspace
	names     names
}

// New starts nothing yet.
func New(workspace feature.Workspace) *Reader { return &Reader{workspace: workspace} }

// IDPrefix implements feature.Kind.
func (r *Reader) IDPrefix() string { return "reader" }

// Check implements feature.Kind.
func (r *Reader) Check(feature.Request) error {
	return errors.New("A reader is opened on a file, from the window's palette or with Ctrl+click.")
}

// Start implements feature.Kind.
func (r *Reader) Start(_ feature.Entry, request feature.Request) (feature.Panel, error) {
	return nil, r.Check(request)
}

// Restore implements feature.Kind.
func (r *Reader) Restore(_ feature.Entry, restored feature.Restored) (feature.Panel, error) {
	p := r.newPanel(restored.Checkout, restored.Opener)
	p.goTo(api.Position{Path: restored.File})
	return p, nil
}

// Show implements api.Reader.
func (r *Reader) Show(at api.Position, dir, opener string) (string, error) {
	at.Path = filepath.Clean(at.Path)
	if err := checkReadable(at.Path); err != nil {
		return "", err
	}
	made := false
	id, err := r.workspace.ShowCompanion(api.Spec{Kind: api.ReaderKind, Dir: dir},
		func(p *api.Panel, place git.Place) bool { return p.Opener == opener && p.Checkout == place.Checkout },
		func(_ feature.Entry, place git.Place) (feature.Panel, error) {
			p := r.newPanel(place, opener)
			p.goTo(at)
			made = true
			return p, nil
		})
	if p, open := r.workspace.Surface(id).(*panel); open && !made {
		p.goTo(at)
	}
	return id, err
}

// checkReadable refuses a pipe or a device, which opening may wait for.
func checkReadable(path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("There is no file %s.", paths.Short(path))
	case err != nil:
		return fmt.Errorf("%s cannot be read: %w.", paths.Short(path), errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a file.", paths.Short(path))
	case info.Size() > api.MaxReadBytes:
		return fmt.Errorf("%s is over %d MiB, which is the most that the reader shows.", paths.Short(path), api.MaxReadBytes>>20)
	}
	return nil
}

// Read implements api.Reader.
func (r *Reader) Read(path, dir string) (contents api.FileContents, err error) {
	if err := checkReadable(path); err != nil {
		return contents, err
	}
	file, err := os.Open(path)
	if err != nil {
		return contents, err
	}
	defer file.Close()
	if contents.Data, err = io.ReadAll(io.LimitReader(file, api.MaxReadBytes)); err == nil && !api.IsImage(path) {
		contents.Data, err = io.ReadAll(settings.AsText(bytes.NewReader(contents.Data)))
	}
	contents.Name, contents.Binary = path, git.IsBinary(contents.Data)
	if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
		contents.Name = filepath.ToSlash(inside)
	}
	return contents, err
}
