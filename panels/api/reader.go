package api

import (
	"context"
	"path"
	"strings"

	"quay/agents"
)

// ReaderKind is the kind of a panel that shows one file. Its Opener is the agent that it was opened beside.
const ReaderKind agents.Kind = "reader"

// MaxReadBytes is the size of the largest file that a reader shows.
const MaxReadBytes = 16 << 20

// Reading is what a reader panel is on.
type Reading struct {
	Position
	// Revision grows when the file may have changed, and Visit each time that the panel is sent somewhere.
	Revision, Visit int
}

// FileContents is a file as a reader shows it.
type FileContents struct {
	// Name is its path from the folder that it was asked for in, or its whole path if it is outside that.
	Name string
	// Data is UTF-8, with no byte-order mark, if the file was saved with one.
	Data   []byte
	Binary bool
}

// Reader shows files, and finds them by name. Its methods block.
type Reader interface {
	// Show gives the keyboard to a reader on a file: the one that was opened for that panel, which
	// may be "", or else a new one beside the focused pane. dir is a folder of its project.
	Show(at Position, dir, panel string) (id string, err error)
	// Read returns a regular file of at most MaxReadBytes.
	Read(path, dir string) (FileContents, error)
	// Find returns the files of the checkout around dir whose names best match a query, best first.
	// They are named from its top, with slashes. Files that git ignores are left out.
	Find(ctx context.Context, dir, query string) (checkout string, names []string, err error)
}

func hasExtension(name, extensions string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension != "" && strings.Contains(extensions+" ", extension+" ")
}

// IsMarkdown and IsImage judge a file by its name.
func IsMarkdown(name string) bool { return hasExtension(name, ".md .markdown .mdx") }
func IsImage(name string) bool    { return hasExtension(name, ".png .jpg .jpeg .gif .webp .bmp") }

// IsProse reports whether a file's long lines are sentences.
func IsProse(name string) bool {
	return IsMarkdown(name) || hasExtension(name, ".txt .rst .adoc .org .tex")
}
