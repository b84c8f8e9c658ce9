package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"quay/panels/paths"
)

func TestListingAndChoosingFiles(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.Mkdir(in("docs"), 0o700), os.WriteFile(in("a.png"), nil, 0o600), os.WriteFile(in("b.png"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for files, want := range map[bool][]string{false: {"docs" + paths.Separator}, true: {"a.png", "b.png", "docs" + paths.Separator}} {
		if got, err := new(Files).List(dir, files); !slices.Equal(got, want) {
			t.Errorf("listed %q (%v), want %q", got, err, want)
		}
	}
	for _, c := range []struct {
		path    string
		several bool
		want    int
	}{{"a.png", false, 1}, {"*.png", true, 2}, {"*.png", false, 0}, {"docs", false, 0}, {"*", true, 0}} {
		if got, err := new(Files).Match(in(c.path), c.several); len(got) != c.want || (err == nil) != (c.want > 0) {
			t.Errorf("%+v chose %q (%v)", c, got, err)
		}
	}
}
