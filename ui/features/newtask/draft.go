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
	sent []*taskform.Form
	// stored is what the project's file holds, once loaded is set.
	stored          string
	loaded, storing bool
}

// store brings the file up to date. One write runs at a time, so fast typing never queues any.
func (d *draft) store() {
	var texts []string
	for _, form := range append(slices.Clip(d.sent), d.form) {
		if form != nil && form.Text() != "" {
			texts = append(texts, form.Text())
		}
	}
	text := strings.Join(texts, "\n\n")
	if d.storing || !d.loaded || text == d.stored {
		return
	}
	d.storing = true
	d.w.DoThen(func() error { return d.w.User().Tasks.KeepDraft(d.project, text) }, func(err error) {
		d.storing, d.stored = false, text
		d.w.Report(err)
		d.store()
	})
}
