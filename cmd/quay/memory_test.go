package main

import (
	"encoding/json"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func TestAnExportInASCIISurvivesTheConsolesCodePage(t *testing.T) {
	const title = `Café \ 請求書 🧾`
	line, _ := json.Marshal(title)
	redirected, _ := charmap.CodePage437.NewDecoder().String(inASCII(string(line)))
	var got string
	if err := json.Unmarshal([]byte(redirected), &got); err != nil || got != title {
		t.Errorf("%s reads as %q: %v", redirected, got, err)
	}
}
