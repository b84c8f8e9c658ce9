package records

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"quay/panels/git"
	"quay/panels/git/gittest"
)

// prepareToBorrow runs a script that writes the index, once the files are old enough for that to be trusted.
func (f fixture) prepareToBorrow(script string) {
	f.t.Helper()
	f.store.borrowFrom = 0
	for newest := statAt(mustOpen(f.t, f.t.TempDir()), "."); !newest.isSettled(time.Now()); {
		time.Sleep(10 * time.Millisecond)
	}
	f.shell(script)
}

func (f fixture) copyBorrowed() {
	for more := true; more; {
		f.use(func(c *Checkout) (err error) { more, err = c.CopyBorrowed(f.t.Context()); return err })
	}
}

func (f fixture) borrowed() (names []string) {
	f.use(func(c *Checkout) error {
		return c.view(func(b *bbolt.Bucket) error {
			for name, k := range knownFrom(b, "") {
				if k.isOpen() {
					names = append(names, name)
				}
			}
			return nil
		})
	})
	return names
}

func (f fixture) pinned() int {
	all, _ := os.ReadDir(f.store.pinsFolder())
	return len(all)
}

func TestAFirstRecordBorrowsOnlyWhatGitCanGiveBackExactly(t *testing.T) {
	t.Parallel()
	const forget = "git checkout -q --orphan x; git rm -qrf .; git branch -qD main; git reflog expire --expire=now --all; git gc -q --prune=now"
	for name, c := range map[string]struct{ files, staging, after, turn, borrowed string }{
		"loose objects":                {turn: forget, borrowed: "a.txt"},
		"packed objects":               {staging: "git gc -q", turn: forget, borrowed: "a.txt"},
		"no repository":                {turn: "rm -rf .git a.txt", borrowed: "a.txt"},
		"SHA-256":                      {files: "rm -rf .git; git init -q --object-format=sha256", borrowed: "a.txt"},
		"index version 4":              {files: "mkdir d; echo 1 >d/$(printf %0200d 1); echo 2 >d/$(printf %0200d 2); echo 3 >e", staging: "git update-index --index-version 4; git rm -qf d/*2", borrowed: fmt.Sprintf("a.txt d/%0200d e", 1)},
		"a split index":                {files: "echo 1 >b", staging: "git rm -q --cached b; git update-index --split-index; git -c splitIndex.maxPercentChange=100 add b", borrowed: "b"},
		"intent to add":                {files: "echo 1 >b; echo 2 >c", staging: "git rm -q --cached b; git add -N b", borrowed: "a.txt c"},
		"a filter that keeps the size": {files: "git config filter.rot.clean 'tr a-z n-za-m'; echo 'b filter=rot' >.git/info/attributes; echo secret >b", borrowed: "a.txt"},
		"ident":                        {files: "echo 'b ident' >.git/info/attributes; echo '$Id: 1 $' >b", borrowed: "a.txt"},
		"an encoding":                  {files: `echo 'b working-tree-encoding=UTF-16LE' >.git/info/attributes; printf '\351\000' >b`, borrowed: "a.txt"},
		"mixed endings by attribute":   {files: `echo '* text=auto' >.git/info/attributes; printf '1\r\n2\n' >b`, borrowed: "a.txt"},
		"mixed endings by setting":     {files: `git config core.autocrlf input; printf '1\r\n2\n' >b`, borrowed: "a.txt"},
		"CRLF that is no longer set":   {files: `git config core.autocrlf true; printf '1\r\n2\r\n' >b`, after: "git config core.autocrlf false", borrowed: "a.txt"},
		"mixed endings, no longer set": {files: `git config core.autocrlf input; printf '1\r\n2\n' >b`, after: "git config core.autocrlf false", borrowed: "a.txt"},
		"a filter that has gone":       {files: "git config filter.big.clean cksum; echo 'b filter=big' >.git/info/attributes; seq 99 >b", after: "rm .git/info/attributes", borrowed: "a.txt"},
		"a blob that git lacks":        {files: "echo 1 >b", after: "rm -f .git/objects/$(git rev-parse :b | sed 's|..|&/|')", borrowed: "a.txt"},
		"a sparse checkout":            {files: "mkdir d e; echo 1 >d/b; echo 2 >e/b", staging: "git sparse-checkout set --sparse-index d", borrowed: "a.txt d/b"},
		"an edit that git is blind to": {files: "echo 1 >b; cp -p b .git/b", after: "git update-index --assume-unchanged b; echo 2 >b; touch -r .git/b b; sleep 0.03", borrowed: "a.txt"},
		"folders that changed places":  {files: "mkdir d e; echo 1 >d/b; echo 2 >e/b; touch -r a.txt d/b e/b", after: "mv d f; mv e d; mv f e", borrowed: "a.txt"},
		"an index as old as its files": {after: "touch -r a.txt .git/index"},
		"objects that are elsewhere":   {after: "mv .git/objects ../objects; mkdir -p .git/objects/info; echo $PWD/../objects >.git/objects/info/alternates", turn: "rm -rf a.txt .git ../objects"},
	} {
		for _, copyFirst := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", copied before the next record: ", copyFirst), func(t *testing.T) {
				f := newFixture(t)
				f.shell("touch a.txt; " + c.files)
				f.prepareToBorrow("git add --all; git commit -q --allow-empty -m more; " + c.staging)
				f.shell(c.after)
				before, from := f.tree(), f.record()
				if got := strings.Join(f.borrowed(), " "); got != c.borrowed {
					t.Errorf("borrowed %q", got)
				}
				if f.shell(c.turn); c.turn == "" {
					f.shell("rm -r *")
				}
				if copyFirst {
					f.copyBorrowed()
				}
				to := f.record()
				if f.copyBorrowed(); f.pinned() > 0 || len(f.borrowed()) > 0 {
					t.Errorf("%q are still borrowed, with %d pins", f.borrowed(), f.pinned())
				}
				f.mustRevert(from, to)
				f.wantTree("after the undo", before)
			})
		}
	}
}

