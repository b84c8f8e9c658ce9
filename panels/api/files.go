package api

// Position is a place in a file. A line or column of 0 is the first.
type Position struct {
	Path         string
	Line, Column int
}

// Files is the disk of the machine that the projects are on. Paths are absolute, and every method blocks.
type Files interface {
	// List names the folders in dir, each ending in a separator, and its files too if withFiles is set.
	List(dir string, withFiles bool) (names []string, err error)
	// Match returns the file that path names. With several set, a path that names nothing is taken
	// as a pattern. Anything but a regular file is refused.
	Match(path string, several bool) ([]string, error)
	// Edit opens the user's editor in a focused panel that starts in dir. The panel closes when the
	// editor ends, unless it failed: then its screen says why.
	Edit(at Position, dir string) error
}
