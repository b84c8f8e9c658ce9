package fonts

import (
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// entryBytes is charged for each entry, so that empty ones are bounded too.
const entryBytes = 256

// cache keeps the most recently used values that fit in a number of bytes.
type cache[K comparable, V any] struct {
	entries     *simplelru.LRU[K, weighed[V]]
	used, limit int
}

type weighed[V any] struct {
	value V
	bytes int
}

func newCache[K comparable, V any](limit int) *cache[K, V] {
	c := &cache[K, V]{limit: limit}
	// NewLRU fails only for a size below one.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, gone weighed[V]) { c.used -= gone.bytes })
	return c
}

func (c *cache[K, V]) get(key K) (V, bool) {
	entry, ok := c.entries.Get(key)
	return entry.value, ok
}

func (c *cache[K, V]) put(key K, value V, bytes int) {
	bytes += entryBytes
	c.entries.Remove(key)
	c.entries.Add(key, weighed[V]{value, bytes})
	c.used += bytes
	for c.used > c.limit && c.entries.Len() > 1 {
		c.entries.RemoveOldest()
	}
}
