package diff

import (
	"fmt"
	"strings"
)

// MarshalText writes the hunk as git does, which is how it travels from a host.
func (h Hunk) MarshalText() ([]byte, error) {
	end := h.at(h.Len()).mark
	return fmt.Appendf(nil, "@@ -%d,%d +%d,%d @@ %s\n%s", h.start.old, end.old-h.start.old, h.start.new, end.new-h.start.new, h.Heading, h.body), nil
}

// UnmarshalText reads it back with the parser, so a hunk is sound wherever it came from.
func (h *Hunk) UnmarshalText(text []byte) error {
	var file File
	p := parser{rest: string(text)}
	if header := p.next(); !strings.HasPrefix(header, "@@ -") || !p.readHunk(&file, header) {
		return fmt.Errorf("a hunk cannot be read at %.80q", header)
	}
	*h = file.Hunks[0]
	return nil
}
