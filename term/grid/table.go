package grid

// table numbers distinct values. Number 0 is always the zero value.
type table[T comparable] struct {
	values  []T
	numbers map[T]uint32
	free    []uint32
}

func newTable[T comparable]() table[T] {
	return table[T]{values: make([]T, 1), numbers: map[T]uint32{}}
}

func (t *table[T]) size() int { return len(t.numbers) }

func (t *table[T]) number(value T) uint32 {
	if value == t.values[0] {
		return 0
	}
	n, ok := t.numbers[value]
	if ok {
		return n
	}
	if last := len(t.free) - 1; last >= 0 {
		n, t.free = t.free[last], t.free[:last]
		t.values[n] = value
	} else {
		n = uint32(len(t.values))
		t.values = append(t.values, value)
	}
	t.numbers[value] = n
	return n
}

// keep frees every number that is not marked as used.
func (t *table[T]) keep(used []bool) {
	for value, n := range t.numbers {
		if !used[n] {
			delete(t.numbers, value)
			t.values[n] = t.values[0]
			t.free = append(t.free, n)
		}
	}
}
