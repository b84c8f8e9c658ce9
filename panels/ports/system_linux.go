package ports

import (
	"bufio"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// system remembers whose each listening socket is, so that a look which finds no new one reads no process.
type system struct {
	tagged func(panels []string) map[int]string
	// owners has the panel of each socket, by the link that names it in /proc, or "" for one that is no panel's.
	owners map[string]string
	// programs are those that owners was made for.
	programs map[Program]bool
}

func newSystem(tagged func([]string) map[int]string) *system { return &system{tagged: tagged} }

func (s *system) look(programs []Program) map[string][]int {
	sockets := map[string]int{}
	if !askListeners(syscall.AF_INET, sockets) {
		readListeners("/proc/net/tcp", sockets)
	}
	if !askListeners(syscall.AF_INET6, sockets) {
		readListeners("/proc/net/tcp6", sockets)
	}
	if !s.knows(sockets, programs) {
		s.findOwners(sockets, programs)
	}
	ports := map[string][]int{}
	for socket, port := range sockets {
		ports[s.owners[socket]] = append(ports[s.owners[socket]], port)
	}
	return ports
}

func (s *system) knows(sockets map[string]int, programs []Program) bool {
	for socket := range sockets {
		if _, known := s.owners[socket]; !known {
			return false
		}
	}
	for _, program := range programs {
		if !s.programs[program] {
			return false
		}
	}
	return true
}

func (s *system) findOwners(sockets map[string]int, programs []Program) {
	s.owners, s.programs = map[string]string{}, map[Program]bool{}
	for socket := range sockets {
		s.owners[socket] = ""
	}
	var tags []string
	for _, program := range programs {
		tags, s.programs[program] = append(tags, program.Panel), true
	}
	// The tag also finds a server that an agent has left in the background, whose parent and session have gone.
	for pid, panel := range s.tagged(tags) {
		s.assign(sockets, pid, panel)
	}
	// This comes last, since a child holds its parent's sockets until it has started its own program.
	for _, program := range programs {
		if program.Agent {
			s.assign(sockets, program.PID, "")
		}
	}
}

// assign gives a panel those of the sockets that a process holds.
func (s *system) assign(sockets map[string]int, pid int, panel string) {
	dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
	descriptors, _ := os.ReadDir(dir) // The process may have ended.
	for _, descriptor := range descriptors {
		if link, _ := os.Readlink(dir + descriptor.Name()); sockets[link] != 0 {
			s.owners[link] = panel
		}
	}
}

// readListeners adds the ports in one of the kernel's tables. The listeners come first in it, and the rest can be long.
func readListeners(table string, sockets map[string]int) {
	file, err := os.Open(table)
	if err != nil {
		return // A system without IPv6 has no table for it.
	}
	defer file.Close()
	const address, state, inode, listening = 1, 3, 9, "0A"
	lines := bufio.NewScanner(file)
	lines.Scan() // the heading
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) <= inode || fields[state] != listening {
			return
		}
		_, hex, _ := strings.Cut(fields[address], ":")
		if port, err := strconv.ParseUint(hex, 16, 16); err == nil {
			sockets["socket:["+fields[inode]+"]"] = int(port)
		}
	}
}
