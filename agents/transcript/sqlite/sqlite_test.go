package sqlite

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// writer is the real SQLite, with a database open for as long as the test runs.
type writer struct {
	t      testing.TB
	path   string
	input  io.Writer
	output *bufio.Reader
}

func newWriter(t testing.TB) *writer {
	if _, err := exec.LookPath("sqlite3"); err != nil && runtime.GOOS == "windows" {
		t.Skip("it needs the sqlite3 program")
	}
	w := &writer{t: t, path: filepath.Join(t.TempDir(), "test.db")}
	program := exec.Command("sqlite3", "-batch", "-bail", "-init", os.DevNull, w.path)
	input, _ := program.StdinPipe()
	output, _ := program.StdoutPipe()
	program.Stderr = os.Stderr
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		input.Close()
		program.Wait()
	})
	w.input, w.output = input, bufio.NewReaderSize(output, 1<<20)
	w.run("pragma synchronous=off;")
	return w
}

// run returns the lines that the statements print.
func (w *writer) run(sql string) (lines []string) {
	go fmt.Fprintf(w.input, "%s\nselect 'end';\n", sql)
	for {
		line, err := w.output.ReadString('\n')
		if line = strings.TrimRight(line, "\r\n"); err != nil {
			w.t.Errorf("sqlite3 stopped at %.200s", sql)
		}
		if err != nil || line == "end" {
			return lines
		}
		lines = append(lines, line)
	}
}

const schema = "create table `note` (`id` text primary key, -- a name, (of sorts\n \"Owner\" text not null default 'a,b', size decimal(10, 2)," +
	" twice integer as (size * 2), [body] text, constraint sane check (id != '')); create index by_owner on note (owner, size);" +
	" create index partial on note (id) where size > 0; create index backwards on note (body desc);"

func describe(rows func(func(Row) bool)) (lines []string) {
	for row := range rows {
		lines = append(lines, fmt.Sprintf("%s|%s|%d|%s|%s", row.Text("id"), row.Text("owner"), row.Int("size"), row.Text("body"), row.Text("added")))
	}
	slices.Sort(lines)
	return lines
}

func TestRowsAreWhatSQLiteSaysAfterEachCommit(t *testing.T) {
	for seed, setup := range []string{
		"pragma page_size=512; pragma journal_mode=wal; pragma wal_autocheckpoint=300;",
		"pragma page_size=4096; pragma auto_vacuum=full; pragma journal_mode=wal; pragma cache_size=1;",
		"pragma page_size=65536;",
	} {
		w, random := newWriter(t), rand.New(rand.NewPCG(uint64(seed), 1))
		w.run(setup + schema + "insert into note values ('old', 'o', 0, ''); alter table note add added text;")
		file := File{Path: w.path}
		// An owner's name can be too long for its page of the index.
		owner := func() string { return "o" + strings.Repeat("w", random.IntN(4)*random.IntN(3)*200) }
		for round := range 12 {
			var sql strings.Builder
			for range 60 {
				fmt.Fprintf(&sql, "replace into note values ('n%d', '%s', %d, '%s', 'é');", random.IntN(400), owner(),
					int64(random.Uint64())>>random.IntN(64), strings.Repeat(fmt.Sprint(random.IntN(1000)), random.IntN(1<<random.IntN(13))))
			}
			w.run("begin;" + sql.String() + "delete from note where size % 7 = 3; commit;" + []string{"", "", "pragma wal_checkpoint(truncate);", "pragma wal_checkpoint(restart);"}[round%4])
			asked := owner()
			const columns = "select id, owner, size, body, added from note "
			want := [][]string{w.run(columns + ";"), w.run(columns + "where owner = '" + asked + "';"), w.run(columns + "where id = 'old';"), w.run(columns + "where body = '';")}
			if strings.Contains(setup, "wal") {
				w.run("begin; update note set body = body || 'never committed';")
			}
			err := file.Read(func(db *Snapshot) {
				table, _ := db.Table("note", "id", "owner", "body")
				if table.indexOn("owner") == 0 {
					t.Error("the index is not used")
				}
				for i, got := range [][]string{describe(table.All()), describe(table.Where("owner", asked)), describe(table.Where("id", "old")), describe(table.Where("body", ""))} {
					if slices.Sort(want[i]); !slices.Equal(got, want[i]) {
						t.Errorf("%s round %d, query %d: the %d rows differ from SQLite's %d", setup, round, i, len(got), len(want[i]))
					}
				}
			})
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(setup, "wal") {
				w.run("rollback;")
			}
		}
	}
}

func TestAReadBeginsAgainIfACheckpointOvertakesIt(t *testing.T) {
	for _, then := range []string{"pragma wal_checkpoint;", "pragma wal_checkpoint(truncate);", ""} {
		w := newWriter(t)
		w.run("pragma journal_mode=wal; create table a (n); create table b (n); insert into a values (1); insert into b values (1);" +
			"pragma wal_checkpoint(truncate); create table c (n);")
		var calls int
		var seen []int64
		err := (&File{Path: w.path}).Read(func(db *Snapshot) {
			calls, seen = calls+1, nil
			for _, name := range []string{"a", "b"} {
				table, _ := db.Table(name, "n")
				for row := range table.All() {
					seen = append(seen, row.Int("n"))
				}
				if calls == 1 && name == "a" {
					w.run("begin; update a set n = 2; update b set n = 2; commit;" + then)
				}
			}
		})
		want := []int64{2, 2}
		if then == "" {
			want = []int64{1, 1}
		}
		if err != nil || !slices.Equal(seen, want) {
			t.Errorf("with %q it read %v, %v", then, seen, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	w := newWriter(f)
	w.run("pragma page_size=512; pragma journal_mode=wal;" + schema +
		"with recursive n(i) as (values (1) union all select i + 1 from n where i < 30) insert into note select i, 'o', i, hex(zeroblob(i * i / 3)) from n;" +
		"pragma wal_checkpoint(truncate); insert into note values ('last', 'o', 1.5, 'logged');")
	main, _ := os.ReadFile(w.path)
	wal, _ := os.ReadFile(w.path + "-wal")
	f.Add(main, wal)
	f.Add(main[:len(main)/2], wal[:len(wal)-1])
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		damaged := slices.Clone(main)
		for range 8 {
			// The starts of pages have the most to go wrong.
			damaged[random.IntN(len(main)/512)*512+random.IntN(4<<random.IntN(8))] = byte(random.IntN(1 << random.IntN(9)))
		}
		f.Add(damaged, []byte(nil))
	}
	path := filepath.Join(f.TempDir(), "fuzzed.db")
	f.Fuzz(func(t *testing.T, main, wal []byte) {
		if os.WriteFile(path, main, 0o600) != nil || os.WriteFile(path+"-wal", wal, 0o600) != nil {
			t.Fatal("the files cannot be written")
		}
		err := (&File{Path: path}).Read(func(db *Snapshot) {
			table, _ := db.Table("note")
			describe(table.All())
			for row := range table.Where("owner", "o") {
				if len(row.Bytes("body", 600)) > 600 {
					t.Error("a text is longer than its limit")
				}
			}
		})
		if err != nil && !strings.Contains(err.Error(), path+" cannot be read: it") {
			t.Errorf("the error is %v", err)
		}
	})
}
