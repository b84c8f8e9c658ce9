//go:build !darwin

package macfix

// Mend does nothing: this is not macOS.
func Mend(func()) {}
