//go:build !linux

package orders

// endStrays has nothing to do on Windows, where a job holds daemons too. On macOS one lives on.
func endStrays(string) {}
