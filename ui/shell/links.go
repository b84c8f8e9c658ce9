package shell

import "quay/panels/links"

func (w *Window) OpenURL(address string) {
	for _, f := range w.features {
		if f.OpenURL != nil && f.OpenURL(address) {
			return
		}
	}
	w.Do("Opening the link", func() error { return links.Open(address) })
}
