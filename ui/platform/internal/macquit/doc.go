// Package macquit patches quitting on macOS. Gio leaves that to AppKit, which exits the process
// at once, and the keeper would take that for a crash.
package macquit
