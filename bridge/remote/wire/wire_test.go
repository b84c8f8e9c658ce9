package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/layout"
)

type sample struct {
	Snapshot *api.Snapshot
	Review   api.Review
	Spec     api.Spec
	Bytes    []byte
}

func newSample() sample {
	files, _ := diff.Parse("diff --git a/f b/f\n@@ -1,2 +1,2 @@ main\n a\n-b\n+caf\xe9\n\\ No newline at end of file\n")
	panel := &api.Panel{ID: "term-01234567", Dir: "/caf\xe9", Since: time.Unix(1e9, 5).UTC(), PID: -1, Unread: true}
	project := &api.Project{Panels: []*api.Panel{panel}, Layout: &layout.Node{Ratio: 0.3, First: &layout.Node{}}}
	return sample{&api.Snapshot{Projects: []*api.Project{project}}, api.Review{Changes: git.Changes{Files: files}}, api.Spec{Variables: map[string]string{"A": "", "": "b"}}, []byte{0}}
}

func TestAValueArrivesExactly(t *testing.T) {
	var got sample
	if err := Decode(Encode(newSample(), "", nil), &got, "", nil); err != nil || !reflect.DeepEqual(got, newSample()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnotherVersionSkipsTheFieldsThatItLacks(t *testing.T) {
	var older struct{ Bytes, Other []byte }
	if err := Decode(Encode(newSample(), "", nil), &older, "", nil); err != nil || len(older.Bytes) != 1 {
		t.Errorf("got %+v, %v", older, err)
	}
}

func TestAnErrorKeepsItsCauses(t *testing.T) {
	err := Fail(fmt.Errorf("no merge: %w", errors.Join(&git.Obstacle{Dirty: "/x"}, api.ErrCallerGone)), nil).Err(nil)
	if obstacle, ok := errors.AsType[*git.Obstacle](err); !ok || obstacle.Dirty != "/x" || !errors.Is(err, api.ErrCallerGone) || errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}

func TestWhatWouldCostTooMuchIsRefused(t *testing.T) {
	deep := &layout.Node{}
	for range maxDepth {
		deep = &layout.Node{First: deep}
	}
	for name, err := range map[string]error{
		"nesting":     Decode(Encode(deep, "", nil), new(*layout.Node), "", nil),
		"empty items": Decode(Encode(make([]bool, 1e6), "", nil), new([]api.Panel), "", nil),
		"a gap":       Decode(Encode([]*api.Panel{nil}, "", nil), new([]*api.Panel), "", nil),
		"a count":     Decode(binary.AppendUvarint([]byte{tagList}, 1<<60), new([]int), "", nil),
		"a length":    connOf(binary.AppendUvarint(nil, 1<<40)).Receive(new(string), 1<<20, nil),
		"a bomb":      connOf(framed(strings.Repeat("a", 2<<20))).Receive(new(string), 1<<20, nil),
	} {
		if !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func connOf(data []byte) *Conn { return NewConn(buffer{ReadWriter: bytes.NewBuffer(data)}) }

type buffer struct {
	io.ReadWriter
	io.Closer
}

func framed(message any) []byte {
	var out bytes.Buffer
	NewConn(buffer{ReadWriter: &out}).Send(message, nil)
	return out.Bytes()
}

// read holds that what is accepted can be used, and written and read again.
func read(t *testing.T, data []byte) {
	connOf(data).Receive(new(sample), 1<<20, nil)
	var got sample
	if Decode(data, &got, "", nil) != nil {
		return
	}
	if got.Snapshot != nil {
		got.Snapshot.Find("x")
	}
	if err := Decode(Encode(got.Snapshot, "", nil), new(*api.Snapshot), "", nil); err != nil {
		t.Errorf("%q was read once and not twice: %v", data, err)
	}
}

func FuzzTheReader(f *testing.F) {
	f.Add(Encode(newSample(), "", nil))
	f.Add(framed(newSample()))
	f.Fuzz(read)
}

func TestDamagedMessagesAreReadOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		data := Encode(newSample(), "", nil)
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] = byte(random.IntN(8) << random.IntN(6))
		}
		read(t, data)
	}
}
