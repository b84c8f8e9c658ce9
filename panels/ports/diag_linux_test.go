package ports

import (
	"net"
	"os"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheKernelsAnswerAndItsTableBothHaveAListener(t *testing.T) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var link string
	raw, _ := listener.SyscallConn()
	raw.Control(func(fd uintptr) { link, _ = os.Readlink("/proc/self/fd/" + strconv.Itoa(int(fd))) })
	port := listener.Addr().(*net.TCPAddr).Port

	read, asked := map[string]int{}, map[string]int{}
	if readListeners("/proc/net/tcp", read); read[link] != port {
		t.Errorf("the table has %d for %s, want %d", read[link], link, port)
	}
	if !askListeners(unix.AF_INET, asked) {
		t.Skip("this kernel has no sock_diag")
	}
	if asked[link] != port {
		t.Errorf("the answer has %d for %s, want %d", asked[link], link, port)
	}
}
