package records

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"quay/panels/git/gittest"
)

type fixture struct {
	t     testing.TB
	dir   string
	store *Store
}

func newFixture(t testing.TB) fixture {
	if runtime.GOOS == "windows" {
		t.Skip("these tests use links and Unix modes")
	}
	return fixture{t, gittest.Repository(t), NewStore(filepath.Join(t.TempDir(), "turns", "records.db"))}
}

func (f fixture) use(work func(*Checkout) error) {
	f.t.Helper()
	if err := f.store.Use(".", f.dir, work); err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) recordAt(moment Moment) (number int) {
	f.t.Helper()
	f.use(func(c *Checkout) (err error) { number, err = c.Record(f.t.Context(), moment); return err })
	return number
}

func (f fixture) record() int {
	f.t.Helper()
	return f.recordAt(Moment{At: time.Now(), KeepLate: true})
}

func (f fixture) changes(from, to int) (changes []Change) {
	f.use(func(c *Checkout) error {
		list, err := c.Records(from, to)
		changes = Sum(list)
		return err
	})
	return changes
}

// revert takes back the records after from, up to to, and returns its own record.
func (f fixture) revert(from, to int) (record int, err error) {
	f.record()
	changes := f.changes(from, to)
	err = f.store.Use(".", f.dir, func(c *Checkout) error {
		plan, err := c.PlanRevert(f.t.Context(), changes)
		if err == nil {
			record, err = plan.Apply()
		}
		return err
	})
	return record, err
}

func (f fixture) mustRevert(from, to int) int {
	f.t.Helper()
	record, err := f.revert(from, to)
	if err != nil {
		f.t.Fatal(err)
	}
	return record
}

func (f fixture) shell(script string) {
	f.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = f.dir
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a", "EMAIL=a@example.com")
	if output, err := command.CombinedOutput(); err != nil {
		f.t.Fatalf("%v\n%s", err, output)
	}
}

// tree reads every file and link, and the folders that hold any, without the code under test.
func (f fixture) tree() map[string]string {
	tree := map[string]string{}
	filepath.WalkDir(f.dir, func(name string, e fs.DirEntry, err error) error {
		if err != nil {
			f.t.Fatal(err)
		} else if e.Name() == ".git" && e.IsDir() {
			return fs.SkipDir
		} else if e.IsDir() {
			return nil
		}
		info, _ := e.Info()
		data, _ := os.Readlink(name)
		if info.Mode().IsRegular() {
			whole, _ := os.ReadFile(name)
			data = string(whole)
		}
		tree[name[len(f.dir):]] = fmt.Sprintf("%v %q", info.Mode(), data)
		for parent := filepath.Dir(name); parent != f.dir; parent = filepath.Dir(parent) {
			info, _ := os.Stat(parent)
			tree[parent[len(f.dir):]] = info.Mode().String()
		}
		return nil
	})
	return tree
}

func (f fixture) wantTree(what string, want map[string]string) {
	f.t.Helper()
	if difference := cmp.Diff(want, f.tree()); difference != "" {
		f.t.Fatalf("%s (-want +got):\n%s", what, difference)
	}
}

// editAtRandom draws on so few names that files, links and folders keep taking each other's places.
func (f fixture) editAtRandom(random *mathrand.Rand) {
	names := []string{"a.txt", "b", "c d", "é\n\"", "-e", "*"}
	if runtime.GOOS == "linux" {
		names = append(names, "\xff")
	}
	pick := func() string {
		name := f.dir
		for depth := random.IntN(3); depth >= 0; depth-- {
			if info, err := os.Lstat(name); err != nil || !info.IsDir() {
				os.Remove(name)
				os.Mkdir(name, 0o755)
			}
			name = filepath.Join(name, names[random.IntN(len(names))])
		}
		return name
	}
	var text strings.Builder
	for range random.IntN(6) {
		text.WriteString([]string{"one\n", "two\r\n", "\x00\xfe", "$Id$\n", "\r", "\ufeff"}[random.IntN(6)])
	}
	name := pick()
	info, err := os.Lstat(name)
	switch choice := random.IntN(7); {
	case choice == 0:
		os.RemoveAll(name)
	case choice == 1:
		os.RemoveAll(name)
		os.Symlink([]string{"a.txt", "..", "nowhere", "b"}[random.IntN(4)], name)
	case choice == 2:
		os.Rename(name, pick())
	case choice == 3 && err == nil && info.Mode().Type() != fs.ModeSymlink:
		modes := []fs.FileMode{0o600, 0o755, 0o444, 0o664}
		if info.IsDir() {
			modes = []fs.FileMode{0o700, 0o775, 0o750, 0o755}
		}
		os.Chmod(name, modes[random.IntN(4)])
	case choice == 4 && err == nil && info.Mode().IsRegular():
		// The same size and time, which only the time of the change gives away.
		os.WriteFile(name, []byte(strings.Repeat("x", int(info.Size()))), 0)
		os.Chtimes(name, info.ModTime(), info.ModTime())
	default:
		os.RemoveAll(name)
		os.WriteFile(name, []byte(text.String()), 0o644)
	}
}

