package kit

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gioui.org/layout"
	"github.com/sahilm/fuzzy"
)

// Entry is one row of a Picker.
type Entry struct {
	Title  string
	Detail string        // shown dimmed after the title, and searched too
	Hint   string        // shown at the right: a key, a kind
	Mark   layout.Widget // may be nil
}

// Picker is a list that typing narrows. Give Query the focus.
type Picker struct {
	Query   Field
	Entries []Entry
	// Found were found for the query elsewhere. They follow the entries that match, so that their late
	// arrival moves nothing. While Searching is set they are out of date, and Enter on one waits.
	Found     []Entry
	Searching bool

	list      List
	submitted bool
}

// matches counts on from the end of Entries for those of Found.
func (p *Picker) matches() []int {
	matches := Rank(p.Query.Text(), p.Entries)
	for i := range p.Found {
		matches = append(matches, len(p.Entries)+i)
	}
	return matches
}

// Picked applies input, and returns the index of the one chosen by Enter or a click: in Entries, with Found after them.
func (p *Picker) Picked(gtx layout.Context) (int, bool) {
	p.list.Navigate(gtx, p.Query.Tag(), len(p.matches()))
	if p.Query.Changed(gtx) {
		p.list.Select(0)
		p.submitted = false
	}
	clicked := p.list.Clicked(gtx)
	if p.submitted = p.Query.Submitted(gtx) || p.submitted; p.submitted || clicked {
		matches := p.matches()
		p.submitted = !clicked && p.Searching && p.list.Selected >= len(matches)-len(p.Found)
		if !p.submitted && p.list.Selected < len(matches) {
			return matches[p.list.Selected], true
		}
	}
	return 0, false
}

// Picker draws p. hint stands in the empty query, and none in place of an empty list.
func (k *Kit) Picker(p *Picker, hint, none string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		matches, entries := p.matches(), append(slices.Clip(p.Entries), p.Found...)
		marked := slices.ContainsFunc(entries, func(e Entry) bool { return e.Mark != nil })
		rows := k.List(&p.list, len(matches), func(i int) layout.Widget {
			e := entries[matches[i]]
			if marked && e.Mark == nil {
				e.Mark = Width(IconSize, Nothing)
			}
			return k.EntryRow(e)
		})
		if len(matches) == 0 && !p.Searching {
			rows = Pad(10, 8, k.Label(none).Muted().Wrap().Layout)
		}
		return Column(0, Pad(14, 13, k.BareField(&p.Query, hint)), Rule(k.Border), Pad(6, 6, MaxHeight(12*entryHeight, rows)))(gtx)
	}
}

const entryHeight = 30

// EntryRow draws e as one row of a list.
func (k *Kit) EntryRow(e Entry) layout.Widget {
	row := []layout.FlexChild{
		Fit(e.Mark),
		Grow(Row(8, Fit(k.Label(e.Title).Layout), Grow(k.Label(e.Detail).Small().Muted().Layout))),
		Fit(k.Label(e.Hint).Small().Muted().Layout),
	}
	if e.Mark == nil {
		row = row[1:]
	}
	return Height(entryHeight, Inset(layout.Inset{Left: 10, Right: 14}, Row(8, row...)))
}

// Rank returns the indexes of the entries that match every word of query, best first. Equally good
// entries keep their order.
func Rank(query string, entries []Entry) []int {
	query = strings.ToLower(strings.TrimSpace(query))
	words := strings.Fields(query)
	scores := make([]int, len(entries))
	var matches []int
entries:
	for i, e := range entries {
		title := strings.ToLower(e.Title)
		for _, word := range words {
			score := wordScore(word, title, strings.ToLower(e.Detail))
			if score == 0 {
				continue entries
			}
			scores[i] += score
		}
		if title == query && query != "" {
			scores[i] += tier
		}
		matches = append(matches, i)
	}
	slices.SortStableFunc(matches, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return matches
}

// tier separates the kinds of match, so that no scattered match outranks a whole word.
const tier = 1000

// wordScore is 0 for no match. All three texts are in lower case.
func wordScore(word, title, detail string) int {
	switch {
	case strings.HasPrefix(title, word):
		return 5 * tier
	case startsAWord(word, title):
		return 4 * tier
	case strings.Contains(title, word):
		return 3 * tier
	case strings.Contains(detail, word):
		return 2 * tier
	}
	if found := fuzzy.Find(word, []string{title}); len(found) > 0 {
		return min(max(1, tier+found[0].Score), 2*tier-1)
	}
	return 0
}

func startsAWord(word, text string) bool {
	for i, r := range text {
		if !unicode.IsLetter(r) && strings.HasPrefix(text[min(len(text), i+utf8.RuneLen(r)):], word) {
			return true
		}
	}
	return false
}
