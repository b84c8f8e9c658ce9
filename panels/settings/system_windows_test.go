package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

func TestAWriteWaitsForAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := WritePrivate(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if err := WritePrivate(path, []byte("refused")); err == nil {
		t.Fatal("an open file was replaced, so there is nothing to wait for")
	}
	if data, _ := os.ReadFile(path); string(data) != "old" {
		t.Errorf("after a failed write the file holds %q", data)
	}
	time.AfterFunc(20*time.Millisecond, func() { reader.Close() })
	err = WritePrivate(path, []byte("new"))
	if data, _ := os.ReadFile(path); err != nil || string(data) != "new" {
		t.Errorf("the file holds %q, and the error is %v", data, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestOtherUsersCannotEnterTheFolders(t *testing.T) {
	dirs := FoldersUnder(filepath.Join(t.TempDir(), "new home"))
	for range 2 {
		if err := dirs.Protect(); err != nil {
			t.Fatal(err)
		}
	}
	user, _ := windows.GetCurrentProcessToken().GetTokenUser()
	for _, dir := range []string{dirs.Config, dirs.Data, dirs.Cache, dirs.Runtime} {
		security, err := windows.GetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
		if err != nil {
			t.Fatal(err)
		}
		entries := strings.Split(security.String(), "(")[1:]
		if len(entries) == 0 {
			t.Errorf("%s has no access list", dir)
		}
		for _, entry := range entries {
			who := strings.TrimSuffix(entry[strings.LastIndex(entry, ";")+1:], ")")
			if who != user.User.Sid.String() && who != "SY" && who != "BA" && who != "LA" {
				t.Errorf("%s is open to %s: %s", dir, who, security)
			}
		}
	}
}
