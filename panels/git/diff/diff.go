// Package diff is a set of changes as a reviewer reads it: files, hunks, lines,
// changed words, and comments on them. It starts no process.
package diff

// Change is what happened to a file as a whole.
type Change uint8

const (
	Modified Change = iota
	Added
	Deleted
	Renamed
)

// The modes, as git writes them, of what is not an ordinary file.
const (
	ModeExecutable = "100755"
	ModeLink       = "120000"
	ModeRepository = "160000"
)

// File is one file's changes. Its paths are the bytes that git holds, with slashes.
type File struct {
	Path string
	// OldPath differs from Path only in a rename.
	OldPath string
	Change  Change
	// OldMode is empty for an added file, Mode for a deleted one, and both for a bare rename.
	OldMode, Mode  string
	Binary         bool
	Added, Removed int
	Hunks          []Hunk
}

// Hunk is a run of changed lines with their context.
type Hunk struct {
	// Heading is the nearest line above that opens a function or a section.
	Heading string
	Lines   []Line
}

// Line is one line of a hunk.
type Line struct {
	// Text has no sign and no line ending.
	Text string
	// Old and New count from 1, and are 0 on the side that lacks the line.
	Old, New int
	Ending   Ending
}

// Ending is how a line ends.
type Ending uint8

const (
	LF Ending = iota
	CRLF
	// NoEnding is the last line of a file that stops short of a line break.
	NoEnding
)

// IsAdded reports whether only the new side has the line.
func (l Line) IsAdded() bool { return l.Old == 0 }

// IsRemoved reports whether only the old side has the line.
func (l Line) IsRemoved() bool { return l.New == 0 }

// Sign is "+", "-" or a space.
func (l Line) Sign() string {
	switch {
	case l.IsAdded():
		return "+"
	case l.IsRemoved():
		return "-"
	}
	return " "
}

// NoLine stands in a Pair for the side that has nothing to show.
const NoLine = -1

// Pair is one row of a side-by-side view, as indexes into a hunk's lines. They
// are equal for a line of context.
type Pair struct{ Old, New int }

// Pairs sets each run of removed lines beside the added lines that follow it.
func (h Hunk) Pairs() []Pair {
	pairs := make([]Pair, 0, len(h.Lines))
	for i := 0; i < len(h.Lines); {
		removed, added := i, i
		for added < len(h.Lines) && h.Lines[added].IsRemoved() {
			added++
		}
		for i = added; i < len(h.Lines) && h.Lines[i].IsAdded(); {
			i++
		}
		if i == removed {
			pairs = append(pairs, Pair{i, i})
			i++
			continue
		}
		for n := range max(added-removed, i-added) {
			pairs = append(pairs, Pair{below(removed+n, added), below(added+n, i)})
		}
	}
	return pairs
}

func below(index, end int) int {
	if index < end {
		return index
	}
	return NoLine
}
