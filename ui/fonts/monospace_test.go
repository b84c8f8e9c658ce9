package fonts

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/go-fonts/dejavu/dejavusans"
	"github.com/go-fonts/dejavu/dejavusansmono"
)

func TestOnlyAFamilyOfEvenLettersSuitsATerminal(t *testing.T) {
	suits := map[string]bool{}
	for _, data := range [][]byte{dejavusans.TTF, dejavusansmono.TTF, []byte("not a font"), dejavusansmono.TTF[:400]} {
		path := filepath.Join(t.TempDir(), "font.ttf")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		judgeFamilies(path, suits)
	}
	if delete(suits, ""); !reflect.DeepEqual(suits, map[string]bool{"DejaVu Sans": false, "DejaVu Sans Mono": true}) {
		t.Errorf("the families are judged %v", suits)
	}
}

func BenchmarkMonospaceFamilies(b *testing.B) {
	for b.Loop() {
		MonospaceFamilies()
	}
	b.Log(len(fontFiles()), "files:", MonospaceFamilies())
}
