package exchange

import (
	"image"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestFilesAreThoseOfThisMachineOrNone(t *testing.T) {
	here, _ := os.Hostname()
	for list, want := range map[string][]string{
		"# from a file manager\r\nfile:///a%20b/%C3%A9.png\r\n\r\nfile:/c\r\n\x00": {"/a b/é.png", "/c"},
		"file://localhost/a\nfile://" + here + "/b#1?":                             {"/a", "/b#1?"},
		"file:///a\r\nfile://elsewhere.invalid/b":                                  nil,
		"https://example.com/a":                                                    nil,
		"file:-rf":                                                                 nil,
		"file:///a%00":                                                             nil,
		"file:///100%":                                                             nil,
		"":                                                                         nil,
	} {
		if got, err := Files(list); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gives %q and %v, want %q", list, got, err, want)
		}
	}
}

func FuzzFiles(f *testing.F) {
	f.Add("a b/é#?%\r\n")
	f.Add("file://localhost/a\r\nfile:b")
	f.Fuzz(func(t *testing.T, text string) {
		files, _ := Files(text)
		if slices.ContainsFunc(files, func(file string) bool { return file[0] != '/' }) {
			t.Errorf("%q gives a relative path: %q", text, files)
		}
		want := "/a" + strings.ReplaceAll(text, "\x00", "")
		if got, err := Files((&url.URL{Scheme: "file", Path: want}).String() + "\r\n"); !slices.Equal(got, []string{want}) {
			t.Errorf("%q comes back as %q: %v", want, got, err)
		}
	})
}

func TestMovementsAreJoinedAndDropsAreKept(t *testing.T) {
	d := Drags{Invalidate: func() {}}
	d.Add(Drag{At: image.Pt(1, 1), Over: true})
	d.Drop(image.Pt(2, 2), "file:///a", nil)
	d.Add(Drag{At: image.Pt(3, 3), Over: true})
	d.Add(Drag{At: image.Pt(4, 4), Over: true})
	if got := d.Take(); len(got) != 2 || got[0].Files[0] != "/a" || got[1].At.X != 4 || d.Take() != nil {
		t.Errorf("got %v", got)
	}
}
