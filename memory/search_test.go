package memory

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func searchFixture(t testing.TB) *Store {
	store := openStore(t, t.TempDir())
	for id, notes := range map[string]Notes{
		"ident":    {Title: "Header parsing", Gotchas: "parseHTTPHeader drops max_body_size.", Touched: "internal/wire/frame_reader.go"},
		"error":    {Title: "Sockets", Status: `It fails with "listen tcp :8080: bind: address already in use".`},
		"cluster":  {Title: "Kubernetes probes", Decisions: "The liveness probe has a generous timeout."},
		"ci":       {Title: "CI on forks", Status: "The DLP scanner runs there. We bought two runners."},
		"native":   {Title: "C++ bindings", Status: "Pinned to 3.4.1."},
		"sharp":    {Title: "C# client", Status: "Pinned to 3.1.4."},
		"japanese": {Title: "検索", Decisions: "全文検索には形態素解析を使わない。猫"},
		"korean":   {Title: "결제 모듈", Status: "환불을 처리한다"},
		"accent":   {Title: "Résumé upload", Status: "Größe begrenzt"},
		"keywords": {Title: "Thumbnails", Status: "Made on demand.", Keywords: "avatar, preview"},
		"stop":     {Title: "To be or not to be"},
		"stall":    {Title: "Exporter", Status: "The exporter hangs on a named pipe."},
	} {
		save(t, store, id, notes)
	}
	return store
}

func TestPlainWordsFindTheCard(t *testing.T) {
	store := searchFixture(t)
	for query, want := range map[string]string{
		"parseHTTPHeader": "ident", "parse_http_header": "ident", "MaxBodySize": "ident", "max body size": "ident",
		"wire/frame_reader.go": "ident", `wire\FrameReader`: "ident",
		`bind: address already in use`: "error", `+"listen -tcp :8080 title:* AND (`: "error",
		"k8s": "cluster", "kuberentes": "cluster", "livness": "cluster", "time out": "cluster", "kuber": "cluster",
		"continuous integration": "ci", "data loss prevention": "ci", "what did we buy": "ci",
		"c++": "native", "c#": "sharp", "3.4.1": "native", "3.1.4": "sharp",
		"形態素解析": "japanese", "猫": "japanese", "환불": "korean", "resume": "accent", "ＵＰＬＯＡＤ": "accent",
		"avatar": "keywords", "to be or not to be": "stop", "why does it freeze": "stall", "namedpipe": "stall",
	} {
		if got := found(t, store, query); len(got) == 0 || got[0] != want {
			t.Errorf("%q found %q, want %s first", query, got, want)
		}
	}
	for _, query := range []string{"zeppelin", "what is the zeppelin", `+-:"*`} {
		wantFound(t, store, query)
	}
}

func TestOtherWordingsAndUnfinishedWords(t *testing.T) {
	store := searchFixture(t)
	for want, query := range map[string]Query{
		"cluster":  {Text: "health endpoints", Wordings: []string{"liveness probe"}},
		"keywords": {Text: "thu", Typing: true},
		"native":   {Text: "bindings pi", Typing: true},
	} {
		query.Repo = "shop"
		if hits, err := store.Search(query); len(hits) == 0 || hits[0].SessionID != want {
			t.Errorf("%+v found %v, %v; want %s first", query, hits, err, want)
		}
	}
}

func TestRankingPrefersTitlesAndWordsTogether(t *testing.T) {
	store := openStore(t, t.TempDir())
	filler := strings.Repeat("lorem ipsum dolor. ", 30)
	save(t, store, "3-title", Notes{Title: "walrus penguin", Status: filler + " x"})
	save(t, store, "2-together", Notes{Title: "x", Status: filler + " walrus penguin"})
	save(t, store, "1-apart", Notes{Title: "x", Status: "walrus " + filler + " penguin"})
	wantFound(t, store, "walrus penguin", "3-title", "2-together", "1-apart")
}

func marked(text string, spans []Span) (parts []string) {
	for _, span := range spans {
		parts = append(parts, text[span.Start:span.End])
	}
	return parts
}

