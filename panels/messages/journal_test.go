package messages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/agents/bus"
	"quay/memory/secret"
)

func testJournal(t *testing.T) *journal {
	j := newJournal(t.TempDir(), secret.Mask, func(err error) { t.Error(err) })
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

const journalPassword = "Zq7vK2mXp9Lw"

// inClear lists the journal's files that hold the password.
func inClear(j *journal) string {
	var names []string
	folder := filepath.Dir(j.path)
	filepath.WalkDir(folder, func(path string, entry os.DirEntry, _ error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), journalPassword) {
			names = append(names, entry.Name())
		}
		return nil
	})
	return strings.Join(names, " ")
}

func reopened(t *testing.T, j *journal) (*journal, []bus.Record) {
	j.close()
	j = newJournal(filepath.Dir(j.path), j.mask, j.failed)
	t.Cleanup(j.close)
	records, _, err := j.read()
	if err != nil {
		t.Fatal(err)
	}
	return j, records
}

func TestJournalKeepsASecretOnlyWhileItIsStillToBeTyped(t *testing.T) {
	const text, settled = "use DB_PASSWORD=" + journalPassword, 5
	j, none := testJournal(t), func() []bus.Record { return nil }
	for _, step := range []struct {
		record bus.Record
		files  string
	}{
		{bus.Record{Message: bus.Message{Number: 1, Text: text}, Wanted: true}, "1.text"},
		{bus.Record{Message: bus.Message{Number: 1, Reply: text}, Wanted: true, Step: settled}, "1.reply"},
		{bus.Record{Message: bus.Message{Number: 2, Text: text, ReplyTo: 1}}, "2.text"},
		{bus.Record{Message: bus.Message{Number: 2, Reply: text, Note: text, ReplyTo: 1}, Step: settled}, ""},
	} {
		if j.Append(step.record, none); inClear(j) != step.files {
			t.Fatalf("after %+v the password is in %q, want %q", step.record, inClear(j), step.files)
		}
		var records []bus.Record
		if j, records = reopened(t, j); step.files != "" && records[len(records)-1] != step.record {
			t.Fatalf("%+v came back as %+v", step.record, records[len(records)-1])
		}
	}
}

func TestJournalMasksWhatTheFirstReleaseWrote(t *testing.T) {
	const text = "use DB_PASSWORD=" + journalPassword
	j := testJournal(t)
	os.WriteFile(j.older(), []byte(`{"version":1}`+"\n"+`{"Number":1,"Text":"`+text+`"}`+"\n"+`{"Number":2,"Text":"`+text+`"}`+"\n"), 0o600)
	os.WriteFile(j.path, []byte(`{"version":1}`+"\n"+`{"Number":1,"Step":5,"Reply":"`+text+`"}`+"\n"), 0o600)
	for range 2 {
		var records []bus.Record
		if j, records = reopened(t, j); inClear(j) != "2.text" || len(records) != 3 || records[1].Text != text {
			t.Fatalf("the password is in %q, and the records are %+v", inClear(j), records)
		}
	}
	os.RemoveAll(j.whole.folder)
	if _, records := reopened(t, j); records[1].IsOpen() || records[1].Stage != bus.Failed {
		t.Errorf("a message that is no longer whole is %+v", records[1])
	}
}
