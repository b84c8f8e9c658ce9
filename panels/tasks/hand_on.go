package tasks

import (
	"errors"
	"strings"

	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/orders"
)

// AddToNext implements api.Tasks.
func (t *Tasks) AddToNext(project, text string) error {
	title, content := titled(brief.Tidy(text))
	_, err := t.parts.Next.Add(project, title, content)
	return err
}

// ProposeOrder implements api.Tasks.
func (t *Tasks) ProposeOrder(project string, task api.Task) (orders.Order, error) {
	if task.PullRequest != 0 || len(task.Rivals) > 0 {
		return orders.Order{}, errors.New("A work order has one author, and a branch as its base.")
	}
	title, _ := titled(brief.Tidy(task.Spec.Prompt))
	objective, _ := t.parts.Launcher.ImagePaths(brief.Tidy(task.Spec.Prompt))
	return t.parts.ProposeOrder(project, orders.Brief{
		Title: title, Objective: objective, Paths: orders.Paths{"**"}, Base: task.Spec.Base, Kind: task.Spec.Kind, MaxCorrections: orders.DefaultCorrections,
	})
}

// KeepImage implements api.Tasks.
func (t *Tasks) KeepImage(_ string, png []byte) (string, error) {
	return t.parts.Launcher.KeepImage(png)
}

// titled parts a text into a title and the rest, between lines or else between words.
func titled(text string) (title, rest string) {
	const longest = 200 // characters, as for a Next item and for an order
	title, _, _ = strings.Cut(text, "\n")
	if runes := []rune(title); len(runes) > longest {
		title = string(runes[:longest])
		if sentence := strings.Index(title, ". "); sentence > 0 {
			title = title[:sentence+1]
		} else if space := strings.LastIndexByte(title, ' '); space > 0 {
			title = title[:space]
		}
	}
	return strings.ReplaceAll(title, "\t", " "), strings.TrimSpace(text[len(title):])
}
