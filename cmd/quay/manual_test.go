package main

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func TestEveryLinkInTheManualResolves(t *testing.T) {
	for _, fault := range linkFaults(t, os.DirFS("../..")) {
		t.Error(fault)
	}
}

func TestBrokenLinksAndStrayPagesAreFound(t *testing.T) {
	got := linkFaults(t, fstest.MapFS{
		"README.md":        {Data: []byte("[a](docs/guides/a.md#2-quays-quay-new) [b](docs/guides/a.md#gone) [c](https://example.com/x.md)")},
		"docs/guides/a.md": {Data: []byte("## 2. Quay's `quay new`\n\n| x |\n|---|\n| ![p](../gone.png) [up](#2-quays-quay-new) |\n\n`[code](no.md)`")},
		"docs/stray.md":    {},
	})
	want := []string{
		"README.md links to docs/guides/a.md#gone, which is no heading",
		"docs/guides/a.md links to ../gone.png, which is no file",
		"README.md does not link to docs/stray.md",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the faults are %q", got)
	}
}

// linkFaults lists the relative links that lead nowhere, and the pages that the README leaves out.
func linkFaults(t *testing.T, root fs.FS) (faults []string) {
	pages := []string{"README.md"}
	for _, pattern := range []string{"docs/*.md", "docs/*/*.md"} { // the depths that .ci/stage installs
		found, _ := fs.Glob(root, pattern)
		pages = append(pages, found...)
	}
	links, anchors := map[string][]string{}, map[string][]string{}
	for _, page := range pages {
		source, err := fs.ReadFile(root, page)
		if err != nil {
			t.Fatal(err)
		}
		links[page], anchors[page] = linksAndAnchors(source)
	}
	inReadme := map[string]bool{}
	for _, page := range pages {
		for _, link := range links[page] {
			address, err := url.Parse(link)
			if err != nil {
				t.Fatalf("%s: %v", page, err)
			}
			if address.IsAbs() {
				continue
			}
			target := page
			if address.Path != "" {
				target = path.Join(path.Dir(page), address.Path)
			}
			inReadme[target] = inReadme[target] || page == "README.md"
			if _, err := fs.Stat(root, target); err != nil {
				faults = append(faults, page+" links to "+link+", which is no file")
			} else if address.Fragment != "" && !slices.Contains(anchors[target], address.Fragment) {
				faults = append(faults, page+" links to "+link+", which is no heading")
			}
		}
	}
	for _, page := range pages[1:] {
		if !inReadme[page] {
			faults = append(faults, "README.md does not link to "+page)
		}
	}
	return faults
}

func linksAndAnchors(source []byte) (links, anchors []string) {
	page := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	ast.Walk(page, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			anchors = append(anchors, strings.Map(anchorRune, string(node.Lines().Value(source))))
		}
		return ast.WalkContinue, nil
	})
	return links, anchors
}

// anchorRune is what a character of a heading becomes in its anchor on GitHub.
func anchorRune(r rune) rune {
	switch {
	case r == ' ':
		return '-'
	case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return unicode.ToLower(r)
	}
	return -1
}
