package tasks

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var names = map[string]string{
	"Send a receipt when an invoice is paid. Follow @mail/welcome.go.": "send-receipt-when-invoice-paid",
	"Review the diff":                     "review-the-diff",
	"Hi. Fix the café's menu":             "hi-fix-the-cafes-menu",
	"[image-1a2b3c4d] match this":         "match-this",
	"Fix https://example.com/a/b?c=d now": "fix-now",
	"Move HEAD back":                      "move-head-back",
	"請求書の合計を直す":                           "請求書の合計を直す",
	"???":                                 "task",
	strings.Repeat("x", 90):               strings.Repeat("x", maxName),
}

func TestATaskIsNamedAfterItsFirstSentence(t *testing.T) {
	for text, want := range names {
		if got := nameOf(text); got != want {
			t.Errorf("%q is named %q, want %q", text, got, want)
		}
	}
}

func FuzzNamesFitAndTitlesLoseNothing(f *testing.F) {
	for text := range names {
		f.Add(text)
	}
	f.Add(strings.Repeat("Ein längerer Satz ", 30) + "\nand more")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		if name := nameOf(text); name == "" || utf8.RuneCountInString(name) > maxName+len("-task") || strings.ContainsAny(name, " /.\n") {
			t.Errorf("%q is named %q", text, name)
		}
		squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if title, rest := titled(text); squeezed(title+rest) != squeezed(text) || utf8.RuneCountInString(title) > 200 {
			t.Errorf("%q is parted into %q and %q", text, title, rest)
		}
	})
}

func TestFilesAreOfferedBestFirst(t *testing.T) {
	files := []string{"docs/farewell.md", "mail/", "mail/Welcome.go", "mail/x.go", "welder.go"}
	for part, want := range map[string][]string{
		"wel":   {"welder.go", "mail/Welcome.go", "docs/farewell.md"},
		"mail/": {"mail/x.go", "mail/Welcome.go"},
		"mwgo":  {"mail/Welcome.go"},
		"zzz":   nil,
	} {
		if got := rank(files, part); !slices.Equal(got, want) {
			t.Errorf("%q offers %v, want %v", part, got, want)
		}
	}
}

func BenchmarkCompleteAmong100000Files(b *testing.B) {
	var files []string
	for i := range 100_000 {
		files = append(files, fmt.Sprintf("services/area%d/internal/Part%d/handler_%d.go", i%70, i%900, i))
	}
	for _, part := range []string{"", "handler_77", "ar9hnd5"} {
		b.Run("@"+part, func(b *testing.B) {
			for b.Loop() {
				rank(files, part)
			}
		})
	}
}
