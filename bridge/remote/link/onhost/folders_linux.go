package onhost

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"quay/bridge/control"
	"quay/panels/settings"
	"quay/term/keeper/socket"
)

// networkFileSystems are NFS, SMB (three), Ceph, AFS (two), Lustre, GPFS and BeeGFS, as statfs numbers them.
var networkFileSystems = []uint32{
	unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC,
	unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, 0x0bd00bd0, 0x47504653, 0x19830326,
}

// chooseFolders gives each of the machines that share a home its own data, sockets and lock. The usual
// folders go to the first, so that a link and a Quay installed there find each other.
func (h *host) chooseFolders() error {
	h.folders = settings.Folders()
	if err := os.MkdirAll(h.folders.Data, 0o700); err != nil {
		return err
	}
	own, claim := filepath.Join(h.folders.Data, "machines", h.name), filepath.Join(h.folders.Data, "machine")
	if _, err := os.Stat(own); err != nil {
		// Making a symbolic link is atomic on NFS too.
		if err := os.Symlink(h.name, claim); !errors.Is(err, fs.ErrExist) {
			return nil
		} else if first, _ := os.Readlink(claim); first == h.name {
			return nil
		} else if !isShared(h.folders.Data) {
			// The machine has been renamed, as a container is each time.
			return errors.Join(os.Remove(claim), os.Symlink(h.name, claim))
		}
	}
	h.folders = settings.FoldersUnder(own)
	return errors.Join(os.MkdirAll(h.folders.Data, 0o700), os.Setenv("QUAY_HOME", own))
}

// isShared is for a data folder that a machine of another name has used.
func isShared(data string) bool {
	var system unix.Statfs_t
	if unix.Statfs(data, &system) == nil && slices.Contains(networkFileSystems, uint32(system.Type)) {
		return true
	}
	if _, err := os.Stat(filepath.Join(data, "machines")); err == nil {
		return true
	}
	return control.IsOwned(data) && !runsHere(data)
}

// runsHere reports whether the folder's Quay is a process that this one can see. Between containers a
// socket in a shared folder connects, and gives its peer's id as 0.
func runsHere(data string) bool {
	connection, err := socket.Dial(data, socketName)
	if err != nil {
		return false
	}
	defer connection.Close()
	pid, err := control.Peer(connection)
	return err == nil && pid != 0
}
