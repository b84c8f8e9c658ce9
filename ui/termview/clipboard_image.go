package termview

import "bytes"

// ReadClipboard is for a field that takes images. It asks the platform's tool for the clipboard's text,
// where ClipboardToolReadsText, and failing that for its image as a PNG. It blocks.
func ReadClipboard() (text string, png []byte, err error) {
	text, png, err = platformTool().read()
	if !bytes.HasPrefix(png, []byte(pngSignature)) {
		png = nil
	}
	return text, png, err
}

// ClipboardToolReadsText reports whether Gio is best left out of a paste.
func ClipboardToolReadsText() bool { return toolComesFirst() }
