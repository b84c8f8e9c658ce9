package identity

import "golang.org/x/sys/unix"

func readID(path string) fileID {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return fileID{}
	}
	return fileID{Disk: uint64(stat.Dev), Number: stat.Ino, Born: max(0, stat.Btim.Nano())}
}
