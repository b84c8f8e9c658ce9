package git

import (
	"bytes"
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
	// outputEndings are the extensions, or whole names, of single files that tools make.
	outputEndings = setOf(strings.Fields(`.o .a .so .dylib .dll .exe .pdb .class .pyc .pyo .tsbuildinfo .map .log .eslintcache .coverage .ds_store`))
	// keptEndings and keptNames mark data and notes inside an output folder.
	keptEndings = setOf(strings.Fields(`.db .sqlite .sqlite3 .duckdb .rdb .sql .dump .csv .jsonl .parquet .ipynb .md .org .patch .env .pem .key .sh`))
	keptNames   = []string{"note", "todo", ".env"}
	// programMagic begins an ELF or a Mach-O file.
	programMagic = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}
)

// folderKind orders folders by how little of the user's they can hold.
type folderKind int

const (
	ownFolder folderKind = iota
	outputFolder
	toolFolder
)

func kindOf(folder string) folderKind {
	name := filepath.Base(folder)
	switch {
	case toolFolders[name] || strings.HasSuffix(name, ".egg-info") || slices.ContainsFunc(toolMarkers, func(marker string) bool { return isPresent(folder, marker) }):
		return toolFolder
	case outputFolders[name]:
		return outputFolder
	}
	return ownFolder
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
		if within != toolFolder {
			within = max(within, kindOf(path))
		}
		for _, entry := range entries {
			visit(name+"/"+entry.Name(), entry.Type(), within)
		}
	}
	// Git names the files one by one where a rule such as build/* leaves their folder itself unignored.
	name, within := strings.TrimSuffix(ignored, "/"), ownFolder
	for folder := filepath.Dir(name); folder != "."; folder = filepath.Dir(folder) {
		within = max(within, kindOf(filepath.Join(p.Checkout, folder)))
	}
	if info, err := os.Lstat(filepath.Join(p.Checkout, name)); err == nil {
		visit(name, info.Mode(), within)
	}
	return names
}

func isOutput(path string, within folderKind) bool {
	name := strings.ToLower(filepath.Base(path))
	switch {
	case within == toolFolder:
		return true
	case within == outputFolder:
		return !keptEndings[filepath.Ext(name)] && !slices.ContainsFunc(keptNames, func(kept string) bool { return strings.HasPrefix(name, kept) })
	case outputEndings[filepath.Ext(name)]:
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4))
	return slices.ContainsFunc(programMagic, func(magic string) bool { return bytes.Equal(start, []byte(magic)) })
}

// isAsInMain reports whether the main checkout has the same file, as it has an untouched copy of .env.
func isAsInMain(ctx context.Context, p Place, name string) bool {
	return isPresent(p.Root, name) && fingerprint(ctx, filepath.Join(p.Root, name)) == fingerprint(ctx, filepath.Join(p.Checkout, name))
}
