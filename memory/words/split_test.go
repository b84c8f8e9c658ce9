package words

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPHeader":        "parsehttphead pars http header",
		"max_body-size":          "maxbodys max bodi size",
		"URLs IDs":               "url id",
		"pkg/frame.go":           "pkg frame go",
		"v3.4.1, jdk11":          "v3.4.1 v3 4 1 jdk11 jdk 11",
		"log4j k8s s3a 3f78ab":   "log4j k8s s3a 3f78ab",
		"250ms":                  "250ms 250 ms",
		"C++ and c#, i+1":        "c++ and c# i 1",
		"Ann’s won't, they'll":   "ann not they",
		"wrote writing children": "write write child",
		"Café ＵＲＬ":               "cafe url",
		"全文検索 x":                 "全文 全 文検 文 検索 検 索 x",
		"--flag=_x_":             "flag x",
		strings.Repeat("A", 500): "",
	} {
		var terms []string
		for _, token := range new(Splitter).Split(nil, text) {
			terms = append(terms, token.Term)
		}
		if got := strings.Join(terms, " "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestEveryListedPhraseCanBeAskedFor(t *testing.T) {
	for _, groups := range []thesaurus{sameWords(), relatedWords()} {
		for phrase, in := range groups {
			if phrase == "" || strings.Count(phrase, " ") > 2 {
				t.Errorf("%q in %q is empty or longer than a query's phrases", phrase, in)
			}
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("parseHTTPHeader's 3.4.1 c++ 全文 İ'S ẞ’ll \xff ́")
	f.Fuzz(func(t *testing.T, text string) {
		var start int32
		for _, token := range new(Splitter).Split(nil, text) {
			if token.Term == "" || token.Word == "" || token.Start < start || token.End <= token.Start || !utf8.ValidString(text[token.Start:token.End]) {
				t.Fatalf("bad token %+v", token)
			}
			start = token.Start
		}
	})
}
