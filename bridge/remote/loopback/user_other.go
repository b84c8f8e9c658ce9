//go:build !linux

package loopback

import "net"

// isOwnUser has no way to tell here, so the proxy is as open to the machine's users as a port that ssh forwards.
func isOwnUser(net.Conn) bool { return true }
