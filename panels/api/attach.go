package api

import (
	"context"

	"quay/term/input"
)

// Attachment asks for a terminal panel to be shown in another terminal.
type Attachment struct {
	// Key is made up by the caller, and names the attachment in its input.
	Key   string
	Panel string
	Size  Size
	// Former is the last frame's, when a later Quay is asked to go on.
	Former Size
	// Session is the process that leads the caller's terminal, or 0. A panel cannot be shown in itself.
	Session int
	// Leave is the hint, in the last row, on how to leave.
	Leave string
}

// Size is a terminal's, in cells.
type Size struct{ Columns, Rows int }

// Frame is output that makes the other terminal look like the panel.
type Frame struct {
	Output []byte
	// Former is the size that the panel goes back to.
	Former Size
}

// AttachedInput is one thing that the user did in the other terminal.
type AttachedInput struct {
	Keys  []byte            `json:",omitempty"`
	Paste string            `json:",omitempty"`
	Mouse *input.MouseEvent `json:",omitempty"`
	Size  *Size             `json:",omitempty"`
}

// Attachments are the user's keyboard, so unlike Keyboard they can answer a CLI's own dialog.
type Attachments interface {
	// Attach gives draw a frame for each change, until ctx ends or the panel closes.
	Attach(ctx context.Context, asked Attachment, draw func(Frame) error) error
	Input(key string, done []AttachedInput) error
}
