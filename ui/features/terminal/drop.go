package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"quay/panels/paths"
	"quay/ui/shell"
)

// dropHint says what dropping files on the pane of a program in dir would do.
func dropHint(dir string) string {
	if host, _ := paths.Host(dir); host != "" {
		return "Drop to copy to " + host + " and type the path"
	}
	return "Drop to type the path"
}

// typeFiles types the paths of dropped files, or none if one of them fails.
func (b *terminalBody) typeFiles(files []string, dir string) {
	w, view := b.w, b.view
	if w.View() == nil {
		shell.ShowPanel(w, b.panel)
	}
	var words []string
	w.DoThenType("Taking the dropped files", func() error {
		for _, file := range files {
			path, err := b.upload(dir, file)
			if err != nil {
				return fmt.Errorf("%s was not sent: %w", file, err)
			}
			word, err := quotePath(path)
			if err != nil {
				return err
			}
			words = append(words, word)
		}
		return nil
	}, func(err error) {
		if w.Kit().Report(err) {
			view.PasteWords(words)
		}
	})
}

// quotePath makes one word of a path for sh, bash, zsh, fish and tcsh alike, since any of them may be running
// inside another. So what any of them acts on between single quotes stands outside those. A plain path is quoted
// too, or an agent could take it for a slash command.
func quotePath(path string) (string, error) {
	if !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl) {
		return "", fmt.Errorf("the path %q cannot be typed, because it has a control character or is not UTF-8", path)
	}
	var word strings.Builder
	for path != "" {
		switch end := strings.IndexAny(path+"'", `'\!`); {
		case end > 0:
			word.WriteString("'" + path[:end] + "'")
			path = path[end:]
			continue
		case path[0] == '\'':
			word.WriteString(`"'"`)
		default:
			word.WriteString(`\` + path[:1])
		}
		path = path[1:]
	}
	return word.String(), nil
}
