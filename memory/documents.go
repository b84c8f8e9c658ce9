package memory

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	bolt "go.etcd.io/bbolt"

	"quay/memory/search"
)

// A thread is indexed as its current card, what each older card said that no later one does, and its talk in
// stretches. A stretch is about as long as a card, so that the two compare, and a search reads a bounded amount.
const stretchBytes = 4 << 10

// The ids of a thread's lesser documents follow the thread's own and search.PartMark.
const (
	olderID        = "card %d"
	stretchOpening = "turn "
	stretchID      = stretchOpening + "%d %d"
)

// piece is at most stretchBytes of one prompt or answer. index counts the pieces of its turn.
type piece struct {
	turn, index int
	at          time.Time
	text        string
}

// stretches yields a thread's talk in runs of pieces, beginning with a given piece.
func stretches(tx *bolt.Tx, sessionID string, fromTurn, fromIndex int) iter.Seq[[]piece] {
	return func(yield func([]piece) bool) {
		var stretch []piece
		size := 0
		for turn := range turnsFrom(tx, sessionID, fromTurn) {
			for index, text := range slices.Concat(cut(withoutQuotedMemory(turn.Prompt)), cut(withoutQuotedMemory(turn.Answer))) {
				if turn.Number == fromTurn && index < fromIndex {
					continue
				}
				if size += len(text); size > stretchBytes {
					if !yield(stretch) {
						return
					}
					stretch, size = nil, len(text)
				}
				stretch = append(stretch, piece{turn.Number, index, turn.At, text})
			}
		}
		if len(stretch) > 0 {
			yield(stretch)
		}
	}
}

// cut divides text into pieces, between lines or else words where it can.
func cut(text string) (pieces []string) {
	for len(text) > stretchBytes {
		end := strings.LastIndexByte(text[:stretchBytes], '\n')
		if end < stretchBytes/2 {
			end = strings.LastIndexByte(text[:stretchBytes], ' ')
		}
		if end < stretchBytes/2 {
			for end = stretchBytes; !utf8.RuneStart(text[end]); {
				end--
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	if text == "" {
		return pieces
	}
	return append(pieces, text)
}

func stretchDocument(sessionID string, stretch []piece) search.Document {
	first := stretch[0]
	document := search.Document{ID: sessionID + search.PartMark + fmt.Sprintf(stretchID, first.turn, first.index), Written: first.at}
	for _, piece := range stretch {
		document.Body = append(document.Body, piece.text)
	}
	return document
}

// olderDocument has the lines of an older card that are not in said, and adds them to it.
func olderDocument(card Card, said map[string]bool) search.Document {
	document := search.Document{ID: card.SessionID + search.PartMark + fmt.Sprintf(olderID, card.SavedAt.UnixNano()), Written: card.SavedAt}
	for _, field := range card.Fields() {
		var dropped []string
		for line := range strings.SplitSeq(*field.Text, "\n") {
			if line != "" && !said[line] {
				dropped, said[line] = append(dropped, line), true
			}
		}
		if dropped != nil {
			document.Body = append(document.Body, strings.Join(dropped, "\n"))
		}
	}
	return document
}

// olderDocuments has one document for each card but the last, in the same order. Some may be empty.
func olderDocuments(history []Card) []search.Document {
	if len(history) < 2 {
		return nil
	}
	documents, said := make([]search.Document, len(history)), map[string]bool{}
	for i, card := range slices.Backward(history) {
		documents[i] = olderDocument(card, said)
	}
	return documents[:len(history)-1]
}

// threadDocuments returns all that can be found of a thread, and the ids of what no longer can.
func threadDocuments(tx *bolt.Tx, history []Card) (documents []search.Document, removed []string) {
	current := history[len(history)-1]
	for _, document := range olderDocuments(history) {
		if len(document.Body) == 0 {
			removed = append(removed, document.ID)
		} else {
			documents = append(documents, document)
		}
	}
	for stretch := range stretches(tx, current.SessionID, 1, 0) {
		documents = append(documents, stretchDocument(current.SessionID, stretch))
	}
	return append(documents, current.document()), removed
}

var (
	// quotedHandle matches the line by which Quay names a thread in a hit or a card, for an agent or on the command line.
	quotedHandle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[> ]*(session_id \S+, (repo |\d+ \w+ ago|just now)|\S+  .* \((\d+ \w+ ago|just now)(, (said in|from an older) .*)?\)\n[> ]*    )`)
	})
	quotedField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(Objective:|Status:|Next:|Decisions:|Gotchas:|Touched:|Keywords:|Turn \d+, the \w+:|Turns \d+ to|Its conversation has)`)
	})
)

// withoutQuotedMemory drops the paragraphs that repeat Quay's hits or cards, which would else be found twice.
func withoutQuotedMemory(text string) string {
	if strings.HasPrefix(text, handoverOpening) {
		return ""
	}
	if !strings.Contains(text, "session_id ") && !strings.Contains(text, " ago") && !strings.Contains(text, "(just now") {
		return text
	}
	quoting := false
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n\n"), func(paragraph string) bool {
		quoting = strings.Contains(paragraph, NotOrders) || quotedHandle().MatchString(paragraph) || quoting && quotedField().MatchString(paragraph)
		return quoting
	}), "\n\n")
}
