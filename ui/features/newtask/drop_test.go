package newtask

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
)

func TestDroppedFilesJoinTheTaskAndAnImageIsKeptAsIfPasted(t *testing.T) {
	w, elsewhere := Open(t), t.TempDir()
	var photo bytes.Buffer
	Check(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 30)), nil))
	gittest.Write(t, elsewhere, "photo.JPG", photo.String())
	gittest.Write(t, elsewhere, "broken.png", "no image")
	gittest.Commit(t, w.Project, "docs/the plan.md", "")
	o, inBox := window(t, w), image.Pt(640, 200)
	form := openForm(o)
	o.TypeText("See")
	o.Drop(inBox, filepath.Join(w.Project, "docs"), filepath.Join(elsewhere, "broken.png"))
	o.Drop(inBox, filepath.Join(w.Project, "docs/the plan.md"), elsewhere, filepath.Join(elsewhere, "photo.JPG"))
	o.TypeText("now")
	found := regexp.MustCompile(`^See @"docs/the plan.md" @` + regexp.QuoteMeta(elsewhere) + ` \[(image-\w+)\] now$`).FindStringSubmatch(form.Text())
	if found == nil {
		t.Fatalf("the task is %q", form.Text())
	}
	kept := Must(os.ReadFile(filepath.Join(w.Folders.Data, "images", found[1]+".png")))(t)
	if config, err := png.DecodeConfig(bytes.NewReader(kept)); config.Width != 40 {
		t.Errorf("the kept image is %v: %v", config, err)
	}
}

func TestADroppedFileThatAWorktreeWouldLackKeepsItsWholePath(t *testing.T) {
	w := Open(t)
	gittest.Commit(t, w.Project, "src/main.go", "")
	gittest.Write(t, w.Project, "src/crash.log", "")
	o, log := window(t, w), filepath.Join(w.Project, "src/crash.log")
	form := openForm(o)
	o.Drop(image.Pt(640, 200), log, filepath.Dir(log), w.Project)
	if want := `@"` + log + `" @src @. `; form.Text() != want {
		t.Errorf("the task is %q, want %q", form.Text(), want)
	}
}
