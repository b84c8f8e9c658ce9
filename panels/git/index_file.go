package git

import (
	"encoding/binary"
	"errors"
	"strings"
	"time"
)

// IndexEntry is a regular file as git last saw it.
type IndexEntry struct {
	Path string
	// Object is the id of its blob, as bytes.
	Object string
	// Changed and Written are its two times, in Unix nanoseconds. Git keeps the low bits of Inode and Size.
	Changed, Written int64
	Inode, Size      uint32
}

var errBadIndex = errors.New("git's index is damaged, or of a version that Quay does not read")

// parseIndex reads versions 2 to 4, as gitformat-index(5) has them; no command of git prints an entry's
// times in a form that is promised to stay. It leaves out conflicts, links and submodules, and what
// a split index keeps in its other file.
func parseIndex(data []byte, idBytes int) ([]IndexEntry, error) {
	const header, facts, extended, stage, regular = 12, 40, 0x4000, 0x3000, 0o10
	if len(data) < header || string(data[:4]) != "DIRC" {
		return nil, errBadIndex
	}
	word := func(at int) uint32 { return binary.BigEndian.Uint32(data[at:]) }
	moment := func(at int) int64 { return int64(word(at))*int64(time.Second) + int64(word(at+4)) }
	version, count := word(4), int64(word(8))
	if version < 2 || version > 4 || count > int64(len(data)/(facts+idBytes)) {
		return nil, errBadIndex
	}
	text, entries, name := string(data), make([]IndexEntry, 0, count), ""
	for at := header; count > 0; count-- {
		next := at + facts + idBytes + 2
		if next > len(data) {
			return nil, errBadIndex
		}
		flags := binary.BigEndian.Uint16(data[next-2:])
		if flags&extended != 0 {
			next += 2
		}
		// Version 4 says how much of the name before to drop. Each further byte of that number adds one.
		dropped := len(name)
		if version == 4 {
			dropped = -1
			for more := true; more; next++ {
				if next >= len(data) || dropped > len(name) {
					return nil, errBadIndex
				}
				dropped, more = (dropped+1)<<7|int(data[next]&0x7f), data[next]&0x80 != 0
			}
		}
		rest, _, ended := strings.Cut(text[min(next, len(text)):], "\x00")
		if !ended || dropped > len(name) || len(name)-dropped+len(rest) > maxIndexName {
			return nil, errBadIndex
		}
		name, next = name[:len(name)-dropped]+rest, next+len(rest)+1
		if word(at+24)>>12 == regular && flags&stage == 0 && name != "" {
			entries = append(entries, IndexEntry{name, text[at+facts : at+facts+idBytes], moment(at), moment(at + 8), word(at + 20), word(at + 36)})
		}
		if version < 4 {
			next = at + (next-at+7)&^7
		}
		at = next
	}
	return entries, nil
}

// maxIndexName is the longest path that a system opens. Names in version 4 could otherwise grow with the square of the file.
const maxIndexName = 4096
