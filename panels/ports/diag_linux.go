package ports

import (
	"encoding/binary"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// askListeners adds the listening ports of an address family, and reports whether the kernel answered. Some
// sandboxes have no sock_diag(7). Where there is, it takes microseconds, and a table in /proc takes milliseconds
// to search for connections that nobody asked about. A spinner causes two looks a second.
func askListeners(family byte, sockets map[string]int) bool {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	// A header, and then an inet_diag_req_v2.
	request := struct {
		unix.NlMsghdr
		Family, Protocol, _, _ byte
		States                 uint32
		_                      [48]byte
	}{unix.NlMsghdr{Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP}, family, unix.IPPROTO_TCP, 0, 0, 1 << unix.BPF_TCP_LISTEN, [48]byte{}}
	request.Len = uint32(binary.Size(request))
	encoded, _ := binary.Append(nil, binary.NativeEndian, request) // Its size is fixed.
	if _, err := unix.Write(fd, encoded); err != nil {
		return false
	}
	const portAt, inodeAt = 4, 68 // in an inet_diag_msg
	for buffer := make([]byte, 32<<10); ; {
		n, err := unix.Read(fd, buffer)
		if err != nil {
			return false
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:n])
		if err != nil || len(messages) == 0 {
			return false
		}
		for _, m := range messages {
			if m.Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(m.Data) < inodeAt+4 {
				// The last message holds an error's number, or zero.
				return m.Header.Type == unix.NLMSG_DONE && len(m.Data) >= 4 && binary.NativeEndian.Uint32(m.Data) == 0
			}
			inode := strconv.FormatUint(uint64(binary.NativeEndian.Uint32(m.Data[inodeAt:])), 10)
			sockets["socket:["+inode+"]"] = int(binary.BigEndian.Uint16(m.Data[portAt:]))
		}
	}
}
