package sqlite

import (
	"encoding/binary"
	"math"
)

// record is a row or an index's entry. What is not on its node's page is read only as far as it is needed.
type record struct {
	snapshot *Snapshot
	size     int
	loaded   []byte
	// overflow is the page on which it goes on after loaded.
	overflow uint32
}

// The types of a stored value. From firstBlob on, a type gives the length of a blob or a text.
const (
	typeNull  = 0
	typeFloat = 7
	typeOne   = 9
	firstBlob = 12
)

// load reports whether the first size bytes are there.
func (r *record) load(size int64) bool {
	s := r.snapshot
	for s.sound(size >= 0 && size <= int64(r.size)) && len(r.loaded) < int(size) {
		page := make([]byte, s.usable)
		s.readPage(r.overflow, page)
		r.overflow, r.loaded = binary.BigEndian.Uint32(page), append(r.loaded, page[4:]...)
	}
	return s.err == nil
}

// value returns at most limit bytes of a column, and its type. A row that is older than the column has null there.
// last is the number of the last column that was passed.
func (r *record) value(column, limit int) (data []byte, kind int64, last int) {
	at, rest := varint(r.loaded)
	typesFrom := int64(len(r.loaded) - len(rest))
	if column < 0 || !r.snapshot.sound(at >= typesFrom) || !r.load(at) {
		return nil, typeNull, 0
	}
	for types := r.loaded[typesFrom:at]; len(types) > 0; last++ {
		kind, types = varint(types)
		size := (kind - firstBlob) / 2
		if kind >= 0 && kind < firstBlob {
			size = int64([firstBlob]byte{0, 1, 2, 3, 4, 6, 8, 8}[kind])
		}
		if !r.snapshot.sound(size >= 0 && size <= int64(r.size)-at) {
			break
		}
		if end := at + min(size, int64(limit)); last == column && r.load(end) {
			return r.loaded[at:end], kind, last
		}
		at += size
	}
	return nil, typeNull, last - 1
}

func (r *record) text(column, limit int) []byte {
	if data, kind, _ := r.value(column, limit); kind >= firstBlob {
		return data
	}
	return nil
}

func (r *record) integer(column int) (value int64) {
	data, kind, _ := r.value(column, 8)
	switch {
	case kind == typeOne:
		return 1
	case kind == typeFloat:
		return int64(math.Float64frombits(binary.BigEndian.Uint64(data)))
	case kind >= firstBlob || len(data) == 0:
		return 0
	}
	value = int64(int8(data[0]))
	for _, b := range data[1:] {
		value = value<<8 | int64(b)
	}
	return value
}

// rowOfEntry is the row to which an index's entry points.
func (r *record) rowOfEntry() int64 {
	_, _, last := r.value(math.MaxInt, 0)
	return r.integer(last)
}
