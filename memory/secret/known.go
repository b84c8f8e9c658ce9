package secret

import (
	"strings"
	"sync"
)

// Known is a set of secret values, which it masks wherever they stand. It is safe for concurrent use,
// and its zero value is empty.
type Known struct {
	mu     sync.RWMutex
	values []string
}

// AddVariables adds the values of those environment variables that are secrets.
func (k *Known) AddVariables(variables map[string]string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for name, value := range variables {
		if assignment := name + "=" + value; Mask(assignment) != assignment {
			k.values = append(k.values, value)
		}
	}
}

// Mask replaces the known values in text, and whatever the function Mask does.
func (k *Known) Mask(text string) string {
	k.mu.RLock()
	defer k.mu.RUnlock()
	for _, value := range k.values {
		text = strings.ReplaceAll(text, value, Masked)
	}
	return Mask(text)
}
