package search

import (
	"slices"
	"strings"
	"time"
	"unicode"

	index "github.com/blevesearch/bleve_index_api"

	"quay/memory/words"
)

// Document is what can be found.
type Document struct {
	// ID may be another document's, PartMark and more. It is then a lesser part of that one: it counts for
	// less, it follows every whole document that has as much of the question, and only the best of a document and its parts is found.
	ID string
	// Title and Keywords say what the document is about, and count for more than its body.
	Title, Keywords string
	Body            []string
	// Files is a list of paths, which is quoted only for what the rest does not say.
	Files string
	// Written settles ties, in favour of the later.
	Written time.Time
}

// parts lists the document's texts: headingParts of heading, the body, and last the files.
func (d Document) parts() []string {
	return slices.Concat([]string{d.Title, d.Keywords}, d.Body, []string{d.Files})
}

const headingParts = 2

func (d Document) masked(mask func(string) string) Document {
	d.Title, d.Keywords, d.Files, d.Body = mask(d.Title), mask(d.Keywords), mask(d.Files), slices.Clone(d.Body)
	for i, text := range d.Body {
		d.Body[i] = mask(text)
	}
	return d
}

// PartMark is described at Document.ID.
const PartMark = "\x00"

// The fields of an indexed document.
const (
	// textField has every term with its count, and the document's length.
	textField = "text"
	// headingField has the terms of the heading.
	headingField = "heading"
	// spellingField has the words that differ from their terms, because a misspelt word stems badly.
	spellingField = "spelling"
	// acronymField has the words that were written in capitals.
	acronymField = "acronym"
)

// everyDocument is a term that no text gives and every document has, by which lengths are measured.
// Only whole documents have it in their heading too.
const everyDocument = " "

// analyse reuses tokens as scratch space, and returns it.
func analyse(document Document, splitter *words.Splitter, tokens []words.Token) (index.Document, []words.Token) {
	const termsOnly = index.IndexField | index.SkipFreqNorm
	id := newField("_id", index.IndexField|index.StoreField)
	text, heading := newField(textField, index.IndexField), newField(headingField, termsOnly)
	spelling, acronym := newField(spellingField, termsOnly), newField(acronymField, termsOnly)

	id.value, id.length = []byte(document.ID), 1
	id.count(document.ID)
	text.count(everyDocument)
	text.length++
	if !isPart(document.ID) {
		heading.count(everyDocument)
	}
	for i, part := range document.parts() {
		tokens = splitter.Split(tokens[:0], part)
		for _, token := range tokens {
			text.count(token.Term)
			if token.Kind == words.Plain || token.Kind == words.Character {
				text.length++
			}
			if i < headingParts {
				heading.count(token.Term)
			}
			if token.Word != token.Term {
				spelling.count(token.Word)
			}
			if token.Kind == words.Plain && isAcronym(part[token.Start:token.End]) {
				acronym.count(token.Word)
			}
		}
	}
	return &analysed{document.ID, []*field{id, text, heading, spelling, acronym}}, tokens
}

func isAcronym(written string) bool {
	return len(written) >= 2 && len(written) <= longestAcronym && !strings.ContainsFunc(written, func(r rune) bool { return !unicode.IsUpper(r) })
}

// analysed is a document in the form that scorch takes, with its analysis already done.
type analysed struct {
	id     string
	fields []*field
}

func (a *analysed) ID() string { return a.id }

func (a *analysed) VisitFields(visit index.FieldVisitor) {
	for _, field := range a.fields {
		visit(field)
	}
}

func (*analysed) VisitComposite(index.CompositeFieldVisitor) {}
func (*analysed) HasComposite() bool                         { return false }
func (*analysed) AddIDField()                                {}
func (*analysed) Indexed() bool                              { return true }
func (*analysed) Size() int                                  { return 0 }
func (*analysed) NumPlainTextBytes() uint64                  { return 0 }
func (*analysed) StoredFieldsBytes() uint64                  { return 0 }

type field struct {
	name    string
	options index.FieldIndexingOptions
	value   []byte
	terms   index.TokenFrequencies
	length  int
}

func newField(name string, options index.FieldIndexingOptions) *field {
	return &field{name: name, options: options, terms: index.TokenFrequencies{}}
}

func (f *field) count(term string) {
	entry := f.terms[term]
	if entry == nil {
		entry = &index.TokenFreq{}
		f.terms[term] = entry
	}
	// Scorch does not apply this option itself, and its merges lose a counted term of a field that has no length.
	if !f.options.SkipFreqNorm() {
		entry.SetFrequency(entry.Frequency() + 1)
	}
}

func (f *field) Name() string                                     { return f.name }
func (f *field) Value() []byte                                    { return f.value }
func (f *field) Options() index.FieldIndexingOptions              { return f.options }
func (f *field) AnalyzedLength() int                              { return f.length }
func (f *field) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.terms }
func (*field) Analyze()                                           {}
func (*field) ArrayPositions() []uint64                           { return nil }
func (*field) EncodedFieldType() byte                             { return 't' }
func (*field) NumPlainTextBytes() uint64                          { return 0 }
