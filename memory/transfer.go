package memory

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	bolt "go.etcd.io/bbolt"
)

// maxLineBytes has room for the largest card with every byte escaped.
const maxLineBytes = 8 * MaxCardBytes

// record is one line of an export.
type record struct {
	Card
	// RepoPath keeps two repositories with one folder name apart when an export is imported where it was made.
	RepoPath string `json:"repo_path,omitempty"`
	// A line with Turn is no card, but a turn of the thread, and Origin is where that was held.
	Turn   *Turn  `json:"turn,omitempty"`
	Origin Origin `json:"origin,omitzero"`
	line   int
}

// Export writes each thread's current card as a line of JSON, or with history all its cards and turns, oldest first.
func (s *Store) Export(out io.Writer, history bool) error {
	repos, err := s.Repos()
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for _, repo := range repos {
		// Writing waits on the reader, so it happens outside the transaction. The repository may have grown by now.
		cards, err := s.Latest(repo.Name, math.MaxInt)
		if err != nil {
			return err
		}
		for _, current := range slices.Backward(cards) {
			thread := []Card{current}
			if history {
				if thread, err = s.History(current.SessionID); err != nil && !errors.As(err, new(NoCardError)) {
					return err
				}
			}
			for _, card := range thread {
				card.Draft = false // Its session does not go on where it is imported.
				if err := encoder.Encode(record{Card: card, RepoPath: repo.Path}); err != nil {
					return err
				}
			}
			if history {
				if err := s.exportTurns(encoder, current); err != nil {
					return err
				}
			}
		}
	}
	return buffered.Flush()
}

func (s *Store) exportTurns(encoder *json.Encoder, card Card) error {
	conversation, err := s.Conversation(card.SessionID)
	if errors.As(err, new(NoCardError)) {
		return nil
	}
	for _, turn := range conversation.Turns {
		err = cmp.Or(err, encoder.Encode(struct {
			SessionID string `json:"session_id"`
			Turn      Turn   `json:"turn"`
			Origin    Origin `json:"origin,omitzero"`
		}{card.SessionID, turn, conversation.Origin}))
	}
	return err
}

// addTurnRecords comes after the cards of the same import. It returns the repositories that it wrote to as well.
func addTurnRecords(tx *bolt.Tx, records []record) (added int, repos []string, err error) {
	threads := map[string][]record{}
	for _, record := range records {
		threads[record.SessionID] = append(threads[record.SessionID], record)
	}
	for _, sessionID := range slices.Sorted(maps.Keys(threads)) {
		card, err := currentCard(tx, sessionID)
		if err != nil {
			return 0, nil, fmt.Errorf("Line %d: A turn needs a card with its session_id, and %q has none.", threads[sessionID][0].line, sessionID)
		}
		var c Conversation
		for _, record := range threads[sessionID] {
			// Joined exports may repeat a turn.
			if len(c.Turns) == 0 || record.Turn.Number == 0 || record.Turn.Number > c.Turns[len(c.Turns)-1].Number {
				c.Origin, c.Turns = cmp.Or(record.Origin, c.Origin), append(c.Turns, *record.Turn)
			}
		}
		count, err := keepConversation(tx, card, c)
		seen := Session{ID: sessionID, Repo: card.Repo, Agent: card.Agent, Conversation: c.Origin.Conversation}
		if err := errors.Join(err, seen.settleName(tx)); err != nil {
			return 0, nil, err
		}
		added, repos = added+count, append(repos, card.Repo)
	}
	return added, repos, nil
}

// Imported counts the lines of an import.
type Imported struct {
	Added int `json:"added"`
	Known int `json:"known"`
	// Turns counts the turns that were added. The other two count cards.
	Turns int `json:"turns,omitempty"`
}

// Import adds the cards of an export in UTF-8: all of them, or on any error none. A card that its thread already has is
// skipped, so importing again changes nothing.
func (s *Store) Import(in io.Reader) (Imported, error) {
	records, err := readRecords(in, s.Mask)
	var cards, turns []record
	for _, record := range records {
		if record.Turn == nil {
			cards = append(cards, record)
		} else {
			turns = append(turns, record)
		}
	}
	var added, addedTurns int
	var repos []string
	if err == nil {
		err = s.update(func(tx *bolt.Tx) error {
			if added, err = s.addRecords(tx, cards); err == nil {
				addedTurns, repos, err = addTurnRecords(tx, turns)
			}
			return err
		})
	}
	if err != nil {
		return Imported{}, fmt.Errorf("%w Nothing was imported.", err)
	}
	for _, record := range cards {
		repos = append(repos, record.Repo)
	}
	slices.Sort(repos)
	for _, repo := range slices.Compact(repos) {
		// The cards are safe, and the next search reports an index that cannot be written.
		_ = s.catchUp(repo)
	}
	return Imported{Added: added, Known: len(cards) - added, Turns: addedTurns}, nil
}

func readRecords(in io.Reader, mask func(string) string) (records []record, err error) {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		// Files that were joined leave their byte-order marks at the starts of lines.
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		record, err := parseRecord(line)
		if err == nil && record.Turn != nil {
			*record.Turn = record.Turn.cleaned(mask)
		} else if err == nil {
			err = record.clean(mask)
		}
		if err != nil {
			return nil, fmt.Errorf("Line %d: %w", number, err)
		}
		record.line = number
		records = append(records, record)
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("Line %d: It is longer than %d bytes.", number, maxLineBytes)
	} else if err != nil {
		return nil, fmt.Errorf("Line %d cannot be read: %w.", number, err)
	}
	return records, nil
}

