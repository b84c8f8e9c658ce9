package browser

import (
	"context"
	"maps"
)

// store is some of what a browser context keeps. It makes changes, in which nil deletes, and returns all that it then holds.
type store[K, V comparable] func(ctx context.Context, changes map[K]*V) (map[K]V, error)

// mirror keeps an identity and a jar alike. Each gets only what the other has changed since the last time, so
// neither loses what the other never had. Where both changed an entry, the identity's stands.
type mirror[K, V comparable] struct {
	identity, jar mirrorSide[K, V]
	// unread, if set, tells an entry that exists but could not be read. It is neither copied nor replaced.
	unread func(V) bool
}

type mirrorSide[K, V comparable] struct {
	store store[K, V]
	// last is what the side itself was last seen to hold. A write that Chrome rejects or rounds is then no change.
	last map[K]V
}

func (m *mirror[K, V]) sync(ctx context.Context) error {
	inIdentity, err := m.identity.store(ctx, nil)
	if err != nil {
		return err
	}
	var inJar map[K]V
	if m.jar.last != nil { // A new jar is empty.
		if inJar, err = m.jar.store(ctx, nil); err != nil {
			return err
		}
	}
	toJar, toIdentity := changesSince(m.identity.last, inIdentity), changesSince(m.jar.last, inJar)
	maps.DeleteFunc(toIdentity, func(key K, _ *V) bool {
		_, both := toJar[key]
		return both
	})
	if m.unread != nil {
		unread := func(key K, _ *V) bool { return m.unread(inIdentity[key]) || m.unread(inJar[key]) }
		maps.DeleteFunc(toJar, unread)
		maps.DeleteFunc(toIdentity, unread)
	}
	if inJar, err = m.jar.write(ctx, inJar, toJar); err != nil {
		return err
	}
	if inIdentity, err = m.identity.write(ctx, inIdentity, toIdentity); err != nil {
		return err
	}
	m.identity.last, m.jar.last = inIdentity, inJar
	return nil
}

// write returns held with the changes as the store took them. What a page changed meanwhile is left for the next time.
func (s *mirrorSide[K, V]) write(ctx context.Context, held map[K]V, changes map[K]*V) (map[K]V, error) {
	if held == nil {
		held = map[K]V{}
	}
	if len(changes) == 0 {
		return held, nil
	}
	after, err := s.store(ctx, changes)
	for key := range changes {
		if value, present := after[key]; present {
			held[key] = value
		} else {
			delete(held, key)
		}
	}
	return held, err
}

func changesSince[K, V comparable](before, now map[K]V) map[K]*V {
	changes := map[K]*V{}
	for key, value := range now {
		if old, had := before[key]; !had || old != value {
			changes[key] = &value
		}
	}
	for key := range before {
		if _, has := now[key]; !has {
			changes[key] = nil
		}
	}
	return changes
}
