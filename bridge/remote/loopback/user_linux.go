package loopback

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
)

// isOwnUser keeps the machine's other users off the host. Chrome has no password for a SOCKS proxy,
// so the kernel's table says who owns the other end.
func isOwnUser(client net.Conn) bool {
	// The table is read a page at a time, and a row can be missed while other sockets close.
	for range 3 {
		if owner := ownerOf(client); owner != "" {
			return owner == strconv.Itoa(os.Geteuid())
		}
	}
	return false
}

func ownerOf(client net.Conn) string {
	table, err := os.Open("/proc/net/tcp")
	if err != nil {
		return ""
	}
	defer table.Close()
	from, to := inTable(client.RemoteAddr()), inTable(client.LocalAddr())
	for rows := bufio.NewScanner(table); rows.Scan(); {
		if fields := strings.Fields(rows.Text()); len(fields) > 7 && fields[1] == from && fields[2] == to {
			return fields[7]
		}
	}
	return ""
}

func inTable(address net.Addr) string {
	tcp := address.(*net.TCPAddr)
	return fmt.Sprintf("%08X:%04X", binary.NativeEndian.Uint32(tcp.IP.To4()), tcp.Port)
}
