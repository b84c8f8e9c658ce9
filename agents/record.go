package agents

import (
	"bufio"
	"context"
	"io"
	"os"
	"time"

	"quay/agents/status"
)

// A Record folds the lines of one conversation's file, oldest first.
type Record interface{ Add(line []byte) }

const (
	// A file is read at most once in each recordPause while the program draws. When it has
	// stopped, recordLooks more readings catch what it writes after its last output.
	recordPause = 250 * time.Millisecond
	recordLooks = 10
	// searchPause separates searches for a file that is not there yet.
	searchPause = time.Second
)

// FollowRecord keeps a record of the conversation that the program is in, until ctx ends. It begins
// a new one with each conversation, and calls looked after each reading, even of nothing. An idle
// program costs nothing.
func FollowRecord[R Record](ctx context.Context, program Program, newRecord func() R, looked func(R)) {
	var file recordFile
	record := newRecord()
	for looks := recordLooks; ; looks-- {
		var id string
		program.Update(func(t *status.Tracker) { id = t.State().SessionID })
		if id != file.id {
			file, record = recordFile{id: id}, newRecord()
		}
		if file.path == "" && id != "" && time.Since(file.sought) >= searchPause {
			file.path, file.sought = program.Store.File(id), time.Now()
		}
		file.readInto(record)
		looked(record)
		select {
		case <-time.After(recordPause):
		case <-ctx.Done():
			return
		}
		if looks <= 0 || len(program.Stirred) > 0 {
			select {
			case <-program.Stirred:
				looks = recordLooks
			case <-ctx.Done():
				return
			}
		}
	}
}

type recordFile struct {
	id, path string
	sought   time.Time
	// offset is the end of the last whole line that was read.
	offset int64
}

func (f *recordFile) readInto(record Record) {
	if info, err := os.Stat(f.path); err != nil || info.Size() <= f.offset {
		return
	}
	file, err := os.Open(f.path)
	if err != nil {
		return
	}
	defer file.Close()
	if _, err := file.Seek(f.offset, io.SeekStart); err != nil {
		return
	}
	for lines := bufio.NewReaderSize(file, 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		f.offset += int64(len(line))
		record.Add(line)
	}
}

// UsageRecord is a Record that only counts.
type UsageRecord interface {
	Record
	Usage() status.Usage
}

// FollowUsage is FollowRecord for a CLI whose file says nothing more than its usage.
func FollowUsage(ctx context.Context, program Program, newRecord func() UsageRecord) {
	FollowRecord(ctx, program, newRecord, func(record UsageRecord) {
		program.Update(func(t *status.Tracker) { t.Used(record.Usage()) })
	})
}

// StartsWithSpinner reports whether a title begins with a frame of the spinners that CLIs put there while they work.
func StartsWithSpinner(title string) bool {
	for _, first := range title {
		return first >= '⠁' && first <= '⣿' || first >= '◐' && first <= '◓'
	}
	return false
}
