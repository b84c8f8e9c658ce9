package panels

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/agents/bus"
)

func testJournal(t *testing.T) *journal {
	j := &journal{path: filepath.Join(t.TempDir(), "trail.jsonl"), failed: func(err error) { t.Error(err) }}
	t.Cleanup(j.close)
	return j
}

func TestJournalIsBoundedAndKeepsOpenMessages(t *testing.T) {
	j := testJournal(t)
	open := bus.Record{Message: bus.Message{Number: 1, Text: "still open"}}
	for i := range 100 {
		j.Append(bus.Record{Message: bus.Message{Number: 2 + i, Text: strings.Repeat("x", 100<<10)}}, func() []bus.Record { return []bus.Record{open} })
	}
	records, _, err := j.read()
	if err != nil || len(records) > 50 || records[0] != open || records[len(records)-1].Number != 101 {
		t.Errorf("%d records, from #%d to #%d: %v", len(records), records[0].Number, records[len(records)-1].Number, err)
	}
}

func TestJournalGoesOnAfterALineThatWasCutShort(t *testing.T) {
	j := testJournal(t)
	os.WriteFile(j.path, []byte("{\"version\":1}\r\n\r\n{\"Number\":1}\r\n{\"Number\":2,\"Te"), 0o600)
	if records, unusable, err := j.read(); len(records) != 1 || unusable || err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Fatalf("%d records, unusable %v: %v", len(records), unusable, err)
	}
	j.Append(bus.Record{Message: bus.Message{Number: 3}}, func() []bus.Record { return nil })
	if records, _, err := j.read(); len(records) != 2 || records[1].Number != 3 || err != nil {
		t.Errorf("%+v: %v", records, err)
	}
}
