package identity

import (
	"os"

	"golang.org/x/sys/windows"
)

func readID(path string) fileID {
	file, err := os.Open(path)
	if err != nil {
		return fileID{}
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return fileID{}
	}
	number := uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
	return fileID{Disk: uint64(info.VolumeSerialNumber), Number: number, Born: max(0, info.CreationTime.Nanoseconds())}
}
