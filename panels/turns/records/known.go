package records

import (
	"encoding/binary"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"go.etcd.io/bbolt"
)

// A checkout's known paths are stored in order, a batch of neighbours under the last one's name.
// A key for each path would make storing them the slowest part of a first record.
const maxBatch = 128

// A known path is its version at the last record, and the stamp that it had on the disk then.
type known struct {
	Version
	// stamp is 0 if the file has to be read again.
	stamp uint64
	// While a loan is open, the version has no hash.
	loan
}

// appendKnown writes the path and a NUL, the kind, mode and stamp, the length of the loan's id, and the loan or else the hash.
func appendKnown(batch []byte, name string, k known) []byte {
	batch = append(append(batch, name...), 0, byte(k.Kind))
	batch = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(batch, uint32(k.Mode)), k.stamp)
	if batch = append(batch, byte(len(k.object))); k.isOpen() {
		return append(binary.BigEndian.AppendUint32(batch, k.size), k.object...)
	}
	return append(batch, k.Hash[:]...)
}

// knownIn panics at a damaged batch, as bbolt does at a damaged page.
func knownIn(batch []byte) iter.Seq2[string, known] {
	return func(yield func(string, known) bool) {
		// The names and ids share one copy, which outlives the transaction.
		text := string(batch)
		for at := 0; at < len(text); {
			name, _, _ := strings.Cut(text[at:], "\x00")
			facts := batch[at+len(name)+1 : len(batch) : len(batch)]
			k := known{Version: Version{Kind: Kind(facts[0]), Mode: fs.FileMode(binary.BigEndian.Uint32(facts[1:]))}, stamp: binary.BigEndian.Uint64(facts[5:])}
			at += len(name) + 15
			if idBytes := int(facts[13]); idBytes > 0 {
				k.loan, at = loan{text[at+4 : at+4+idBytes], binary.BigEndian.Uint32(facts[14:])}, at+4+idBytes
			} else {
				k.Hash, at = Hash(facts[14:]), at+len(k.Hash)
			}
			if !yield(name, k) {
				return
			}
		}
	}
}

// knownFrom gives a checkout's known paths in order, from first on.
func knownFrom(checkout *bbolt.Bucket, first string) iter.Seq2[string, known] {
	return func(yield func(string, known) bool) {
		cursor := checkout.Bucket(knownBucket).Cursor()
		for key, batch := cursor.Seek([]byte(first)); key != nil; key, batch = cursor.Next() {
			for name, k := range knownIn(batch) {
				if name >= first && !yield(name, k) {
					return
				}
			}
		}
	}
}

// putKnown stores the present version of entries, which are in order, and forgets those that are gone or ignored.
func putKnown(checkout *bbolt.Bucket, entries []*entry) error {
	batches := checkout.Bucket(knownBucket)
	batches.FillPercent = 0.9
	for len(entries) > 0 {
		cursor, count := batches.Cursor(), len(entries)
		key, batch := cursor.Seek([]byte(entries[0].path))
		if key == nil {
			// Last never returns if this transaction has emptied a bucket of several pages.
			if first, _ := cursor.First(); first != nil {
				key, batch = cursor.Last()
			}
		} else if past := slices.IndexFunc(entries, func(e *entry) bool { return e.path > string(key) }); past >= 0 {
			count = past
		}
		all := withKnown(entries[:count], batch)
		if key != nil {
			if err := batches.Delete(key); err != nil {
				return err
			}
		}
		if err := putBatches(batches, all); err != nil {
			return err
		}
		entries = entries[count:]
	}
	return nil
}

// withKnown adds to entries the other paths of a batch, and leaves out those that are not to be kept.
func withKnown(entries []*entry, batch []byte) []*entry {
	all := make([]*entry, 0, len(entries)+maxBatch)
	for name, k := range knownIn(batch) {
		for len(entries) > 0 && entries[0].path < name {
			all, entries = append(all, entries[0]), entries[1:]
		}
		if len(entries) == 0 || entries[0].path != name {
			all = append(all, &entry{path: name, now: k, listed: true})
		}
	}
	return slices.DeleteFunc(append(all, entries...), func(e *entry) bool { return e.now.Kind == Absent || !e.listed && e.now.Kind != Folder })
}

// putBatches makes them of even size, so that a full one that grows leaves no scrap.
func putBatches(batches *bbolt.Bucket, entries []*entry) error {
	var buffer []byte
	for left := (len(entries) + maxBatch - 1) / maxBatch; left > 0; left-- {
		count := len(entries) / left
		buffer = buffer[:0]
		for _, e := range entries[:count] {
			buffer = appendKnown(buffer, e.path, e.now)
		}
		if err := batches.Put([]byte(entries[count-1].path), slices.Clone(buffer)); err != nil {
			return err
		}
		entries = entries[count:]
	}
	return nil
}
