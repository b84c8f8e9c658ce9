package paths

import "testing"

func TestALinksPathOnWindows(t *testing.T) {
	for path, want := range map[string]string{"/D:/src/a.go": "D:/src/a.go", `D:\src\a.go`: `D:\src\a.go`, "src/a.go": `C:\shop\src\a.go`} {
		if got := Resolve(path, `C:\shop`); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}
