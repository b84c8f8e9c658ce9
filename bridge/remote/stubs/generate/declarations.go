package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
)

// declarations are the interfaces of the API as they are written, by name.
type declarations map[string]declaration

type declaration struct {
	doc     string
	methods []*ast.Field
}

type method struct {
	parameters, results []string
	blocks, local       bool
}

func readDeclarations(dir string) (declarations, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	all := declarations{}
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, d := range file.Decls {
			group, ok := d.(*ast.GenDecl)
			if !ok || group.Tok != token.TYPE {
				continue
			}
			for _, spec := range group.Specs {
				named := spec.(*ast.TypeSpec)
				if body, ok := named.Type.(*ast.InterfaceType); ok {
					all[named.Name.Name] = declaration{oneLine(group.Doc) + oneLine(named.Doc), body.Methods.List}
				}
			}
		}
	}
	return all, nil
}

func oneLine(doc *ast.CommentGroup) string { return strings.Join(strings.Fields(doc.Text()), " ") }

var (
	saysQuick  = regexp.MustCompile(`(not|never|[Nn]one) blocks?\b|\bIt is fit for the frame loop`)
	saysBlocks = regexp.MustCompile(`\bblock(s|ing)?\b|reads the disk`)
	saysLocal  = regexp.MustCompile(`never (goes|go) to a host`)
	exceptions = regexp.MustCompile(`(apart from|except|but for|but not) [^.]*`)
)

// staysHere are the interfaces that are about the window's own machine. An attachment's frames
// are escape sequences for a terminal of this machine, which no host may write.
var staysHere = map[string]bool{"Attachments": true, "State": true, "View": true, "Process": true, "Settings": true, "Hosts": true}

// method finds one in an interface or in those that it embeds. It is read by its own
// comment, or else by a neighbour's that names it, and then by the interface's.
func (all declarations) method(owner, name string) (m method) {
	d, named := all[owner], regexp.MustCompile(`\b`+name+`\b`)
	var doc string
	for _, field := range d.methods {
		if named.MatchString(oneLine(field.Doc)) {
			doc = oneLine(field.Doc)
		}
		signature, isMethod := field.Type.(*ast.FuncType)
		if embedded, ok := field.Type.(*ast.Ident); ok && m.results == nil {
			m = all.method(embedded.Name, name)
		} else if isMethod && field.Names[0].Name == name {
			m = method{parameters: names(signature.Params, "argument"), results: names(signature.Results, "result")}
			byInterface := saysBlocks.MatchString(d.doc) && !saysQuick.MatchString(d.doc) && !named.MatchString(exceptions.FindString(d.doc))
			m.blocks = (byInterface || saysBlocks.MatchString(doc)) && !saysQuick.MatchString(doc)
			m.local = saysLocal.MatchString(doc)
			break
		}
	}
	m.local = m.local || staysHere[owner] || saysLocal.MatchString(d.doc)
	return m
}

// names is never nil.
func names(fields *ast.FieldList, unnamed string) []string {
	found := []string{}
	if fields == nil {
		return found
	}
	for _, field := range fields.List {
		if len(field.Names) == 0 {
			found = append(found, unnamed)
		}
		for _, name := range field.Names {
			found = append(found, name.Name)
		}
	}
	return found
}
