package diff

import (
	"fmt"
	"strconv"
	"strings"
)

// Parse reads a patch as git's plumbing prints it, with the prefixes a/ and b/.
// The hunks of the result share the patch's memory. Nothing else does, so a path
// that is kept does not keep the patch. The diff libraries allocate for each line,
// which for short lines comes to many times the patch.
func Parse(patch string) ([]File, error) {
	var files []File
	p := parser{rest: patch}
	for p.rest != "" {
		line := p.next()
		if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			path := twiceNamed(strings.Clone(names))
			files = append(files, File{Path: path, OldPath: path})
			continue
		}
		if len(files) == 0 {
			continue
		}
		file := &files[len(files)-1]
		if !strings.HasPrefix(line, "@@ ") {
			file.readHeader(strings.Clone(line))
		} else if !p.readHunk(file, line) {
			return nil, fmt.Errorf("git's diff of %q cannot be read at %.80q", file.Path, line)
		}
	}
	return files, nil
}

type parser struct{ rest string }

func (p *parser) next() (line string) {
	line, p.rest, _ = strings.Cut(p.rest, "\n")
	return line
}

// twiceNamed reads "a/NAME b/NAME". A name may hold " b/", so only the length
// tells where it ends. The names of a rename differ, and follow in its headers.
func twiceNamed(names string) string {
	return strings.TrimPrefix(unquote(names[:len(names)/2]), "a/")
}

// unquote undoes git's quoting, whose escapes are a subset of Go's.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

func (f *File) readHeader(line string) {
	var value string
	is := func(header string) (found bool) {
		value, found = strings.CutPrefix(line, header)
		return found
	}
	switch {
	case is("new file mode "):
		f.Change, f.Mode = Added, value
	case is("deleted file mode "):
		f.Change, f.OldMode = Deleted, value
	case is("old mode "):
		f.OldMode = value
	case is("new mode "):
		f.Mode = value
	case is("rename from "):
		f.Change, f.OldPath = Renamed, unquote(value)
	case is("rename to "):
		f.Path = unquote(value)
	case is("index "):
		names, mode, unchanged := strings.Cut(value, " ")
		old, now, _ := strings.Cut(names, "..")
		// Git lengthens them as a repository grows.
		if f.Objects = fmt.Sprintf("%.7s..%.7s", old, now); unchanged {
			f.OldMode, f.Mode = mode, mode
		}
	case is("Binary files "):
		f.Binary = true
	}
}

// readHunk takes as many lines as the header counts, whatever they hold.
func (p *parser) readHunk(file *File, header string) bool {
	ranges, heading, _ := strings.Cut(strings.TrimPrefix(header, "@@ -"), " @@")
	before, after, _ := strings.Cut(ranges, " +")
	old, oldLeft, oldOK := readRange(before)
	now, nowLeft, nowOK := readRange(after)
	if !oldOK || !nowOK || oldLeft+nowLeft == 0 {
		return false
	}
	r := reader{p.rest, mark{old: int32(old), new: int32(now)}}
	hunk := Hunk{Heading: strings.TrimSpace(heading), start: r.mark}
	for last := r.mark; oldLeft > 0 || nowLeft > 0; {
		switch r.sign() {
		case ' ':
			oldLeft, nowLeft = oldLeft-1, nowLeft-1
		case '-':
			oldLeft, file.Removed = oldLeft-1, file.Removed+1
		case '+':
			nowLeft, file.Added = nowLeft-1, file.Added+1
		default:
			return false
		}
		if oldLeft < 0 || nowLeft < 0 {
			return false
		}
		file.Endings |= 1 << r.next().Ending
		if r.line-last.line >= markLines || r.offset-last.offset >= markBytes {
			if last = r.mark; hunk.index == nil {
				hunk.index = new(index)
			}
			hunk.index.marks = append(hunk.index.marks, last)
		}
	}
	hunk.body, hunk.lines, p.rest = p.rest[:r.offset], r.line, p.rest[r.offset:]
	hunk.countPairs()
	file.Hunks, file.LastNumber = append(file.Hunks, hunk), max(file.LastNumber, int(r.old)-1, int(r.new)-1)
	return true
}

// readRange reads "START,COUNT", or "START" for one line.
func readRange(text string) (start, count int, ok bool) {
	first, length, counted := strings.Cut(text, ",")
	if !counted {
		length = "1"
	}
	from, fromErr := strconv.ParseUint(first, 10, 30)
	lines, linesErr := strconv.ParseUint(length, 10, 30)
	return int(from), int(lines), fromErr == nil && linesErr == nil && (from > 0 || lines == 0)
}
