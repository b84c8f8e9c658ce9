package opencode

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"quay/agents/transcript"
)

// bothVersions has only the columns that are read. The conversation moved has gone on in version 2.
const bothVersions = `
create table session (id text primary key, parent_id text, directory text);
create table session_v2 (id text primary key, parent_id text, directory text);
create table message (id text primary key, session_id text, time_created integer, time_updated integer, data text);
create table part (id text primary key, message_id text, session_id text, data text);
create table session_message (id text primary key, session_id text, type text, seq integer, time_created integer, time_updated integer, data text);
create table session_part (message_id text, session_id text, ordinal integer, data text);
insert into session values ('first', null, '/shop'), ('child', 'first', '/shop'), ('moved', null, '/old'), ('--flag', null, '/shop');
insert into session_v2 values ('moved', null, '/new');
insert into message values ('m2', 'first', 2, 2, '{"role":"assistant"}'), ('m1', 'first', 1, 1, '{"role":"user","summary":{"diffs":[]}}'),
 ('m3', 'first', 3, 3, '{"role":"assistant","summary":true}'), ('m4', 'first', 4, 4, '{cut'), ('m5', 'moved', 1, 1, '{"role":"user"}');
insert into part values ('p2', 'm1', 'first', '{"type":"text","text":"Go."}'), ('p1', 'm1', 'first', '{"type":"text","synthetic":true,"text":"hidden"}'),
 ('p5', 'm2', 'first', '{"type":"text","text":"Two."}'), ('p3', 'm2', 'first', '{"type":"reasoning","text":"hidden"}'), ('p4', 'm2', 'first', '{"type":"text","text":"One."}'),
 ('p6', 'm2', 'first', '{"type":"tool","tool":"apply_patch","state":{"status":"completed","input":{"patchText":"*** Add File: a.go"},"output":"hidden"}}'),
 ('p7', 'm2', 'first', '{"type":"tool","tool":"edit","state":{"status":"error","input":{"filePath":"hidden"}}}'),
 ('p8', 'm3', 'first', '{"type":"text","text":"hidden"}');
insert into session_message values ('n0', 'first', 'model-switched', 1, 9, 9, '{}'),
 ('n1', 'moved', 'user', 1, 1, 5, '{"text":"See it.\n\n<file name=\"a\">\nhidden\n</file>"}'), ('n2', 'moved', 'shell', 2, 6, 6, '{"output":"hidden"}'),
 ('n3', 'moved', 'novelty', 3, 7, 7, '{"text":"hidden"}'), ('n4', 'moved', 'assistant', 4, 8, 8, '{"content":[]}');
insert into session_part values ('n4', 'moved', 0, '{"type":"text","text":"So far."}'),
 ('n4', 'moved', 1, '{"type":"tool","name":"write","state":{"status":"completed","input":{"path":"b.go"},"content":[{"type":"text","text":"hidden"}]}}');`

func TestTheArchiveReadsBothVersionsFromOneDatabase(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil && runtime.GOOS == "windows" {
		t.Skip("it needs the sqlite3 program")
	}
	store := transcript.Store{Database: filepath.Join(t.TempDir(), "opencode.db")}
	describe := func() (all string) {
		for stored, err := range (archive{}).All(store) {
			if err != nil {
				return "unreadable"
			}
			talk, err := archive{}.Read(stored.File, stored.ID)
			all += fmt.Sprintf("%s in %s: %q > %q %v %d %v; ", stored.ID, stored.Dir, talk.Turns[0].Prompt, talk.Turns[0].Answer, talk.Files, talk.Skipped, err)
		}
		return all
	}
	run := func(sql string) {
		if out, err := exec.Command("sqlite3", "-init", os.DevNull, store.Database, sql).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	if got := describe(); got != "" {
		t.Errorf("with no database: %s", got)
	}
	run("create table other (n);")
	if got := describe(); got != "unreadable" {
		t.Errorf("with none of its tables: %s", got)
	}
	run(bothVersions)
	if got, want := describe(), `moved in /new: "See it." > "So far." [b.go] 1 <nil>; first in /shop: "Go." > "One.\n\nTwo." [a.go] 1 <nil>; `; got != want {
		t.Errorf("it has\n%s\nwant\n%s", got, want)
	}
	stamps := func() [2]string {
		return [2]string{archive{}.Stamp(store.Database, "first"), archive{}.Stamp(store.Database, "moved")}
	}
	before := stamps()
	run("update message set time_updated = 20 where id = 'm2';")
	if after := stamps(); after[0] == before[0] || after[1] != before[1] || (archive{}).File(store, "gone") != "" {
		t.Errorf("the stamps went from %q to %q, or a missing conversation has a file", before, after)
	}
}
