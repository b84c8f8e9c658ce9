package ui

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"quay/ui/uitest"
)

// eachSource calls visit with the text of each file under a folder that is not a test.
func eachSource(t *testing.T, dir string, visit func(file, text string)) {
	err := fs.WalkDir(os.DirFS("."), dir, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		text, err := os.ReadFile(file)
		visit(file, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyTheListImportsAFeature(t *testing.T) {
	for _, dir := range []string{"shell", "parts", "features", "kit"} {
		eachSource(t, dir, func(file, text string) {
			if strings.Contains(text, `"quay/ui/features/`) {
				t.Errorf("%s imports a feature", file)
			}
		})
	}
}

// The window treats an unknown id as a command of a feature that it lacks, so a misspelt one would do nothing.
func TestEveryCommandThatIsNamedExists(t *testing.T) {
	named := regexp.MustCompile(`(?:\.Run\(gtx, |\.Shortcut\(|\b(?:Command|Opens): +|\.item\()"(\w+)"|(?:TextButton|CommandButton|RailLink)\(w, [^,]+, (?:[^,]+), "(\w+)"`)
	commands, found := uitest.NewWith(t, features).Commands(), 0
	eachSource(t, ".", func(file, text string) {
		for _, match := range named.FindAllStringSubmatch(text, -1) {
			found++
			if id := match[1] + match[2]; commands.ByID[id] == nil {
				t.Errorf("%s names the command %s, which does not exist", file, id)
			}
		}
	})
	if found < 50 {
		t.Errorf("only %d uses of a command were recognised", found)
	}
}
