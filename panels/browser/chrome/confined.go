package chrome

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Ubuntu's chromium-browser, and what Flatpak exports, are short scripts that end in one of these.
var (
	snapLauncher    = regexp.MustCompile(`(?m)^\s*exec /snap/bin/([a-z0-9_-]+)`)
	flatpakLauncher = regexp.MustCompile(`(?m)^\s*exec \S*flatpak run (?:-\S+ )*'?([\w.-]+)`)
)

// usableProfile is the folder that a browser is given for a profile. A snap cannot write in the hidden folders of
// the user's home, nor a Flatpak outside its own, so for those it is one in the folder that their sandbox gives them.
func usableProfile(program, profile string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return profile
	}
	// The hash keeps apart the identities of two Quays.
	own := filepath.Join("quay", fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(filepath.Dir(profile)))), filepath.Base(profile))
	snap, flatpak := packageOf(program)
	switch {
	case snap != "":
		if inHome, err := filepath.Rel(home, profile); err != nil || strings.HasPrefix(inHome, ".") {
			return filepath.Join(home, "snap", snap, "common", own)
		}
	case flatpak != "":
		// One that the user has let into Quay's folder keeps the profile that it made there.
		if _, err := os.Stat(filepath.Join(profile, "Local State")); err != nil {
			return filepath.Join(home, ".var", "app", flatpak, "data", own)
		}
	}
	return profile
}

// packageOf names the snap or the Flatpak that a program starts, if either.
func packageOf(program string) (snap, flatpak string) {
	if target, err := filepath.EvalSymlinks(program); err == nil && filepath.Base(target) == "snap" {
		snap, _, _ = strings.Cut(filepath.Base(program), ".")
		return snap, ""
	}
	file, err := os.Open(program)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	if found := snapLauncher.FindSubmatch(start); found != nil {
		return string(found[1]), ""
	}
	if found := flatpakLauncher.FindSubmatch(start); found != nil {
		return "", string(found[1])
	}
	return "", ""
}
