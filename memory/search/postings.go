package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"
)

// postings reads one snapshot of the index. It keeps its first error, and after that finds nothing.
type postings struct {
	snapshot  *scorch.IndexSnapshot
	documents int
	// slots exceeds every document's number. Replaced documents keep theirs until a merge.
	slots  int
	counts map[string]int
	err    error
}

func newPostings(reader index.IndexReader) *postings {
	p := &postings{snapshot: reader.(*scorch.IndexSnapshot), counts: map[string]int{}}
	for _, segment := range p.snapshot.Segments() {
		p.documents += int(segment.Count())
		p.slots += int(segment.FullSize())
	}
	return p
}

func (p *postings) ok(err error) bool {
	if p.err == nil {
		p.err = err
	}
	return p.err == nil
}

// each visits the documents that have term in field. Only textField has frequencies and lengths. It goes to the
// segments themselves, as scorch's own reader takes twice as long for each posting.
func (p *postings) each(field, term string, visit func(document int, frequency, length float64)) {
	counted, first := field == textField, 0
	for _, segment := range p.snapshot.Segments() {
		dictionary, err := segment.Segment().Dictionary(field)
		if !p.ok(err) {
			return
		}
		list, err := dictionary.PostingsList([]byte(term), segment.Deleted(), nil)
		if !p.ok(err) {
			return
		}
		for documents := list.Iterator(counted, counted, false, nil); ; {
			posting, err := documents.Next()
			if posting == nil {
				p.ok(err)
				break
			}
			// What a segment stores for a norm is the field's length.
			visit(first+int(posting.Number()), float64(posting.Frequency()), float64(posting.(interface{ NormUint64() uint64 }).NormUint64()))
		}
		first += int(segment.FullSize())
	}
}

func (p *postings) countIn(field, term string) int {
	reader, err := p.snapshot.TermFieldReader(context.Background(), []byte(term), field, false, false, false)
	if !p.ok(err) {
		return 0
	}
	defer reader.Close()
	return int(reader.Count())
}

// count is the number of documents that have term.
func (p *postings) count(term string) int {
	count, known := p.counts[term]
	if !known {
		count = p.countIn(textField, term)
		p.counts[term] = count
	}
	return count
}

// rarity is BM25's inverse document frequency.
func (p *postings) rarity(term string) float64 {
	count := float64(p.count(term))
	return math.Log(1 + (float64(p.documents)-count+0.5)/(count+0.5))
}

func (p *postings) meanLength() float64 {
	var total float64
	p.each(textField, everyDocument, func(_ int, _, length float64) { total += length })
	return total / float64(p.documents)
}

// startingWith lists the commonest indexed words and terms that begin with prefix.
func (p *postings) startingWith(prefix string, limit int) []string {
	return p.commonest(limit, func(field string) (index.FieldDict, error) {
		return p.snapshot.FieldDictPrefix(field, []byte(prefix))
	})
}

// near lists the commonest indexed words and terms within so many edits of word. A swap of neighbours is one edit.
func (p *postings) near(word string, edits, limit int) []string {
	return p.commonest(limit, func(field string) (index.FieldDict, error) {
		return p.snapshot.FieldDictFuzzy(field, word, edits, "")
	})
}

// maxScanned entries of a dictionary are looked at, which bounds the cost of a one-letter prefix.
const maxScanned = 1000

func (p *postings) commonest(limit int, open func(field string) (index.FieldDict, error)) (found []string) {
	var entries []index.DictEntry
	for _, field := range []string{textField, spellingField} {
		dictionary, err := open(field)
		if !p.ok(err) {
			return nil
		}
		for range maxScanned {
			entry, err := dictionary.Next()
			if !p.ok(err) || entry == nil {
				break
			}
			entries = append(entries, *entry)
		}
		p.ok(dictionary.Close())
	}
	slices.SortStableFunc(entries, func(a, b index.DictEntry) int { return cmp.Compare(b.Count, a.Count) })
	for _, entry := range entries[:min(limit, len(entries))] {
		found = append(found, entry.Term)
	}
	return found
}

func (p *postings) id(document int) string {
	id, err := p.snapshot.ExternalID(index.NewIndexInternalID(nil, uint64(document)))
	p.ok(err)
	return id
}
