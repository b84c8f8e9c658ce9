//go:build unix

package chrome

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func script(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALockThatNoBrowserHoldsShowsTheRealError(t *testing.T) {
	profile := t.TempDir()
	if err := os.Mkdir(filepath.Join(profile, "SingletonLock"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := start(t.Context(), Options{Profile: profile, Flags: []string{"--password-store=basic"}})
	if err == nil || strings.Contains(err.Error(), "Another browser") || !strings.Contains(err.Error(), "Singleton") {
		t.Errorf("the error is %v", err)
	}
}

// The launchers have the shapes that Ubuntu and Flatpak install. Each stands in for a browser, and says where its profile is.
func TestAConfinedBrowserGetsAProfileThatItCanWrite(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	const say = `echo "$1" >&2; exit 1` + "\n"
	snap := filepath.Join(home, "chromium")
	if err := os.Symlink(script(t, filepath.Join(home, "usr/bin/snap"), say), snap); err != nil {
		t.Fatal(err)
	}
	hidden, visible := filepath.Join(home, ".local/share/quay/identities/Work"), filepath.Join(home, "quay/identities/Work")
	for _, c := range []struct{ program, profile, want string }{
		{snap, hidden, "snap/chromium/common/quay"},
		{script(t, filepath.Join(home, "chromium-browser"), say+`exec /snap/bin/chromium "$@"`), hidden, "snap/chromium/common/quay"},
		{script(t, filepath.Join(home, "com.google.Chrome"), say+`exec /usr/bin/flatpak run --branch=stable --arch=x86_64 com.google.Chrome "$@"`), hidden, ".var/app/com.google.Chrome/data/quay"},
		{snap, visible, "quay/identities/Work"},
		{script(t, filepath.Join(home, "plain"), say), hidden, ".local/share/quay/identities/Work"},
	} {
		_, err := start(t.Context(), Options{Program: c.program, Profile: c.profile})
		if want := "--user-data-dir=" + filepath.Join(home, c.want); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", c.program, err, want)
		}
	}
}
