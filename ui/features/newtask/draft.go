package newtask

import (
	"slices"
	"strings"

	"quay/ui/parts/taskform"
	"quay/ui/shell"
)

// draft is a project's task that has not been started.
type draft struct {
	w       shell.Host
	project string
	// form is nil from when its task is sent until the next is begun.
	form *taskform.Form
	// sent are the forms whose tasks are starting. A quit would lose them, so the file has them meanwhile.
	sent   []*taskform.Form
	stored shell.StoredText
}

func (d *draft) store() {
	d.stored.Store(d.w, d.text, func(text string) error { return d.w.User().Tasks.KeepDraft(d.project, text) })
}

func (d *draft) text() string {
	var texts []string
	for _, form := range append(slices.Clip(d.sent), d.form) {
		if form != nil && form.Text() != "" {
			texts = append(texts, form.Text())
		}
	}
	return strings.Join(texts, "\n\n")
}
