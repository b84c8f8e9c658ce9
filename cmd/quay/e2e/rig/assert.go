package rig

import (
	"strings"
	"testing"
)

// WantText fails the test unless got holds every one of wants.
func WantText(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("want %.300q in %.1000q", want, got)
		}
	}
}
