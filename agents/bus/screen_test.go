package bus

import (
	"strings"
	"testing"
)

func TestPrefixBesideADraftIsSeenHoweverTheBoxWraps(t *testing.T) {
	const prefix = "[from a #12] "
	for screen, joins := range map[string]bool{
		"─────\n❯ [from a #12]\n─────":                        false,
		"earlier text\n› [from a #12]":                        false,
		"┃             notes\n┃  [from a #12]     more\n┃":    false,
		"architect> [from a #12]":                             false,
		">>> [from a #12]":                                    false,
		"─────\n❯ [from a\n  #12]":                            false,
		"❯ mine [from a #12]":                                 true,
		"❯ [from a #12] mine":                                 true,
		"❯ what is Vec<T>[from a #12]":                        true,
		"❯ a draft that fills its row [from\n  a #12]":        true,
		"❯ a draft that fills its row\n  [from a #12]":        true,
		"┃  a draft that fills its row\n┃  [from a #12]":      true,
		"┃  a draft [from a     notes\n┃  #12]         notes": true,
	} {
		if got := joinsDraft(strings.Split(screen, "\n"), prefix); got != joins {
			t.Errorf("joinsDraft is %v for\n%s", got, screen)
		}
	}
}
