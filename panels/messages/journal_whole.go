package messages

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"quay/agents/bus"
)

// journalEntry is a record as it is stored, with its secrets masked.
type journalEntry struct {
	bus.Record
	// WholeText and WholeReply are the lengths that the two had, where masking changed them.
	WholeText, WholeReply int `json:",omitempty"`
}

// wholeTexts keeps what masking changed and is still to be typed into an agent: the text of an
// open message, and a reply that its sender is owed. Each is a file, which is written before the
// entry that needs it and removed after the entry that ends the need.
type wholeTexts struct {
	folder string
	kept   map[string]bool
}

func wholeTextName(number int) string  { return fmt.Sprint(number, ".text") }
func wholeReplyName(number int) string { return fmt.Sprint(number, ".reply") }

func (w *wholeTexts) keep(name, text string) error {
	if w.kept[name] {
		return nil
	}
	err := os.MkdirAll(w.folder, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(w.folder, name), []byte(text), 0o600)
	}
	w.kept[name] = err == nil
	return err
}

func (w *wholeTexts) remove(name string) {
	if _, tried := w.kept[name]; tried && os.Remove(filepath.Join(w.folder, name)) == nil {
		delete(w.kept, name)
	}
}

// recall replaces a masked text, which had that length, and reports whether text is now whole.
func (w *wholeTexts) recall(name string, length int, text *string) bool {
	if length == 0 {
		return true
	}
	whole, err := os.ReadFile(filepath.Join(w.folder, name))
	if err != nil || len(whole) != length {
		return false
	}
	*text, w.kept[name] = string(whole), true
	return true
}

// sweep removes the files that nothing needs, which a crash can leave.
func (w *wholeTexts) sweep() {
	files, _ := os.ReadDir(w.folder) // There is none until a message has had a secret.
	for _, file := range files {
		if !w.kept[file.Name()] {
			os.Remove(filepath.Join(w.folder, file.Name()))
		}
	}
}

func (j *journal) masked(record bus.Record) journalEntry {
	entry := journalEntry{Record: record}
	if entry.Text = j.mask(record.Text); entry.Text != record.Text {
		entry.WholeText = len(record.Text)
	}
	if entry.Reply = j.mask(record.Reply); entry.Reply != record.Reply {
		entry.WholeReply = len(record.Reply)
	}
	entry.Note = j.mask(record.Note)
	return entry
}

// keepWhole keeps what entry lacks of record, as far as that is needed.
func (j *journal) keepWhole(entry journalEntry, record bus.Record, text, reply bool) (err error) {
	if text && entry.WholeText > 0 {
		err = j.whole.keep(wholeTextName(record.Number), record.Text)
	}
	if reply && entry.WholeReply > 0 {
		err = errors.Join(err, j.whole.keep(wholeReplyName(record.Number), record.Reply))
	}
	return err
}

// release removes what is not needed once record is written.
func (j *journal) release(record bus.Record) {
	if !record.IsOpen() {
		j.whole.remove(wholeTextName(record.Number))
	}
	if !record.Wanted {
		j.whole.remove(wholeReplyName(record.Number))
	}
	j.whole.remove(wholeReplyName(record.ReplyTo))
}

// wholeNeeds says, by number, which messages are open and which replies are owed.
func wholeNeeds(entries []journalEntry) (open, owed map[int]bool) {
	open, owed = map[int]bool{}, map[int]bool{}
	for _, entry := range entries {
		open[entry.Number], owed[entry.Number] = entry.IsOpen(), entry.Wanted
	}
	for _, entry := range entries {
		delete(owed, entry.ReplyTo)
	}
	return open, owed
}

// unmasked gives the records of entries, whole where that is needed. A message whose whole text
// is gone fails, since the masked one would mislead its agent.
func (j *journal) unmasked(entries []journalEntry) (records []bus.Record) {
	open, owed := wholeNeeds(entries)
	lost := map[int]bool{}
	for _, entry := range entries {
		number := entry.Number
		if open[number] && !j.whole.recall(wholeTextName(number), entry.WholeText, &entry.Text) ||
			owed[number] && !j.whole.recall(wholeReplyName(number), entry.WholeReply, &entry.Reply) {
			lost[number] = true
		}
		if lost[number] {
			entry.Fail("its whole text is missing from " + j.whole.folder)
		}
		records = append(records, entry.Record)
	}
	j.whole.sweep()
	return records
}
