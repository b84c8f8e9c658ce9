package checkout

import (
	"errors"
	"hash/fnv"
	"maps"
	"net"
	"path/filepath"
	"slices"
	"strconv"

	"quay/panels/folder"
	"quay/panels/identity"
	"quay/panels/settings"
)

// Worktrees' ports lie below those that systems hand out by themselves, and
// above the usual ones of dev servers.
const (
	firstPort, portCount = 20000, 10000
	portsFormat          = 1
)

func (c *Checkouts) portsFile() string { return filepath.Join(c.workspace.Folders.Data, "ports.json") }

// readPorts gives them by worktree. An unreadable file costs only the old numbers.
func (c *Checkouts) readPorts() map[string]int {
	stored, _ := settings.LoadJSON[map[string]int](c.portsFile(), portsFormat)
	ports := map[string]int{}
	maps.Copy(ports, stored)
	return ports
}

// Port returns a worktree's QUAY_PORT. A worktree keeps its port, across
// restarts too, unless something else has taken it while it was not in use. It blocks.
func (c *Checkouts) Port(worktree string) (int, error) { return c.choosePort(worktree, false) }

func (c *Checkouts) choosePort(worktree string, restored bool) (int, error) {
	c.choosingPort.Lock()
	defer c.choosingPort.Unlock()
	ports := c.readPorts()
	if port := ports[worktree]; port != 0 && (restored || c.isUsed(worktree) || portIsFree(port)) {
		return port, nil
	}
	maps.DeleteFunc(ports, func(dir string, _ int) bool { return folder.IsGone(dir) })
	taken := slices.Collect(maps.Values(ports))
	// Starting from the folder's hash keeps two Quays on one machine apart.
	hash := fnv.New32()
	hash.Write([]byte(worktree))
	for i := range portCount {
		port := firstPort + (int(hash.Sum32()%portCount)+i)%portCount
		if !slices.Contains(taken, port) && portIsFree(port) {
			ports[worktree] = port
			return port, settings.SaveJSON(c.portsFile(), portsFormat, ports)
		}
	}
	return 0, errors.New("No port is free for this worktree's QUAY_PORT.")
}

func portIsFree(port int) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err == nil {
		listener.Close()
	}
	return err == nil
}

// Store lets the ports and the trusted filters follow a project that moves.
func (c *Checkouts) Store() identity.Store {
	return identity.Store{Name: "ports", Move: func(move identity.Move) error {
		if err := c.moveTrust(move); err != nil {
			return err
		}
		c.choosingPort.Lock()
		defer c.choosingPort.Unlock()
		ports := c.readPorts()
		moved := maps.Clone(ports)
		for worktree, port := range ports {
			if to := move.Path(worktree); to != worktree {
				moved[to] = port
				delete(moved, worktree)
			}
		}
		if maps.Equal(moved, ports) {
			return nil
		}
		return settings.SaveJSON(c.portsFile(), portsFormat, moved)
	}}
}
