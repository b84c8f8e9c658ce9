package identity

import (
	"time"

	"golang.org/x/sys/unix"
)

func readID(path string) fileID {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil {
		return fileID{}
	}
	id := fileID{Disk: unix.Mkdev(stat.Dev_major, stat.Dev_minor), Number: stat.Ino}
	if stat.Mask&unix.STATX_BTIME != 0 {
		id.Born = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)).UnixNano()
	}
	return id
}
