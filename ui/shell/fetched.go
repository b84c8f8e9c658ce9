package shell

// Fetched is a value that is read off the frame loop, and read again whenever its key changes. One read runs at
// a time, so fast typing never queues any, and the value before stays in view meanwhile.
type Fetched[Key comparable, Value any] struct {
	Key     Key
	Value   Value
	Err     error
	Known   bool
	reading bool
	// connections is the hosts' count when the read began. One that failed is tried again when a host comes back.
	connections int
}

// Fresh reports whether the value is that of key, and if not starts reading it.
func (f *Fetched[Key, Value]) Fresh(w Host, key Key, read func(Key) (Value, error)) bool {
	if f.Known && f.Key == key && (f.Err == nil || f.connections == hostConnections(w)) {
		return true
	}
	if !f.reading {
		f.reading = true
		var value Value
		connections := hostConnections(w)
		w.DoThen(func() (err error) {
			value, err = read(key)
			return err
		}, func(err error) {
			*f = Fetched[Key, Value]{Key: key, Value: value, Err: err, Known: true, connections: connections}
		})
	}
	return false
}

func hostConnections(w Host) (count int) {
	for _, h := range w.Snapshot().Hosts {
		count += h.Connections
	}
	return count
}

// FetchThen is DoThenOpen for work that has a result.
func FetchThen[T any](w Host, doing string, fetch func() (T, error), open func(T)) {
	var fetched T
	w.DoThenOpen(doing, func() (err error) {
		fetched, err = fetch()
		return err
	}, func() { open(fetched) })
}
