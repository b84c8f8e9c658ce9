package diff_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"quay/panels/git"
	"quay/panels/git/diff"
)

func revertAll(t *testing.T, file diff.File, text string) string {
	t.Helper()
	for _, hunk := range slices.Backward(file.Hunks) {
		var found bool
		if text, found = hunk.Revert(text); !found {
			t.Fatalf("a hunk of %s is not in its own file", file.Path)
		}
	}
	return text
}

func TestRevertingEveryHunkGivesTheOldTextWithAnyContext(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	line := func() string {
		return strconv.Itoa(random.IntN(9)) + []string{"\n", "\n", "\r\n", "\xff\n"}[random.IntN(4)]
	}
	var before, after []git.Content
	for i := range 200 {
		var old, now strings.Builder
		for range random.IntN(80) {
			text := line()
			if choice := random.IntN(24); choice > 1 {
				old.WriteString(text)
				now.WriteString(text)
			} else {
				[]*strings.Builder{&old, &now}[choice].WriteString(text)
			}
		}
		side := func(text string) git.Content {
			return git.Content{Path: strconv.Itoa(i), Data: []byte(text + []string{"", "", "end"}[random.IntN(3)])}
		}
		before, after = append(before, side(old.String())), append(after, side(now.String()))
	}
	files, _, err := git.DiffContents(t.Context(), before, after)
	if err != nil || len(files) < 150 {
		t.Fatal(len(files), err)
	}
	for _, file := range files {
		i, _ := strconv.Atoi(file.Path)
		old, now := string(before[i].Data), string(after[i].Data)
		var carried diff.File
		if data, _ := json.Marshal(file); json.Unmarshal(data, &carried) != nil || !reflect.DeepEqual(carried, file) {
			t.Fatalf("JSON changes %+v", file)
		}
		for _, more := range []int{0, 2, 100} {
			wider := file.WithContext(now, more)
			if got := revertAll(t, wider, now); got != old || wider.Added != file.Added {
				t.Fatalf("with %d more lines %q goes back to %q, want %q", more, now, got, old)
			}
			if whole := strings.Count(now, "\n"); more == 100 && old != "" && whole > 0 && (len(wider.Hunks) != 1 || wider.Hunks[0].Len() < whole) {
				t.Fatalf("%q is not shown whole: %+v", now, wider)
			}
		}
	}
}

func TestAHunkIsRevertedWhereItHasMovedToAndInTheFilesOwnEndings(t *testing.T) {
	files, _ := diff.Parse("diff --git a/a b/a\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n")
	for text, want := range map[string]string{
		"zero\none\n2\n":      "zero\none\ntwo\n",
		"one\r\n2\r\nend\r\n": "one\r\ntwo\r\nend\r\n",
		"one\nII\n":           "",
		"0\none\n2\none\n2\n": "",
	} {
		if got, found := files[0].Hunks[0].Revert(text); got != want || found != (want != "") {
			t.Errorf("%q becomes %q", text, got)
		}
	}
}

func FuzzAnUnchangedFileHasItsOwnLines(f *testing.F) {
	f.Add("one\r\n\n\\two\n@@ -1 +1 @@\nend", 3)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		var got strings.Builder
		for _, line := range diff.Unchanged("a", text, cut).Side(false, 1) {
			got.WriteString(line.Text + [...]string{diff.LF: "\n", diff.CRLF: "\r\n", diff.NoEnding: ""}[line.Ending])
		}
		if got.String() != text {
			t.Errorf("got %q", got.String())
		}
	})
}
