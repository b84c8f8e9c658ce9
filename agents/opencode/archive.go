package opencode

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sync"
	"time"

	"quay/agents"
	"quay/agents/transcript"
	"quay/agents/transcript/sqlite"
)

// conversations is the one database in which both versions keep those of every project.
func conversations(l *agents.Launch) transcript.Store {
	data := &agents.Launch{Host: l.Host, Env: l.Env, Options: agents.Options{Dir: l.Under(l.OwnFolder("XDG_DATA_HOME", ".local/share"), "opencode")}}
	return transcript.Store{Database: data.Folder(cmp.Or(l.Env.Get("OPENCODE_DB"), "opencode.db"))}
}

// archive implements transcript.Archive. It reads the database itself: OpenCode's export command takes seconds
// for each conversation, and writes to the database as it starts.
type archive struct{}

// latest is the database that was read last, whose log need not be checked from its start again.
var latest struct {
	sync.Mutex
	sqlite.File
}

func readDatabase(path string, use func(*sqlite.Snapshot)) error {
	latest.Lock()
	defer latest.Unlock()
	if latest.Path != path {
		latest.File = sqlite.File{Path: path}
	}
	return latest.Read(use)
}

// The tables of version 1 are session, message and part. Those of version 2 are session_v2, session_message and
// session_part. A database that both have opened has them all, and may have a conversation in each.
func listSessions(path string) (all []transcript.Stored, err error) {
	known := false
	err = readDatabase(path, func(db *sqlite.Snapshot) {
		all = nil
		listed := map[string]bool{}
		for _, name := range []string{"session_v2", "session"} {
			table, found := db.Table(name, "id", "parent_id", "directory")
			known = known || found
			for row := range table.All() {
				if id := row.Text("id"); !listed[id] && transcript.IsID(id) && row.Text("parent_id") == "" {
					stored := transcript.Stored{ID: id, File: path, Dir: row.Text("directory"), Updated: time.UnixMilli(row.Int("time_updated"))}
					listed[id], all = true, append(all, stored)
				}
			}
		}
	})
	if err == nil && !known {
		err = fmt.Errorf("%s has no table of conversations that Quay knows", path)
	}
	return all, err
}

func (archive) All(store transcript.Store) iter.Seq2[transcript.Stored, error] {
	return func(yield func(transcript.Stored, error) bool) {
		all, err := listSessions(store.Database)
		for _, stored := range all {
			if !yield(stored, nil) {
				return
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			yield(transcript.Stored{}, err)
		}
	}
}

func (a archive) File(store transcript.Store, id string) string {
	if !transcript.IsID(id) || a.Stamp(store.Database, id) == "" {
		return ""
	}
	return store.Database
}

func (archive) Stamp(file, id string) (stamp string) {
	_ = readDatabase(file, func(db *sqlite.Snapshot) { // Whoever reads the conversation is told.
		stamp = ""
		if m := messagesOf(db, id); len(m.rows) > 0 {
			stamp = fmt.Sprint(len(m.rows), " ", m.updated)
		}
	})
	return stamp
}

func (archive) Read(file, id string) (talk transcript.Talk, err error) {
	err = readDatabase(file, func(db *sqlite.Snapshot) {
		talk = transcript.Talk{}
		messagesOf(db, id).addTo(&talk, db, id)
	})
	return talk, err
}

// layout names where one version keeps messages and their parts, and the columns that order them.
type layout struct{ messages, parts, messageOrder, partOrder string }

// messageRows are those of one conversation, in order. updated is when the last change to any was.
type messageRows struct {
	layout
	rows    []sqlite.Row
	updated int64
}

// messagesOf takes the version that wrote to the conversation last.
func messagesOf(db *sqlite.Snapshot, id string) (newest messageRows) {
	for _, layout := range []layout{{"message", "part", "time_created", ""}, {"session_message", "session_part", "seq", "ordinal"}} {
		table, _ := db.Table(layout.messages, "id", "session_id", "time_created", "time_updated", "data")
		m, spoken := messageRows{layout: layout, rows: inOrder(table.Where("session_id", id), layout.messageOrder)}, false
		for _, row := range m.rows {
			// Version 1 has notes of its own, such as a change of model, in the table of version 2.
			kind := row.Text("type")
			m.updated, spoken = max(m.updated, row.Int("time_updated")), spoken || kind == "" || kind == "user"
		}
		if spoken && m.updated > newest.updated {
			newest = m
		}
	}
	return newest
}

// inOrder sorts by a number, and then by the ids, which grow with time.
func inOrder(rows iter.Seq[sqlite.Row], column string) []sqlite.Row {
	return slices.SortedFunc(rows, func(a, b sqlite.Row) int {
		if order := cmp.Compare(a.Int(column), b.Int(column)); order != 0 {
			return order
		}
		return cmp.Compare(a.Text("id"), b.Text("id"))
	})
}