func TestUndoAndRedoRestoreRandomEditsExactly(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := newFixture(t), mathrand.New(mathrand.NewPCG(seed, 18))
			f.shell(`git config core.autocrlf true; git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z A-Z'
				printf '* text=auto\n-e ident\nb filter=rot\n' >.git/info/attributes`)
			if seed%2 == 1 {
				for range 40 {
					f.editAtRandom(random)
				}
				f.prepareToBorrow("git add --all")
			}
			trees, numbers := []map[string]string{f.tree()}, []int{f.record()}
			for range 4 {
				for range 3 + random.IntN(12) {
					f.editAtRandom(random)
				}
				if random.IntN(2) == 0 {
					f.shell("git add --all; git gc -q --prune=now")
				}
				if random.IntN(4) == 0 {
					f.copyBorrowed()
				}
				trees, numbers = append(trees, f.tree()), append(numbers, f.record())
			}
			var undos []int
			for turn := len(numbers) - 1; turn > 0; turn-- {
				undos = append(undos, f.mustRevert(numbers[turn-1], numbers[turn]))
				f.wantTree(fmt.Sprint("after undoing turn ", turn), trees[turn-1])
			}
			slices.Reverse(undos)
			for i, undo := range undos {
				f.mustRevert(max(0, undo-1), undo)
				f.wantTree(fmt.Sprint("after redoing turn ", i+1), trees[i+1])
			}
		})
	}
}

func TestWhatAnUndoDoesWithEachKindOfTurn(t *testing.T) {
	t.Parallel()
	const lines = "seq 20 >long; "
	for name, c := range map[string]struct{ before, turn, since, check, refusal, leftOut string }{
		"an edit elsewhere in the file is kept": {before: lines, turn: "seq 20 | sed s/^2$/two/ >long", since: "echo mine >>long; chmod 600 long",
			check: `[ "$(cat long)" = "$(seq 20; echo mine)" ]; ls -l long | grep -q ^-rw-------`},
		"an edit of the same line stops it": {before: lines, turn: "echo 21 >>long; rm a.txt", since: "echo 22 >>long", refusal: "long has been edited since"},
		"an edit of a new file stops it":    {turn: "echo new >b", since: "echo mine >>b", refusal: "b has been changed since"},
		"a file made again stops it":        {turn: "rm a.txt", since: "echo mine >a.txt", refusal: "a.txt has been made again"},
		"a file in a new folder stays":      {turn: "mkdir d; echo new >d/b", since: "echo mine >d/c", check: "[ ! -e d/b -a -f d/c ]"},
		"an ignored file in the way":        {before: "echo '*.o' >.gitignore", turn: "rm a.txt; mkdir a.txt; touch a.txt/b a.txt/c.o", refusal: "holds a.txt/c.o"},
		"nothing is written through a link": {before: "mkdir d e; echo 1 >d/b; touch e/c", turn: "rm -r d", since: "ln -s e d", refusal: "d/b needs a folder where d is"},
		"files that were ignored stay":      {before: "printf '.env\\nbuilt/\\n' >.gitignore; mkdir built; touch .env built/b", turn: "rm .gitignore", check: "[ -f .gitignore -a -f .env -a -f built/b ]", leftOut: ".env built/b"},
		"an ignored file that was moved stays": {before: "printf '.env\\n/data/\\n' >.gitignore; mkdir data; echo 1 >.env; echo 2 >data/b", turn: "mv .env env; mv data kept; mv a.txt c; echo new >d",
			check: "[ -f env -a -f kept/b -a -f a.txt -a ! -e c -a ! -e d ]", leftOut: "env kept/b"},
		"a file beside ignored ones goes":    {before: "echo '*.o' >.gitignore; mkdir d; touch d/b.o", turn: "touch d/c", check: "[ -f d/b.o -a ! -e d/c ]"},
		"a file that becomes ignored":        {before: "echo mine >b", turn: "echo b >.gitignore; echo spoilt >b", check: "grep -q mine b; [ ! -e .gitignore ]"},
		"a large file is named and left":     {turn: "head -c 17000000 /dev/zero >big; rm a.txt", check: "[ -f big -a -f a.txt ]", leftOut: "big"},
		"git has forgotten the files":        {turn: "git checkout -q --orphan x; git rm -qrf .; git branch -qD main; git reflog expire --expire=now --all; git gc -q --prune=now", check: "[ $(wc -l <a.txt) = 3 ]"},
		"the repository is deleted too":      {turn: "rm -rf .git a.txt", check: "[ $(wc -l <a.txt) = 3 ]"},
		"an edit that git is told to ignore": {before: "git update-index --assume-unchanged a.txt", turn: "echo spoilt >a.txt", check: "[ $(wc -l <a.txt) = 3 ]"},
		"a nested repository":                {before: "git init -q n; echo mine >n/b; echo c >n/.gitignore", turn: "rm n/b; touch n/c", check: "grep -q mine n/b; [ -f n/c ]"},
		"a submodule":                        {before: "git clone -q . .git/s; git -c protocol.file.allow=always submodule -q add ./.git/s s", turn: "rm s/a.txt; touch s/b", check: "[ -f s/a.txt -a ! -e s/b ]"},
		"a worktree inside is another task":  {turn: "git worktree add -q w; rm a.txt", check: "[ -f w/a.txt -a -f a.txt ]"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.shell(c.before)
			from := f.record()
			f.shell(c.turn)
			to := f.record()
			f.shell(c.since)
			present := f.tree()
			var leftOut []string
			for _, change := range f.changes(from, to) {
				if change.WhyLeftOut() != "" {
					leftOut = append(leftOut, change.Path)
				}
			}
			if got := strings.Join(leftOut, " "); got != c.leftOut {
				t.Errorf("left out: %q", got)
			}
			undo, err := f.revert(from, to)
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Fatalf("the undo gave %v", err)
			}
			if f.shell(c.check); err == nil {
				f.mustRevert(undo-1, undo)
			}
			f.wantTree("after a redo or a refusal", present)
		})
	}
}

func TestARecordLeavesTheRepositoryAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.shell("git config filter.x.clean 'touch ran'; git config core.fsmonitor 'touch ran'; echo '* filter=x' >.gitattributes; cp -R .git ../copy")
	from := f.record()
	f.shell("echo more >>a.txt")
	f.mustRevert(from, f.record())
	f.shell("diff -r .git ../copy; [ ! -e ran ]")
	if info, err := os.Stat(f.store.path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the records are %v (%v)", info, err)
	}
}

func TestWhatChangesAfterARecordsMomentIsLeftForTheNext(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.shell("mkdir d; touch d/b d/c")
	first := f.record()
	f.shell("echo user >mine")
	enter := time.Now()
	for (disk{top: mustOpen(t, f.dir)}).stat("a.txt").changed <= enter.UnixNano() { // until the file system's clock has ticked
		f.shell("echo agent >a.txt")
	}
	f.shell("rm d/b")
	from := f.recordAt(Moment{At: enter})
	to := f.recordAt(Moment{At: enter, KeepLate: true})
	if before, turn := f.changes(first, from), f.changes(from, to); len(before) != 1 || before[0].Path != "mine" || len(turn) != 2 || !turn[0].Late || turn[1].Path != "d/b" {
		t.Errorf("before the turn: %+v\nin it: %+v", before, turn)
	}
}

func mustOpen(t testing.TB, dir string) *os.File {
	file, err := os.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestPruningKeepsTheLatestTurnsAndGivesRoomBack(t *testing.T) {
	t.Parallel()
	f, noise := newFixture(t), make([]byte, 1<<20)
	var trees []map[string]string
	from := f.record()
	for number := 1; number <= 8; number++ {
		trees = append(trees, f.tree())
		rand.Read(noise)
		gittest.Write(t, f.dir, "noise", string(noise))
		turn := Turn{Panel: "p", Number: number, Began: time.Now(), Ended: time.Now(), From: from, To: f.record()}
		f.use(func(c *Checkout) error { return c.KeepTurn(turn) })
		from = turn.To
	}
	if err := f.store.Prune(Limits{Bytes: 5 << 19}); err != nil {
		t.Fatal(err)
	}
	var kept []Turn
	f.use(func(c *Checkout) (err error) { kept, err = c.Turns(); return err })
	if info, _ := os.Stat(f.store.path); len(kept) != 2 || kept[0].Number != 7 || info.Size() > 5<<20 {
		t.Fatalf("%d bytes hold %+v", info.Size(), kept)
	}
	f.mustRevert(kept[0].From, kept[1].To)
	f.wantTree("after undoing what is kept", trees[6])
	if err := f.store.Prune(Limits{Since: time.Now(), Bytes: MaxStoreBytes}); err != nil || f.store.Exists() {
		t.Errorf("old records are still there (%v)", err)
	}
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

// BenchmarkRecord compares a record with `git status`, taking turns, in a repository of 50,000 files of which 10 have just changed.
func BenchmarkRecord(b *testing.B) {
	f := newFixture(b)
	names := gittest.Fill(b, f.dir, 50_000)
	status := func() { gittest.Git(b, f.dir, "status", "--porcelain") }
	status()
	f.record()
	f.copyBorrowed()
	var records, statuses []time.Duration
	for round := 0; b.Loop(); round++ {
		for i := range 10 {
			gittest.Write(b, f.dir, names[(round*10+i)*997%len(names)], fmt.Sprintln("round", round))
		}
		records, statuses = append(records, timed(func() { f.record() })), append(statuses, timed(status))
	}
	b.ReportMetric(1000*median(records), "record-ms")
	b.ReportMetric(1000*median(statuses), "status-ms")
	b.ReportMetric(median(records)/median(statuses), "x-status")
}
