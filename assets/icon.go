package assets

import _ "embed"

// IconPNG is quay.svg at 128 pixels, as `rsvg-convert -w 128 quay.svg` draws it.
//
//go:embed quay.png
var IconPNG []byte
