package next

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"quay/assets/safetext"
	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/feature"
)

// maxTitleLength is in characters.
const maxTitleLength = 200

// NewItem makes an item, or says what is wrong with its text.
func NewItem(title, content string) (api.NextItem, error) {
	item := api.NextItem{ID: feature.NewID("next"), Title: strings.TrimSpace(title), Content: brief.Tidy(content)}
	switch length := utf8.RuneCountInString(item.Title); {
	case length == 0:
		return item, errors.New("A Next item needs a title.")
	case length > maxTitleLength:
		return item, fmt.Errorf("The title has %d characters and the limit is %d. Put the details in its content.", length, maxTitleLength)
	case strings.ContainsFunc(item.Title, safetext.IsUnsafe):
		return item, errors.New("A title is one line, with no control characters. Put the details in its content.")
	}
	return item, brief.CheckSize("content", item.Content)
}
