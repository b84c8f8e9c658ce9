package messages

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"quay/agents/bus"
	"quay/panels/settings"
)

const (
	journalVersion = 2
	// unmaskedJournalVersion had secrets in clear. It is masked as it is read.
	unmaskedJournalVersion = 1
	// journalTurnover is how far the journal grows before it becomes the older of
	// the two that are kept.
	journalTurnover = 2 << 20
)

// journal keeps the bus's records as JSON lines with their secrets masked, after a line with the version.
// A record is appended with one write and no sync, as the bus is locked meanwhile.
type journal struct {
	path string
	// failed is told when writing stops working.
	failed func(error)
	mask   func(string) string
	whole  wholeTexts

	file        *os.File
	size, fresh int64
	failing     bool
}

type journalHeader struct {
	Version int `json:"version"`
}

func newJournal(folder string, mask func(string) string, failed func(error)) *journal {
	whole := wholeTexts{folder: filepath.Join(folder, "queued"), kept: map[string]bool{}}
	return &journal{path: filepath.Join(folder, "trail.jsonl"), failed: failed, mask: mask, whole: whole}
}

func (j *journal) older() string { return j.path + ".1" }

// journalFile is one of the two files, as it was read.
type journalFile struct {
	path    string
	version int
	entries []journalEntry
}

// read returns every whole record. With unusable set, the files are a newer
// Quay's or no journal at all, and must be left alone.
func (j *journal) read() (records []bus.Record, unusable bool, err error) {
	var files []journalFile
	var entries []journalEntry
	for _, path := range []string{j.older(), j.path} {
		data, readErr := os.ReadFile(path)
		if errors.Is(readErr, fs.ErrNotExist) || readErr == nil && len(data) == 0 {
			continue
		}
		first, rest, _ := bytes.Cut(data, []byte("\n"))
		var header journalHeader
		if readErr := errors.Join(readErr, json.Unmarshal(first, &header)); readErr != nil {
			return nil, true, fmt.Errorf("cannot read %s; repair it or move it away: %w", path, readErr)
		} else if header.Version != journalVersion && header.Version != unmaskedJournalVersion {
			return nil, true, fmt.Errorf("%s has format version %d, and this Quay reads %d; upgrade Quay", path, header.Version, journalVersion)
		}
		file := journalFile{path: path, version: header.Version}
		for line := range bytes.Lines(rest) {
			var entry journalEntry
			if json.Unmarshal(line, &entry) == nil {
				file.entries = append(file.entries, entry)
			} else if path == j.path && !bytes.HasSuffix(line, []byte("\n")) {
				err = fmt.Errorf("%s is cut short, so its last entry is missing", path)
			}
		}
		files, entries = append(files, file), append(entries, file.entries...)
	}
	records = j.unmasked(entries)
	for _, file := range files {
		if file.version == unmaskedJournalVersion {
			err = errors.Join(err, j.maskFile(file, entries))
		}
	}
	return records, false, err
}

// maskFile replaces a file that was written in clear. all are the entries of both files.
func (j *journal) maskFile(file journalFile, all []journalEntry) error {
	open, owed := wholeNeeds(all)
	var text bytes.Buffer
	lines := json.NewEncoder(&text)
	err := lines.Encode(journalHeader{journalVersion})
	for _, old := range file.entries {
		entry := j.masked(old.Record)
		err = errors.Join(err, j.keepWhole(entry, old.Record, open[old.Number], owed[old.Number]), lines.Encode(entry))
	}
	if err == nil {
		err = settings.WritePrivate(file.path, text.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot mask the secrets in %s: %w", file.path, err)
	}
	return nil
}

// Append implements bus.Journal.
func (j *journal) Append(record bus.Record, unsettled func() []bus.Record) {
	err := j.prepare(unsettled)
	if err == nil {
		err = j.writeRecord(record)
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
		err = errors.Join(err, j.writeRecord(record))
	}
	j.fresh = j.size - before
	return err
}

func (j *journal) writeRecord(record bus.Record) error {
	entry := j.masked(record)
	if err := errors.Join(j.keepWhole(entry, record, record.IsOpen(), record.Wanted), j.write(entry)); err != nil {
		return err
	}
	j.release(record)
	return nil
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
