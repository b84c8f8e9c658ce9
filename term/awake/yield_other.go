//go:build !linux

package awake

// Waiting awake has been measured only on Linux.
const pays = false

func yield() {}
