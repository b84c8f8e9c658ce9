package memory

import (
	bolt "go.etcd.io/bbolt"
	"golang.org/x/sys/unix"
)

// dropMapped gives back the pages of cards.db that have been read, so that a pass over a long history does not
// leave it all resident. They are read-only and stay in the system's cache. The transaction pins the mapping.
func dropMapped(tx *bolt.Tx) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), unix.MADV_DONTNEED) // It is only advice.
}
