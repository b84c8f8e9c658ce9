package sqlite

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"os"
)

const (
	logHeaderBytes   = 32
	frameHeaderBytes = 24
	// logMagic has its last bit set if the checksums are of big-endian words.
	logMagic = 0x377f0682
)

type logHeader [logHeaderBytes]byte

// log is the committed part of a write-ahead log.
type log struct {
	header   logHeader
	pageSize int
	// frames has the offset of each page's latest content.
	frames map[uint32]int64
	// end is that of the last commit, and sum the checksum up to there. end is zero if the header is no log's.
	end int64
	sum checksum
}

// headerOf is zero for a log that is absent or empty.
func headerOf(wal *os.File) (header logHeader) {
	if _, err := wal.ReadAt(header[:], 0); err != nil {
		return logHeader{}
	}
	return header
}

// catchUp takes in the commits that have been appended. As in SQLite, the log ends at a frame that is left from
// before its header or that fails its checksum.
func (l *log) catchUp(wal *os.File) {
	if header := headerOf(wal); header != l.header {
		l.begin(header)
	}
	if l.end == 0 {
		return
	}
	rest := bufio.NewReaderSize(io.NewSectionReader(wal, l.end, math.MaxInt64-l.end), 64<<10)
	frame, uncommitted := make([]byte, frameHeaderBytes+l.pageSize), map[uint32]int64{}
	for at, sum := l.end, l.sum; ; {
		if _, err := io.ReadFull(rest, frame); err != nil || !bytes.Equal(frame[8:16], l.header[16:24]) {
			return
		}
		if sum = l.add(l.add(sum, frame[:8]), frame[frameHeaderBytes:]); sum != storedSum(frame[16:]) {
			return
		}
		uncommitted[binary.BigEndian.Uint32(frame)] = at + frameHeaderBytes
		at += int64(len(frame))
		if commits := binary.BigEndian.Uint32(frame[4:]) != 0; commits {
			maps.Copy(l.frames, uncommitted)
			clear(uncommitted)
			l.end, l.sum = at, sum
		}
	}
}

func (l *log) begin(header logHeader) {
	*l = log{header: header, pageSize: int(binary.BigEndian.Uint32(header[8:])), frames: map[uint32]int64{}}
	l.sum = l.add(checksum{}, header[:24])
	if binary.BigEndian.Uint32(header[:])&^1 == logMagic && isPageSize(l.pageSize) && l.sum == storedSum(header[24:]) {
		l.end = logHeaderBytes
	}
}

type checksum [2]uint32

func storedSum(data []byte) checksum {
	return checksum{binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])}
}

func (l *log) add(sum checksum, data []byte) checksum {
	for bigEndian := l.header[3]&1 == 1; len(data) >= 8; data = data[8:] {
		first, second := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
		if bigEndian {
			first, second = binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])
		}
		sum[0] += first + sum[1]
		sum[1] += second + sum[0]
	}
	return sum
}
