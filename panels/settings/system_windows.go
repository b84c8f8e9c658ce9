package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/natefinch/atomic"
	"golang.org/x/sys/windows"
)

// Protect makes the folders that are missing, for only the user, the system and administrators.
// Windows has no modes: a file takes its folder's access list, and under C:\ that lets every user write.
func (d Dirs) Protect() error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	private, err := windows.SecurityDescriptorFromString(fmt.Sprintf("D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)", user.User.Sid))
	if err != nil {
		return err
	}
	attributes := windows.SecurityAttributes{SecurityDescriptor: private}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	for _, dir := range []string{d.Config, d.Data, d.Cache, d.Runtime} {
		name, err := windows.UTF16PtrFromString(dir)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(dir), 0o700)); err == nil {
			if err = windows.CreateDirectory(name, &attributes); errors.Is(err, fs.ErrExist) {
				continue
			}
		}
		if err != nil {
			return fmt.Errorf("Quay cannot use the folder %s (%w). Set QUAY_HOME to one that you can write to.", dir, err)
		}
	}
	return nil
}

// replaceFile tries for a second. Windows replaces no file that anyone has open, and
// virus scanners and indexers open each one that has just changed.
func replaceFile(path string, data []byte) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := atomic.WriteFile(path, bytes.NewReader(data))
		if err == nil || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}
