package exactjson

import (
	"encoding/json"
	"reflect"
	"testing"
)

type inner struct{ Path string }

type sample struct {
	inner
	Pointer *inner
	List    []string
	Pair    [2]string
	Table   map[string]string
	Any     any
	Bytes   []byte
}

func sampleOf(s string) sample {
	return sample{inner{s}, &inner{s}, []string{s, "é"}, [2]string{s}, map[string]string{s: s}, s, []byte("\xff" + s)}
}

func FuzzEveryStringComesBack(f *testing.F) {
	for _, seed := range []string{"", "caf\xe9", "\ufffd\xff\xfe", `\udce9` + "\xe9", "\\\x80", "\xed\xb3\xa9", "💩\xf0\x9f", `\ufffd`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		value := sampleOf(s)
		data, err := Marshal(value)
		if err != nil || !json.Valid(data) || !reflect.DeepEqual(value, sampleOf(s)) {
			t.Fatalf("wrote %s (%v) and left %+v", data, err, value)
		}
		var back sample
		if err := Unmarshal(data, &back); err != nil || !reflect.DeepEqual(back, value) {
			t.Fatalf("%s came back as %+v (%v)", data, back, err)
		}
		var plain sample
		if err := json.Unmarshal(data, &plain); err != nil || plain.Path != string([]rune(s)) {
			t.Fatalf("encoding/json reads %s as %q (%v)", data, plain.Path, err)
		}
	})
}

func TestASurrogatePairIsOneCharacter(t *testing.T) {
	var got string
	if err := Unmarshal([]byte(`"\ud83d\udca9\udca9"`), &got); err != nil || got != "💩\xa9" {
		t.Errorf("got %q (%v)", got, err)
	}
}
