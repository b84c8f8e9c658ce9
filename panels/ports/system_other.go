//go:build !linux

package ports

import (
	"slices"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// maxAncestors ends a chain of parents that a reused process id has made into a ring.
const maxAncestors = 32

// system remembers whose each listener is, since asking for a process's parent is slow here.
type system struct{ owners map[listener]string }

type listener struct {
	pid  int32
	port int
}

func newSystem(func([]string) map[int]string) *system { return &system{} }

func (s *system) look(programs []Program) map[string][]int {
	connections, _ := net.ConnectionsWithoutUids("tcp") // The next output brings another look.
	owners, ports := map[listener]string{}, map[string][]int{}
	for _, connection := range connections {
		if connection.Status != "LISTEN" {
			continue
		}
		found := listener{connection.Pid, int(connection.Laddr.Port)}
		panel, known := s.owners[found]
		if !known && !slices.ContainsFunc(programs, func(p Program) bool { return p.Agent && p.PID == int(found.pid) }) {
			panel = panelAbove(found.pid, programs)
		}
		owners[found], ports[panel] = panel, append(ports[panel], found.port)
	}
	s.owners = owners
	return ports
}

func panelAbove(pid int32, programs []Program) string {
	for range maxAncestors {
		if at := slices.IndexFunc(programs, func(p Program) bool { return p.PID == int(pid) }); at >= 0 {
			return programs[at].Panel
		}
		parent, err := (&process.Process{Pid: pid}).Ppid()
		if pid = parent; err != nil || pid <= 1 {
			break
		}
	}
	return ""
}
