package loopback

import (
	"errors"
	"net"
	"testing"
)

func TestNoAddressOfThisMachineIsDialled(t *testing.T) {
	for address, want := range map[string]error{
		"127.0.0.1:80": errLoopback, "127.9.9.9:80": errLoopback, "[::1]:80": errLoopback, "0.0.0.0:80": errLoopback,
		"[::]:80": errLoopback, "[::ffff:127.0.0.1]:80": errLoopback, "203.0.113.7:80": nil,
	} {
		if got := judge(address); !errors.Is(got, want) {
			t.Errorf("%s: %v", address, got)
		}
	}
	own, _ := net.InterfaceAddrs()
	for _, address := range own {
		if ip := address.(*net.IPNet).IP; judge(net.JoinHostPort(ip.String(), "80")) == nil {
			t.Errorf("%s would be dialled", ip)
		}
	}
}
