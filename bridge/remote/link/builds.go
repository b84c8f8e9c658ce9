package link

import (
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
)

// builds is the folders that may hold the programs for hosts, as .ci/host-build names and packs them.
type builds []string

// installedBuilds looks where the packages put them, and then beside the program, as in a checkout or on Windows.
// The path is taken once, because an upgrade changes what the system says of a running program.
var installedBuilds = sync.OnceValue(func() builds {
	program, _ := os.Executable() // Without it, nothing is found.
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	dir := filepath.Dir(program)
	return builds{filepath.Join(dir, "..", "share", "quay-hosts"), filepath.Join(dir, "hosts")}
})

type build struct{ path, platform, hash string }

// The hash is the start of the unpacked program's SHA-256.
var buildFile = regexp.MustCompile(`^quay-(linux-(?:amd64|arm64))-([0-9a-f]{32})\.gz$`)

func (b build) name() string { return "quay-" + b.platform + "-" + b.hash }

func (folders builds) find(platform string) (build, bool) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // Only one of the folders exists.
		for _, entry := range entries {
			if match := buildFile.FindStringSubmatch(entry.Name()); match != nil && match[1] == platform {
				return build{filepath.Join(folder, entry.Name()), platform, match[2]}, true
			}
		}
	}
	return build{}, false
}

// findOrMake runs the script that `make run` leaves in place of the builds, which take minutes to compile.
func (folders builds) findOrMake(ctx context.Context, platform string) (build, error) {
	if platform != "linux-amd64" && platform != "linux-arm64" {
		return build{}, errors.New("Quay runs on hosts with Linux on x86-64 or ARM64.")
	}
	for _, folder := range folders {
		maker := filepath.Join(folder, "make")
		if _, found := folders.find(platform); found {
			break
		} else if _, err := os.Stat(maker); err != nil {
			continue
		} else if said, err := exec.CommandContext(ctx, maker, platform).CombinedOutput(); err != nil {
			return build{}, fmt.Errorf("The build for %s could not be made: %w\n%s", platform, err, said)
		}
	}
	if build, found := folders.find(platform); found {
		return build, nil
	}
	return build{}, fmt.Errorf("This Quay was built without its program for hosts with %s. Use a package, `make install` or `make run`.", platform)
}

// open gives the bytes to send, and their number.
func (b build) open(packed bool) (io.ReadCloser, int64, error) {
	file, err := os.Open(b.path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && packed {
		return file, info.Size(), nil
	}
	var trailer [4]byte // A gzip file ends with its unpacked size.
	var unpacked *gzip.Reader
	if err == nil {
		_, err = file.ReadAt(trailer[:], info.Size()-4)
	}
	if err == nil {
		unpacked, err = gzip.NewReader(file)
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{unpacked, file}, int64(binary.LittleEndian.Uint32(trailer[:])), nil
}