func TestANewWorktreeBorrowsItsCRLFFiles(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.shell(`echo '* text eol=crlf' >.gitattributes; git add .; git commit -qm crlf; git worktree add -q ../new`)
	f.dir = filepath.Join(f.dir, "../new")
	f.prepareToBorrow(`git rev-parse HEAD >"$(git rev-parse --git-dir)/quay-base"; touch "$(git rev-parse --git-path index)"`)
	before, from := f.tree(), f.record()
	if got := f.borrowed(); len(got) != 2 || !strings.Contains(before["/a.txt"], `\r\n`) {
		t.Fatalf("borrowed %q of %q", got, before)
	}
	f.shell("rm a.txt")
	f.mustRevert(from, f.record())
	f.wantTree("after the undo", before)
}

func TestPinsLastAsLongAsTheirLoans(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.shell("for n in 1 2 3; do head -c 5000000 /dev/zero >$n; done")
	f.prepareToBorrow("git add .")
	f.record()
	f.use(func(c *Checkout) error { _, err := c.CopyBorrowed(t.Context()); return err })
	if err := f.store.Prune(Limits{Bytes: MaxStoreBytes}); err != nil || f.pinned() != 1 || strings.Join(f.borrowed(), " ") != "3 a.txt" {
		t.Fatalf("part way, %q are borrowed with %d pins (%v)", f.borrowed(), f.pinned(), err)
	}
	if err := f.store.Prune(Limits{Since: time.Now()}); err != nil || f.pinned() != 0 {
		t.Errorf("the pins outlived the records (%v)", err)
	}
}

func TestAFirstRecordThatFailsLeavesNoPins(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.prepareToBorrow(fmt.Sprintf("for n in $(seq 0 %d); do dd if=/dev/null of=$n bs=1 seek=%d; done", MaxCheckoutBytes/MaxFileBytes, MaxFileBytes))
	f.use(func(c *Checkout) error {
		if _, err := c.Record(t.Context(), Moment{At: time.Now()}); !errors.Is(err, ErrTooLarge) || f.pinned() > 0 {
			t.Errorf("got %v, with %d pins", err, f.pinned())
		}
		return nil
	})
}

func TestAFileWhosePinsWereDeletedIsLeftOutAndNamed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.prepareToBorrow("touch .git/index")
	from := f.record()
	os.RemoveAll(f.store.pinsFolder())
	f.shell("echo spoilt >a.txt")
	if changes := f.changes(from, f.record()); len(changes) != 1 || changes[0].WhyLeftOut() == "" {
		t.Errorf("got %+v", changes)
	}
}

// BenchmarkFirstRecord compares a checkout's first record with `git status`, taking turns, in a repository of 50,000 files.
// copy-x-status is what CopyBorrowed does afterwards, in the background.
func BenchmarkFirstRecord(b *testing.B) {
	f := newFixture(b)
	gittest.Fill(b, f.dir, 50_000)
	measure := func(name string, f fixture) {
		b.Run(name, func(b *testing.B) {
			time.Sleep(time.Second) // Git rereads every file that is as new as its index.
			status := func() { gittest.Git(b, f.dir, "status", "--porcelain") }
			status()
			var records, statuses []time.Duration
			for f.t = b; b.Loop(); {
				f.store = NewStore(filepath.Join(b.TempDir(), "records.db"))
				records, statuses = append(records, timed(func() { f.record() })), append(statuses, timed(status))
			}
			b.ReportMetric(1000*median(statuses), "status-ms")
			b.ReportMetric(median(records)/median(statuses), "x-status")
			b.ReportMetric(timed(f.copyBorrowed).Seconds()/median(statuses), "copy-x-status")
		})
	}
	measure("never packed", f)
	f.shell("git gc -q")
	measure("packed", f)
	f.shell("echo '* text=auto' >.gitattributes; git add .gitattributes; git commit -qm text")
	measure("text=auto", f)
	worktree, err := git.Create(b.Context(), git.NewPlanner(b.Context(), f.dir, b.TempDir()).Plan("task"), nil)
	if err != nil {
		b.Fatal(err)
	}
	measure("text=auto in a new worktree", fixture{t: b, dir: worktree.Checkout})
	// Git packs a repository by itself once it has about 6,700 loose objects.
	f.shell("for n in $(seq 25); do sed -i s/^/x/ d0/e1?/*; git -c gc.auto=0 commit -qam more; done")
	measure("5,000 loose objects", f)
}
