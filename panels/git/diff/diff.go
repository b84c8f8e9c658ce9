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
	// Conflicted is a file that a merge or a rebase has left for someone to resolve.
	Conflicted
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
	OldMode, Mode string
	// Objects are the starts of git's names for the old contents and the new, if those differ.
	Objects        string
	Binary         bool
	Added, Removed int
	Hunks          []Hunk
	// Endings are those of the lines of Hunks, and LastNumber is their largest number.
	Endings    Endings
	LastNumber int
}

// Version differs whenever the file's changes do.
func (f File) Version() string { return f.Objects + " " + f.OldMode + " " + f.Mode + " " + f.OldPath }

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

// Endings is a set of them.
type Endings uint8

// Has reports whether an ending is in the set.
func (e Endings) Has(ending Ending) bool { return e&(1<<ending) != 0 }

// Number is the line's on the old side, or on the new.
func (l Line) Number(old bool) int {
	if old {
		return l.Old
	}
	return l.New
}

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
