package cell

import (
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// MaxClusterBytes bounds a grapheme cluster; further marks are dropped.
// The longest emoji sequence takes 35 bytes.
const MaxClusterBytes = 64

// Segmenter decides where grapheme clusters end, without allocating. The zero value is ready.
type Segmenter struct {
	text     []byte
	segments *graphemes.Iterator[[]byte]
	// recent holds answers under a hash of their question: output repeats its few emoji.
	recent *[1 << recentBits]answer
}

const recentBits = 7

type answer struct {
	question  [2]uint64 // the code point, and then the cluster's bytes
	continues bool
}

// Continues reports whether r belongs to the grapheme cluster before it.
func (s *Segmenter) Continues(cluster []byte, r rune) bool {
	const mostRemembered = 13 // bytes, which leaves three for r
	if len(cluster) > mostRemembered {
		return s.segment(cluster, r)
	}
	var question [2]uint64
	for _, c := range cluster {
		question = [2]uint64{question[0]<<8 | question[1]>>56, question[1]<<8 | uint64(c)}
	}
	question[0] |= uint64(r) << 40
	if s.recent == nil {
		s.recent = new([1 << recentBits]answer)
	}
	const golden = 0x9e3779b97f4a7c15
	slot := &s.recent[(question[0]>>32^question[0]^question[1]*golden)*golden>>(64-recentBits)]
	if slot.question != question {
		*slot = answer{question, s.segment(cluster, r)}
	}
	return slot.continues
}

func (s *Segmenter) segment(cluster []byte, r rune) bool {
	if s.segments == nil {
		s.segments = graphemes.FromBytes(nil)
	}
	s.text = utf8.AppendRune(append(s.text[:0], cluster...), r)
	for s.segments.SetText(s.text); s.segments.Next(); {
		if s.segments.End() == len(cluster) {
			return false
		}
	}
	return true
}

// Widens reports whether r makes the one-column cluster that it continues take two.
func (s *Segmenter) Widens(cluster []byte, r rune) bool {
	const emojiPresentation = 0xfe0f
	if r != emojiPresentation {
		return Classify(r).Width() > 0
	}
	base, _ := utf8.DecodeRune(cluster)
	if base < utf8.RuneSelf {
		return base == '#' || base == '*' || '0' <= base && base <= '9' // keycaps
	}
	// Only a pictograph has an emoji form, and only pictographs join across a ZWJ.
	return s.Continues([]byte("\u2764\u200d"), base)
}
