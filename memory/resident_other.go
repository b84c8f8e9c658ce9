//go:build !linux

package memory

import bolt "go.etcd.io/bbolt"

func dropMapped(*bolt.Tx) {}