func TestExcerptIsThePassageThatMatched(t *testing.T) {
	store := openStore(t, t.TempDir())
	filler := strings.Repeat("Nothing to see. ", 40)
	save(t, store, "a", Notes{Title: "Rounded totals", Objective: "Totals. " + filler,
		Decisions: filler + "Each line is rounded,\n   and then totalled. " + filler})
	hits, _ := store.Search(Query{Repo: "shop", Text: "rounding of line totals"})
	if len(hits) != 1 {
		t.Fatalf("found %v", hits)
	}
	hit := hits[0]
	if !strings.HasPrefix(hit.Excerpt, "Each line is rounded, and then totalled. ") || !strings.HasSuffix(hit.Excerpt, "…") || len(hit.Excerpt) > 300 {
		t.Errorf("the excerpt is %q", hit.Excerpt)
	}
	if got := marked(hit.Excerpt, hit.ExcerptMarks); !slices.Equal(got, []string{"line", "rounded", "totalled"}) {
		t.Errorf("marked %q in the excerpt", got)
	}
	if got := marked(hit.Title, hit.TitleMarks); !slices.Equal(got, []string{"Rounded", "totals"}) {
		t.Errorf("marked %q in the title", got)
	}
}

func TestFilesAreQuotedOnlyWhenNothingElseMatched(t *testing.T) {
	store := openStore(t, t.TempDir())
	save(t, store, "a", Notes{Title: "Invoice totals", Status: "Half done.", Touched: "invoice/totals.go\nwalrus.go"})
	for query, want := range map[string]string{"invoice totals": "Half done.", "invoice walrus": "walrus.go"} {
		if hits, _ := store.Search(Query{Repo: "shop", Text: query}); len(hits) != 1 || hits[0].Excerpt != want {
			t.Errorf("%q found %+v, want the excerpt %q", query, hits, want)
		}
	}
}

func TestSearchKeepsToItsRepoAndLimit(t *testing.T) {
	store := openStore(t, t.TempDir())
	mustImport(t, store, numberedCards(60)+`{"session_id":"x","repo":"other","title":"walrus"}`)
	wantFound(t, store, "walrus")
	for limit, want := range map[int]int{0: DefaultLimit, 2: 2, 50: 50, 1 << 40: 60} {
		if hits, err := store.Search(Query{Repo: "shop", Text: "filler", Limit: limit}); len(hits) != want {
			t.Errorf("limit %d gave %d hits, %v", limit, len(hits), err)
		}
	}
	for part, query := range map[string]Query{
		"is empty": {Text: " "}, "longer than": {Text: strings.Repeat("x", maxQueryBytes+1)},
		"at least 1": {Text: "x", Limit: -1}, "at most 10": {Text: "x", Wordings: make([]string, 11)},
	} {
		_, err := store.Search(query)
		wantError(t, err, part)
	}
}

// A panic in ranking would be taken for a damaged index, so any error at all is a failure here.
func FuzzSearch(f *testing.F) {
	f.Add("Each line is rounded.", "rounding lines", false)
	f.Add(strings.Repeat("全文検索", 60)+" x", "検索 x", true)
	f.Add(strings.Repeat("é", 70)+"/walrus"+strings.Repeat("/é", 200), "walrus ééééé", false)
	f.Add("a_b-c'd İİİ ǅx", "ÄÖÜ äöüäöüäöü ́ a b c d e", true)
	store := searchFixture(f)
	f.Fuzz(func(t *testing.T, text, query string, typing bool) {
		if strings.TrimSpace(query) == "" || len(query) > maxQueryBytes || len(text) > 4096 {
			return
		}
		save(t, store, "fuzz", Notes{Title: "t " + text, Status: text})
		defer store.Delete("fuzz")
		hits, err := store.Search(Query{Repo: "shop", Text: query, Typing: typing})
		if err != nil {
			t.Fatal(err)
		}
		for _, hit := range hits {
			parts := slices.Concat(marked(hit.Title, hit.TitleMarks), marked(hit.Excerpt, hit.ExcerptMarks), []string{hit.Excerpt})
			if slices.ContainsFunc(parts, func(part string) bool { return part == "" || !utf8.ValidString(part) }) {
				t.Errorf("broken text in %q", parts)
			}
		}
	})
}
