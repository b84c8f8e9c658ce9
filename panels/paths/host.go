package paths

import (
	"path"
	"path/filepath"
	"strings"
)

// On names a folder or a panel of a host as scp does: "dev:/srv/shop". With no host it is left as it is.
func On(host, place string) string {
	if host == "" {
		return place
	}
	return host + ":" + place
}

// Host undoes On. The host is empty for a place on this machine.
func Host(place string) (host, rest string) {
	host, rest, found := strings.Cut(place, ":")
	if !found || !IsHostName(host) || strings.HasPrefix(rest, "//") {
		return "", place
	}
	return host, filepath.ToSlash(rest) // Windows joins with backslashes, and no host is Windows.
}

// IsHostName reports whether name can stand before a place without being taken for a part of it.
func IsHostName(name string) bool {
	odd := strings.ContainsFunc(name, func(r rune) bool {
		return !(r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("-_.@+", r))
	})
	return !odd && name != "" && name[0] != '-' && name[0] != '.' && filepath.VolumeName(name+":") == ""
}

// resolveOnHost leaves ~ for the host to read.
func resolveOnHost(name, dir string) string {
	if name = filepath.ToSlash(name); !path.IsAbs(name) && name != "~" && !strings.HasPrefix(name, "~/") {
		name = dir + "/" + name
	}
	if inHome, ok := strings.CutPrefix(name, "~"); ok {
		return "~" + strings.TrimSuffix(path.Clean("/"+inHome), "/")
	}
	return path.Clean("/" + name)
}
