package taskform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/paths"
	"quay/ui/picture"
	"quay/ui/shell"
)

// maxImageFile is the largest file that is read to see whether it is an image.
const maxImageFile = 64 << 20

// takeFiles adds dropped files at the caret, or none if one of them fails.
func (b *box) takeFiles(files []string) {
	user, project := b.f.w.User(), b.f.project
	shell.FetchThen(b.f.w, "Taking the dropped files", func() (text string, err error) {
		for _, file := range files {
			word, err := nameFile(user, project, file)
			if err != nil {
				return "", fmt.Errorf("%q was not added: %w", file, err)
			}
			text += word + " "
		}
		return text, nil
	}, func(text string) {
		// An @ names a file only at the start of a word.
		if from, to := b.field.Selection(); min(from, to) > 0 && !unicode.IsSpace([]rune(b.field.Text())[min(from, to)-1]) {
			text = " " + text
		}
		b.field.Insert(text)
		b.wantsKeyboard = true
	})
}

// nameFile returns what stands for a file in a task: a pasted image's mark, or an @ and a path. It blocks.
func nameFile(user *api.User, project, file string) (word string, err error) {
	info, err := os.Stat(file)
	if err != nil {
		return "", err
	}
	if api.IsImage(file) && info.Mode().IsRegular() && info.Size() <= maxImageFile {
		data, err := os.ReadFile(file)
		if err == nil {
			data, err = picture.AsPNG(data)
		}
		if err != nil {
			return "", err
		}
		return user.Tasks.KeepImage(project, data)
	}
	path := file
	if host, _ := paths.Host(project); host != "" {
		if path, err = user.Hosts.Upload(project, file); err != nil {
			return "", err
		}
	} else if inside, err := filepath.Rel(project, file); err == nil && filepath.IsLocal(inside) && (inside == "." || !git.IsUncommitted(context.Background(), file)) {
		path = inside // so that an agent in a worktree works on its own copy, which only a committed file has
	}
	if !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return r == '"' || unicode.IsControl(r) }) {
		return "", errors.New("an @ cannot name a path that has a double quote or a control character, or is not UTF-8")
	}
	return mentionOf(path), nil
}
