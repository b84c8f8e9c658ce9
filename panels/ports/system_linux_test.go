package ports

import (
	"net"
	"os"
	"slices"
	"testing"
)

func TestAnAgentHasThePortsOfWhatItStartsButNotItsOwn(t *testing.T) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).Port
	tagged := func([]string) map[int]string { return map[int]string{os.Getpid(): "a"} }
	for _, c := range []struct {
		listens string
		program Program
		shown   bool
	}{
		{"a command", Program{Panel: "a", PID: os.Getpid()}, true},
		{"an agent's child", Program{Panel: "a", PID: os.Getppid(), Agent: true}, true},
		{"an agent", Program{Panel: "a", PID: os.Getpid(), Agent: true}, false},
	} {
		if got := newSystem(tagged).look([]Program{c.program})["a"]; slices.Contains(got, port) != c.shown {
			t.Errorf("when %s listens on %d, the panel has %v", c.listens, port, got)
		}
	}
}
