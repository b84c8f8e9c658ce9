package sqlite

import (
	"encoding/binary"
	"sort"
)

// The kinds of page in a B-tree.
const (
	indexBranch = 2
	tableBranch = 5
	indexLeaf   = 10
	tableLeaf   = 13
)

// node is one page of a B-tree. header is its part from the node's own header on.
type node struct {
	page, header, pointers []byte
	kind                   byte
}

func (n node) isBranch() bool { return n.kind == indexBranch || n.kind == tableBranch }
func (n node) cells() int     { return len(n.pointers) / 2 }

func (s *Snapshot) node(number uint32) (n node) {
	if n.page = s.branches[number]; n.page == nil {
		n.page = make([]byte, s.usable)
		s.readPage(number, n.page)
	}
	if n.header = n.page; number == 1 {
		n.header = n.page[headerBytes:]
	}
	n.kind = n.header[0]
	start := 8
	if n.isBranch() {
		start, s.branches[number] = 12, n.page
	}
	end := start + 2*int(binary.BigEndian.Uint16(n.header[3:]))
	if !s.sound((n.isBranch() || n.kind == indexLeaf || n.kind == tableLeaf) && end <= len(n.header)) {
		return node{}
	}
	n.pointers = n.header[start:end]
	return n
}

// cell is one entry of a node. A branch's has the child that comes before it, a table's has a row id, and all
// but a table's branch have a record.
type cell struct {
	child uint32
	rowID int64
	record
}

func (s *Snapshot) cell(n node, i int) (c cell) {
	c.snapshot = s
	at := int(binary.BigEndian.Uint16(n.pointers[2*i:]))
	if !s.sound(at+4 <= len(n.page)) {
		return c
	}
	data := n.page[at:]
	if n.isBranch() {
		c.child, data = binary.BigEndian.Uint32(data), data[4:]
	}
	var size int64
	if n.kind != tableBranch {
		size, data = varint(data)
	}
	if n.kind == tableBranch || n.kind == tableLeaf {
		c.rowID, data = varint(data)
	}
	if !s.sound(size >= 0 && size <= int64(s.pages)*int64(s.pageSize)) {
		return c
	}
	local := s.localBytes(int(size), n.kind)
	if spills := local < int(size); !spills && s.sound(local <= len(data)) {
		c.size, c.loaded = local, data[:local:local]
	} else if spills && s.sound(local+4 <= len(data)) {
		c.size, c.loaded, c.overflow = int(size), data[:local:local], binary.BigEndian.Uint32(data[local:])
	}
	return c
}

// localBytes is how much of a record of that size is on its node's page.
func (s *Snapshot) localBytes(size int, kind byte) int {
	most, least := (s.usable-12)*64/255-23, (s.usable-12)*32/255-23
	if kind == tableLeaf {
		most = s.usable - 35
	}
	if size <= most {
		return size
	}
	if filling := least + (size-least)%(s.usable-4); filling <= most {
		return filling
	}
	return least
}

// walk visits a tree's records in order, from the first for which from holds, until visit returns false.
func (s *Snapshot) walk(root uint32, from, visit func(*cell) bool) {
	const maxDepth = 20
	// A damaged tree can lead to a page twice, and so have no end.
	budget := s.pages
	var descend func(number uint32, depth int) bool
	descend = func(number uint32, depth int) bool {
		if !s.sound(depth < maxDepth && budget > 0) {
			return false
		}
		budget--
		n := s.node(number)
		for i := sort.Search(n.cells(), func(i int) bool { return from(new(s.cell(n, i))) }); i < n.cells(); i++ {
			c := s.cell(n, i)
			if s.err != nil || n.isBranch() && !descend(c.child, depth+1) || n.kind != tableBranch && !visit(&c) {
				return false
			}
		}
		return !n.isBranch() || descend(binary.BigEndian.Uint32(n.header[8:]), depth+1)
	}
	descend(root, 0)
}

func fromFirst(*cell) bool { return true }

// varint reads SQLite's own form: big-endian groups of seven bits, and all eight of a ninth byte. It gives -1 for
// one that is cut short.
func varint(data []byte) (value int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return value<<8 | int64(b), data[i+1:]
		}
		if value = value<<7 | int64(b&0x7f); b < 0x80 {
			return value, data[i+1:]
		}
	}
	return -1, nil
}
