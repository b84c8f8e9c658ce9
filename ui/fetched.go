package ui

// fetched is a value that is read off the frame loop, and read again whenever its key changes. One read runs at
// a time, so fast typing never queues any, and the value before stays in view meanwhile.
type fetched[Key comparable, Value any] struct {
	key     Key
	value   Value
	err     error
	known   bool
	reading bool
}

// fresh reports whether the value is that of key, and if not starts reading it.
func (f *fetched[Key, Value]) fresh(w *Window, key Key, read func(Key) (Value, error)) bool {
	if f.known && f.key == key {
		return true
	}
	if !f.reading {
		f.reading = true
		var value Value
		w.doThen(func() (err error) {
			value, err = read(key)
			return err
		}, func(err error) { *f = fetched[Key, Value]{key: key, value: value, err: err, known: true} })
	}
	return false
}
