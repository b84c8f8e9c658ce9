package term

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Link is something in the text that can be opened: a URL, or else a file.
// The program chose it, so the caller decides which schemes and files are safe.
type Link struct {
	URL string
	// Path is as printed: it may be relative to Directory or start with ~, and may not exist.
	Path         string
	Line, Column int   // 0 if not given
	Start, End   Point // in the viewport; End is just past the link
}

var (
	urlPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:(?:https?|file|ftp|ssh)://|mailto:)[^\\s<>\"`\\x{2500}-\\x{259f}\\x{3000}-\\x{303f}\\x{ff08}-\\x{ff0c}]+")
	})
	// A path, then a place as compilers (:1:2), TypeScript ((1,2)) or Python (", line 1) write it.
	filePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`((?:\b[A-Za-z]:[\\/])?[\pL\pN_.~@+/\\-]*[\pL\pN_])(?::(\d+)(?::(\d+))?|\((\d+), ?(\d+)\)|", line (\d+))?`)
	})
)

// LinkAt returns the link under a point: an OSC 8 hyperlink, a URL or a file name.
func (t *Terminal) LinkAt(p Point) (Link, bool) {
	t.mu.Lock()
	defer t.unlock()
	at := t.placeOf(p)
	if p.RightHalf = false; t.pointOf(at) != p {
		return Link{}, false
	}
	var l line
	t.e.readLine(&l, at.row, false)
	i := l.indexAt(at)
	if i < 0 {
		return Link{}, false
	}
	link := Link{URL: l.cells[i].link}
	var cells span
	if link.URL != "" {
		cells = l.run(i, func(other int) bool { return l.cells[other].link == link.URL })
	} else if from, to := urlAt(l.text, l.cells[i].offset); from < to {
		link.URL, cells = string(l.text[from:to]), l.spanOfText(from, to)
	} else if link, from, to = fileAt(l.text, l.cells[i].offset); from < to {
		cells = l.spanOfText(from, to)
	} else {
		return Link{}, false
	}
	link.Start, link.End = t.pointOf(cells.start), t.pointOf(cells.end)
	return link, true
}

func urlAt(text []byte, offset int) (from, to int) {
	for _, match := range urlPattern().FindAllIndex(text, -1) {
		from, to = match[0], match[0]+urlLength(text[match[0]:match[1]])
		if from <= offset && offset < to {
			return from, to
		}
	}
	return 0, 0
}

// urlLength leaves out what belongs to the sentence: a bracket that the URL did not open,
// and punctuation at its end.
func urlLength(url []byte) int {
	depth := 0
	for i, c := range url {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth < 0 {
			url = url[:i]
			break
		}
	}
	return len(bytes.TrimRight(url, ".,:;!?'*"))
}

func fileAt(text []byte, offset int) (link Link, from, to int) {
	for _, match := range filePattern().FindAllSubmatchIndex(text, -1) {
		if offset < match[0] || offset >= match[1] {
			continue
		}
		link.Path = string(text[match[2]:match[3]])
		number := &link.Line
		for group := 4; group < len(match); group += 2 {
			if match[group] >= 0 {
				*number, _ = strconv.Atoi(string(text[match[group]:match[group+1]]))
				number = &link.Column
			}
		}
		if looksLikeFile(link) {
			return link, match[0], match[1]
		}
	}
	return Link{}, 0, 0
}

// looksLikeFile tells main.go and Makefile:3 from a word, a time, a date and an address.
func looksLikeFile(link Link) bool {
	hasLetter := strings.ContainsFunc(link.Path, unicode.IsLetter)
	dot := strings.LastIndexByte(link.Path, '.')
	hasExtension := dot >= 0 && strings.ContainsFunc(link.Path[dot:], unicode.IsLetter)
	return hasLetter && (hasExtension || link.Line > 0 || strings.ContainsAny(link.Path, `/\`))
}
