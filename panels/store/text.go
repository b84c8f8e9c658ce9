package store

import (
	"bytes"
	"encoding/json"

	"quay/panels/settings"
	"quay/term"
)

// Text is a terminal's checkpoint, in memory.
type Text struct {
	data          []byte
	columns, rows int
}

// TextOf is that of a terminal whose program has ended.
func TextOf(terminal *term.Terminal) *Text {
	data, columns, rows, _ := terminal.Checkpoint()
	return &Text{data, columns, rows}
}

// Write gives a panel that has yet to be restored a text to Load.
func (f *Checkpoint) Write(text *Text) error {
	first, err := json.Marshal(checkpointHeader{Version: checkpointVersion, Columns: text.columns, Rows: text.rows, Length: len(text.data)})
	if err != nil {
		return err
	}
	return settings.WritePrivate(f.path, bytes.Join([][]byte{first, text.data}, []byte("\n")))
}
