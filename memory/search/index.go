// Package search ranks documents against questions in plain words.
//
// Bleve's scorch index holds the postings. The scoring is done here, because Bleve's own BM25 departs from the
// textbook one in ways that rank notes worse, and only scorch is imported, because Bleve's top package costs every
// process start for parts that memory does not use.
package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"

	"quay/memory/words"
)

// ErrUnusable is wrapped by every error of an index. The cure is to remove its folder and build it again.
var ErrUnusable = errors.New("the index is unusable")

// layoutVersion changes whenever a document would be indexed differently.
const layoutVersion = "3." + words.Version + ":"

var markKey = []byte("mark")

// persistWait bounds each of Close's waits for the disk. An index that is not written by then is built again.
const persistWait = 10 * time.Second

// Index is a searchable set of documents in one folder, for use by one goroutine at a time.
type Index struct {
	dir      string
	writable bool
	// While the index is only read, files is the listing of its folder. While it is written, root is its root file as last seen.
	files    string
	root     os.FileInfo
	scorch   *scorch.Scorch
	queue    *index.AnalysisQueue
	mark     []byte
	splitter words.Splitter
	// persisted is closed when the last change is on disk, and is nil before the first.
	persisted chan struct{}
	// meanLength is that of the documents, or zero when it has to be measured again.
	meanLength float64
	scorer     scorer
}

// guard, deferred, marks the function's error as ErrUnusable. Bleve trusts its files, so damage to them can also
// show as a panic or a memory fault, which guard turns into the same error.
func guard(err *error, panickedOnFault bool) {
	debug.SetPanicOnFault(panickedOnFault)
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("%v", fault)
	}
	if *err != nil {
		*err = fmt.Errorf("%w: %w", ErrUnusable, *err)
	}
}

// Open opens the index in dir, or makes an empty one.
func Open(dir string) (_ *Index, err error) {
	defer guard(&err, debug.SetPanicOnFault(true))
	x := &Index{dir: dir}
	// Scorch flushes the disk six times just to open for writing, so that waits for the first change.
	_, missing := os.Stat(dir)
	if missing == nil {
		x.files = listing(dir)
		if err := checkSeal(dir); err != nil {
			return nil, err
		}
	}
	if err := x.open(missing != nil); err != nil {
		return nil, err
	}
	if err := x.readMark(); err != nil {
		_ = x.Close()
		return nil, err
	}
	return x, nil
}

func (x *Index) open(writable bool) error {
	if writable {
		_ = os.Remove(filepath.Join(x.dir, sealFile)) // A new index has none.
	}
	queue := index.NewAnalysisQueue(1)
	config := map[string]any{"path": x.dir, "read_only": !writable, "unsafe_batch": true, "bolt_timeout": "1s"}
	opened, err := scorch.NewScorch(scorch.Name, config, queue)
	if err == nil {
		err = opened.Open()
	}
	if err != nil {
		queue.Close()
		return err
	}
	x.scorch, x.queue, x.writable = opened.(*scorch.Scorch), queue, writable
	return nil
}

// Stale reports that the index is closed, or that something else has changed its files. It must be opened again.
func (x *Index) Stale() bool {
	if x.scorch == nil || !x.writable {
		return x.scorch == nil || listing(x.dir) != x.files
	}
	root, err := os.Stat(filepath.Join(x.dir, rootFile))
	if err != nil || x.root != nil && root.Size() < x.root.Size() {
		return true
	}
	x.root = root
	return false
}

func (x *Index) readMark() error {
	reader, err := x.scorch.Reader()
	if err != nil {
		return err
	}
	defer reader.Close()
	segments := reader.(*scorch.IndexSnapshot).Segments()
	stored, err := reader.GetInternal(markKey)
	if err != nil || len(stored) == 0 && len(segments) == 0 {
		return err
	}
	mark, current := bytes.CutPrefix(stored, []byte(layoutVersion))
	if !current {
		return errors.New("another version of Quay built it")
	}
	x.mark = bytes.Clone(mark)
	return nil
}

// Mark is what the last Apply was given, even by an earlier process.
func (x *Index) Mark() []byte { return x.mark }

// Apply adds or replaces documents, removes others and records mark, all at once. Searches see the change when it
// returns; the disk gets it soon after.
func (x *Index) Apply(documents []Document, removed []string, mark []byte) (err error) {
	defer guard(&err, debug.SetPanicOnFault(true))
	if !x.writable {
		if err := x.Close(); err != nil {
			return err
		}
		if err := x.open(true); err != nil {
			return err
		}
	}
	batch := index.NewBatch()
	for _, document := range x.analyseAll(documents) {
		batch.Update(document)
	}
	for _, id := range removed {
		batch.Delete(id)
	}
	batch.SetInternal(markKey, append([]byte(layoutVersion), mark...))
	persisted := make(chan struct{})
	batch.SetPersistedCallback(func(error) { close(persisted) })
	if err := x.scorch.Batch(batch); err != nil {
		return err
	}
	x.mark, x.persisted, x.meanLength = mark, persisted, 0
	return nil
}

// analyseAll spreads a large batch over the processors.
func (x *Index) analyseAll(documents []Document) []index.Document {
	const perWorker = 250
	analysed := make([]index.Document, len(documents))
	workers := min(runtime.GOMAXPROCS(0), len(documents)/perWorker+1)
	var group sync.WaitGroup
	for worker := range workers {
		splitter := &x.splitter
		if worker > 0 {
			splitter = new(words.Splitter)
		}
		group.Go(func() {
			var tokens []words.Token
			for i := worker; i < len(documents); i += workers {
				analysed[i], tokens = analyse(documents[i], splitter, tokens)
			}
		})
	}
	group.Wait()
	return analysed
}

// Compact merges the index into as few files as it can, which is the fastest to open and to search.
func (x *Index) Compact() (err error) {
	defer guard(&err, debug.SetPanicOnFault(true))
	x.awaitDisk()
	if err := x.scorch.ForceMerge(context.Background(), nil); err != nil {
		return err
	}
	// The merge counts only once a later change has been written.
	return x.Apply(nil, nil, x.mark)
}

// awaitDisk reports whether the last change has been written.
func (x *Index) awaitDisk() bool {
	if x.persisted == nil {
		return true
	}
	select {
	case <-x.persisted:
		return true
	case <-time.After(persistWait):
		return false
	}
}

// Seal closes the index if it has been written to.
func (x *Index) Seal() error {
	if !x.writable {
		return nil
	}
	return x.Close()
}

// Close writes what is pending and releases the files. If it fails, they cannot be opened again.
func (x *Index) Close() (err error) {
	defer guard(&err, debug.SetPanicOnFault(true))
	opened := x.scorch
	if opened == nil {
		return nil
	}
	sound := !x.writable || !x.Stale() && x.awaitDisk()
	x.scorch = nil
	x.queue.Close()
	closed := make(chan error, 1)
	go func() {
		var err error
		defer func() { closed <- err }()
		defer guard(&err, debug.SetPanicOnFault(true))
		err = opened.Close()
	}()
	select {
	case err = <-closed:
	case <-time.After(persistWait):
		sound = false // A panic in bolt leaves its locks held.
	}
	if !sound {
		return errors.New("it could not be written")
	}
	if err != nil || !x.writable {
		return err
	}
	return seal(x.dir)
}
