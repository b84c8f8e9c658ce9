//go:build !darwin

package macquit

// Patch does nothing: this is not macOS.
func Patch(func()) {}
