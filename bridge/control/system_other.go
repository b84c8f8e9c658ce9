//go:build !linux

package control

// MarkAgent does nothing: only Linux has a mark that a daemon cannot shed.
func MarkAgent(int) {}
