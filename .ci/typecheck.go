// Typecheck reads the output of `go list -deps -json` and type-checks this module's packages from source.
// Other packages give only their declarations, and their errors pass: C's names are unknown here.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type listing struct {
	// ImportPath has the form "path [path.test]" for a package as a test sees it.
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	ImportMap             map[string]string
	Module                struct{ Main bool }
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

type checker struct {
	files    *token.FileSet
	packages map[string]*types.Package
	problems []string
}

func main() {
	log.SetFlags(0)
	c := checker{files: token.NewFileSet(), packages: map[string]*types.Package{}}
	own := 0
	// A package is listed after all that it imports.
	for input := json.NewDecoder(os.Stdin); ; {
		var p listing
		if err := input.Decode(&p); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		if p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") {
			continue // Go writes it.
		}
		if c.check(p); p.Module.Main {
			own++
		}
	}
	if own == 0 {
		log.Fatal("There was no package to type-check.")
	}
	if len(c.problems) > 0 {
		slices.Sort(c.problems)
		log.Fatal(strings.Join(slices.Compact(c.problems), "\n"))
	}
}

func (c *checker) check(p listing) {
	report := func(err error) {
		if p.Module.Main {
			c.problems = append(c.problems, err.Error())
		}
	}
	var syntax []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(c.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		syntax = append(syntax, file)
	}
	config := types.Config{
		FakeImportC: true, IgnoreFuncBodies: !p.Module.Main, Error: report,
		Importer: importer(func(path string) (*types.Package, error) {
			if path == "unsafe" {
				return types.Unsafe, nil
			}
			if found := c.packages[cmp.Or(p.ImportMap[path], path)]; found != nil {
				return found, nil
			}
			return nil, fmt.Errorf("go list did not give %s", path)
		}),
	}
	path, _, _ := strings.Cut(p.ImportPath, " ")
	c.packages[p.ImportPath], _ = config.Check(path, c.files, syntax, nil) // report has had each error
}
