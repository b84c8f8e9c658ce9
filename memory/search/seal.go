package search

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Bleve trusts its files: given damaged ones it answers wrongly, hangs, or faults in goroutines of its own. So it is
// only ever given files that have the checksums which were written to the seal when it last closed them.
const sealFile = "seal"

// rootFile is the bbolt file in which Bleve lists its segments.
const rootFile = "root.bolt"

func seal(dir string) error {
	if err := checkRoot(filepath.Join(dir, rootFile)); err != nil {
		return err
	}
	sums, err := checksums(dir)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, sealFile), sums, 0o600)
}

// checkRoot visits every page in use, as bolt panics at one that is not what it should be.
func checkRoot(path string) (err error) {
	defer guard(&err, debug.SetPanicOnFault(true))
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, PreLoadFreelist: true, Timeout: time.Second})
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error {
		if info, err := os.Stat(path); err != nil || info.Size() < tx.Size() {
			return errors.New("its root file is cut short")
		}
		tx.Inspect()
		return nil
	})
}

func checkSeal(dir string) error {
	sealed, err := os.ReadFile(filepath.Join(dir, sealFile))
	if err != nil {
		return err
	}
	sums, err := checksums(dir)
	if err == nil && !bytes.Equal(sums, sealed) {
		return errors.New("its files have changed")
	}
	return err
}

func checksums(dir string) (sums []byte, err error) {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if file.Name() == sealFile {
			continue
		}
		body, last, err := checksum(filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, err
		}
		// A segment ends in its own checksum, which tells of damage from before the sealing too.
		if strings.HasSuffix(file.Name(), ".zap") && body != last {
			return nil, fmt.Errorf("%s is damaged", file.Name())
		}
		sums = fmt.Appendf(sums, "%s %08x %08x\n", file.Name(), body, last)
	}
	return sums, err
}

// checksum returns the CRC-32 of all but a file's last four bytes, and those.
func checksum(path string) (body, last uint32, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, 0, err
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return 0, 0, err
	}
	err = binary.Read(file, binary.BigEndian, &last)
	return sum.Sum32(), last, err
}

// listing changes when a file in dir does.
func listing(dir string) string {
	var text []byte
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			text = fmt.Appendln(text, file.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(text)
}
