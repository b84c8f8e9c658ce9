package git

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Git ignores both what a tool can make again and what exists nowhere else.
// These lists know the first kind. Whatever they do not know is taken for the second.
var (
	// toolFolders hold nothing but what a package manager or a compiler put there.
	toolFolders = setOf(strings.Fields(`node_modules bower_components .pnpm-store __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .hypothesis
		.next .nuxt .svelte-kit .astro .angular .docusaurus .turbo .parcel-cache .vite .nyc_output .gradle .dart_tool .zig-cache zig-out
		.stack-work dist-newstyle elm-stuff Pods DerivedData CMakeFiles htmlcov .direnv`))
	// toolMarkers are files by which a folder of any name says that it is one of those.
	toolMarkers = []string{"CACHEDIR.TAG", "pyvenv.cfg"}
	// outputFolders are a build's by custom, but people and programs do keep things in them.
	outputFolders = setOf(strings.Fields(`build _build .build dist out .output target bin obj coverage .cache`))
	// copiedSources are where, in one of those, Maven and Gradle copy tracked files of any kind.
	copiedSources = setOf(strings.Fields(`classes test-classes resources`))
	// outputEndings are the extensions, or whole names, of single files that tools make.
	outputEndings = setOf(strings.Fields(`.o .a .so .dylib .dll .exe .pdb .class .pyc .pyo .tsbuildinfo .map .log .eslintcache .coverage .ds_store`))
	// keptEndings mark data and notes inside an output folder.
	keptEndings = setOf(strings.Fields(`.db .sqlite .sqlite3 .duckdb .rdb .sql .dump .csv .jsonl .parquet .ipynb .md .org .patch .env .pem .key .sh`))
	// programMagic begins an ELF or a Mach-O file.
	programMagic = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}
)

// folderKind says how much of the user's own a folder can hold.
type folderKind int

const (
	ownFolder folderKind = iota
	outputFolder
	toolFolder
)

// kindOf judges a folder that lies in one of some kind.
func kindOf(folder string, within folderKind) folderKind {
	name := filepath.Base(folder)
	switch {
	case within == toolFolder || toolFolders[name] || strings.HasSuffix(name, ".egg-info") || within == outputFolder && copiedSources[name]:
		return toolFolder
	case outputFolders[name]:
		return outputFolder
	case slices.ContainsFunc(toolMarkers, func(marker string) bool { return isPresent(folder, marker) }):
		return toolFolder
	}
	return within
}

func isPresent(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

// irreplaceable lists what, at or under an ignored path, neither a tool nor the
// main checkout could give back. A nested repository is one entry, wherever it is.
func irreplaceable(ctx context.Context, p Place, ignored string) (names []string) {
	var visit func(name string, mode fs.FileMode, within folderKind)
	visit = func(name string, mode fs.FileMode, within folderKind) {
		path := filepath.Join(p.Checkout, name)
		if !mode.IsDir() {
			if mode.IsRegular() && !isOutput(path, within) && !isAsInMain(ctx, p, name) {
				names = append(names, name)
			}
			return
		}
		entries, err := os.ReadDir(path)
		if err != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
			names = append(names, name+"/")
			return
		}
		within = kindOf(path, within)
		for _, entry := range entries {
			visit(name+"/"+entry.Name(), entry.Type(), within)
		}
	}
	// Git names the files one by one where a rule such as build/* leaves their folder itself unignored.
	name, within := strings.TrimSuffix(ignored, "/"), ownFolder
	for i := range name {
		if name[i] == '/' {
			within = kindOf(filepath.Join(p.Checkout, name[:i]), within)
		}
	}
	if info, err := os.Lstat(filepath.Join(p.Checkout, name)); err == nil {
		visit(name, info.Mode(), within)
	}
	return names
}

func isOutput(path string, within folderKind) bool {
	name := strings.ToLower(filepath.Base(path))
	switch {
	case within == toolFolder || outputEndings[filepath.Ext(name)]:
		return true
	case within == outputFolder:
		return !keptEndings[filepath.Ext(name)] && !strings.HasPrefix(name, ".env.") && !isNotes(name) && !startsWith(path, "SQLite format 3")
	}
	return startsWith(path, programMagic...)
}

func isNotes(name string) bool {
	return filepath.Ext(strings.TrimSuffix(name, ".txt")) == "" && (strings.Contains(name, "notes") || strings.Contains(name, "todo"))
}

func startsWith(path string, magic ...string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 16))
	return slices.ContainsFunc(magic, func(magic string) bool { return strings.HasPrefix(string(start), magic) })
}

// isAsInMain reports whether the main checkout has the same file, as it has an untouched copy of .env.
func isAsInMain(ctx context.Context, p Place, name string) bool {
	return isPresent(p.Root, name) && fingerprint(ctx, filepath.Join(p.Root, name)) == fingerprint(ctx, filepath.Join(p.Checkout, name))
}
