package pty

import "golang.org/x/sys/unix"

// hasOutput leaves it to the read to find out.
func hasOutput(int) bool { return true }

func readMaster(master int, buffer []byte) (int, error) { return unix.Read(master, buffer) }
