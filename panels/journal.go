package panels

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"quay/agents/bus"
)

const (
	journalVersion = 1
	// journalTurnover is how far the journal grows before it becomes the older of
	// the two that are kept.
	journalTurnover = 2 << 20
)

// journal keeps the bus's records as JSON lines, after a line with the version.
// A record is appended with one write and no sync: it has to outlive Quay, and
// the agents that it is about do not outlive the machine.
type journal struct {
	path string
	// failed is told when writing stops working.
	failed func(error)

	file        *os.File
	size, fresh int64
	failing     bool
}

type journalHeader struct {
	Version int `json:"version"`
}

func (j *journal) older() string { return j.path + ".1" }

// read returns every whole record. With unusable set, the files are a newer
// Quay's or no journal at all, and must be left alone.
func (j *journal) read() (records []bus.Record, unusable bool, err error) {
	for _, path := range []string{j.older(), j.path} {
		data, readErr := os.ReadFile(path)
		if errors.Is(readErr, fs.ErrNotExist) || readErr == nil && len(data) == 0 {
			continue
		}
		first, rest, _ := bytes.Cut(data, []byte("\n"))
		var header journalHeader
		if readErr := errors.Join(readErr, json.Unmarshal(first, &header)); readErr != nil {
			return nil, true, fmt.Errorf("cannot read %s; repair it or move it away: %w", path, readErr)
		} else if header.Version != journalVersion {
			return nil, true, fmt.Errorf("%s has format version %d, and this Quay reads %d; upgrade Quay", path, header.Version, journalVersion)
		}
		for line := range bytes.Lines(rest) {
			var record bus.Record
			if json.Unmarshal(line, &record) == nil {
				records = append(records, record)
			} else if path == j.path && !bytes.HasSuffix(line, []byte("\n")) {
				err = fmt.Errorf("%s is cut short, so its last entry is missing", path)
			}
		}
	}
	return records, false, err
}

// Append implements bus.Journal.
func (j *journal) Append(record bus.Record, unsettled func() []bus.Record) {
	err := j.prepare(unsettled)
	if err == nil {
		err = j.write(record)
	}
	if err != nil {
		j.close()
		if !j.failing {
			j.failed(err)
		}
	}
	j.failing = err != nil
}

// prepare opens the file. It first writes the open messages whole, as the older
// journal may be gone before they are settled, and a failed write may have lost one.
func (j *journal) prepare(unsettled func() []bus.Record) (err error) {
	if j.file != nil && j.size-j.fresh <= journalTurnover {
		return nil
	}
	j.close()
	j.size = 0
	if info, err := os.Stat(j.path); err == nil && info.Size() <= journalTurnover {
		j.size = info.Size()
	} else if err == nil {
		if err := os.Rename(j.path, j.older()); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(j.path), 0o700); err != nil {
		return err
	}
	if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return err
	}
	if j.size == 0 {
		err = j.write(journalHeader{journalVersion})
	} else {
		_, err = j.file.WriteString("\n") // Ends a line that was cut short.
	}
	before := j.size
	for _, record := range unsettled() {
		err = errors.Join(err, j.write(record))
	}
	j.fresh = j.size - before
	return err
}

func (j *journal) write(entry any) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	n, err := j.file.Write(append(line, '\n'))
	j.size += int64(n)
	return err
}

func (j *journal) close() {
	j.file.Close()
	j.file = nil
}
