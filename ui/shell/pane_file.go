package shell

// A PaneFile is a PaneBody that shows files, such as Changes or a reader.
type PaneFile interface {
	// CurrentFile is the absolute path of the one that the user is at, or "".
	CurrentFile() string
}

// FocusedFile is the file that the focused pane is at, or "".
func FocusedFile(w Host) string {
	if body, ok := w.FocusedBody().(PaneFile); ok {
		return body.CurrentFile()
	}
	return ""
}

// A PaneControls is a PaneBody that begins with buttons, which no toast may cover. The height is in pixels.
type PaneControls interface {
	ControlsHeight() int
}