func parseRecord(line []byte) (r record, err error) {
	if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
		return r, errors.New("It is not UTF-8. Save the file as UTF-8.")
	}
	if line[0] != '{' {
		return r, errors.New("It is not a JSON object. Each line must hold one card, in braces.")
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&r)
	var wrongType *json.UnmarshalTypeError
	switch {
	case errors.As(err, &wrongType) && wrongType.Type.Kind() != reflect.String:
		return r, fmt.Errorf("The field %q cannot be a JSON %s.", wrongType.Field, wrongType.Value)
	case errors.As(err, &wrongType):
		return r, fmt.Errorf("The field %q must be a string.", wrongType.Field[strings.LastIndex(wrongType.Field, ".")+1:])
	case errors.As(err, new(*time.ParseError)):
		return r, errors.New("The field \"saved_at\" must be a time such as 2026-05-01T09:30:00Z.")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r, errors.New("The card is not complete. Each line must hold one whole card.")
	case err != nil:
		return r, fmt.Errorf("It is not a card: %s.", strings.TrimPrefix(err.Error(), "json: "))
	case decoder.InputOffset() < int64(len(line)):
		return r, errors.New("There is text after the card. Each line must hold one card and nothing else.")
	}
	r.SessionID, r.Repo, r.SavedAt = strings.TrimSpace(r.SessionID), strings.TrimSpace(r.Repo), r.SavedAt.UTC()
	r.Draft = false
	return r, nil
}

func (s *Store) addRecords(tx *bolt.Tx, records []record) (added int, err error) {
	names, err := localNames(tx, records)
	if err != nil {
		return 0, err
	}
	threads := map[string][]record{}
	for i := range records {
		record := &records[i]
		// A thread that was imported before its folder existed stays under the exported name.
		if name := names[record.RepoPath]; name != "" && name != record.Repo {
			if current, _ := currentCard(tx, record.SessionID); current.Repo != record.Repo {
				record.Repo = name
			}
		}
		threads[record.SessionID] = append(threads[record.SessionID], *record)
	}
	// Threads go in in key order, so pages can be filled instead of split in half.
	tx.Bucket(cardsBucket).FillPercent = 1
	w, now := writer{tx: tx}, time.Now().UTC()
	for _, sessionID := range slices.Sorted(maps.Keys(threads)) {
		history, err := threadCards(tx, sessionID)
		if err != nil {
			return 0, err
		}
		cards, err := newCards(s.allMasked(history), threads[sessionID], now)
		if err == nil && len(cards) > 0 {
			err = w.add(history, cards...)
		}
		if err != nil {
			return 0, err
		}
		added += len(cards)
	}
	return added, w.finish()
}

// newCards returns those of a thread's records that its history lacks, each with a time of its own. Records without
// a time count as written now, in the order of their lines.
func newCards(history []Card, records []record, now time.Time) (cards []Card, err error) {
	repo, latest := records[0].Repo, time.Time{}
	said, saidAt := map[Notes]bool{}, map[int64]Notes{}
	keep := func(card Card) {
		said[card.Notes], saidAt[card.SavedAt.UnixNano()] = true, card.Notes
		if card.SavedAt.After(latest) {
			latest = card.SavedAt
		}
	}
	for _, card := range history {
		repo = card.Repo
		keep(card)
	}
	for _, record := range records {
		card := record.Card
		if card.Repo != repo {
			return nil, fmt.Errorf("Line %d: The session_id %q already belongs to the repo %q.", record.line, card.SessionID, repo)
		}
		known := card.SavedAt.IsZero() && said[card.Notes]
		if card.SavedAt.IsZero() {
			card.SavedAt = after(latest, now.Add(time.Duration(record.line)))
		}
		// Different cards with one time are kept a nanosecond apart, and are found there by the next import.
		for ; !known && saidAt[card.SavedAt.UnixNano()] != (Notes{}); card.SavedAt = card.SavedAt.Add(time.Nanosecond) {
			known = saidAt[card.SavedAt.UnixNano()] == card.Notes
		}
		if !known {
			keep(card)
			cards = append(cards, card)
		}
	}
	return cards, nil
}

// localNames ties imported repositories to their folders, where those exist here, and returns what each of those
// folders is called. The exported name may be another folder's here, since namesakes are named in order of arrival.
func localNames(tx *bolt.Tx, records []record) (map[string]string, error) {
	names, seen := map[string]string{}, map[string]bool{}
	for _, record := range records {
		path := record.RepoPath
		if seen[path] || !filepath.IsAbs(path) {
			continue
		}
		seen[path] = true
		if _, err := os.Stat(path); err != nil {
			continue
		}
		repo, err := repoAt(tx, path, record.Repo)
		if err == nil {
			err = updateRepo(tx, repo.Name, func(stored *repoRecord) { stored.Path = path })
		}
		if err != nil {
			return nil, err
		}
		names[path] = repo.Name
	}
	return names, nil
}
