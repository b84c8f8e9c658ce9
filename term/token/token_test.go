package token

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// transcript writes text as it is, and other tokens in angle brackets.
type transcript struct{ strings.Builder }

func (t *transcript) ASCII(text []byte) {
	if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		panic(fmt.Sprintf("%q is not printable ASCII", text))
	}
	t.Write(text)
}
func (t *transcript) Text(text []byte)           { t.WriteString(string(bytes.Runes(text))) }
func (t *transcript) Control(c byte)             { fmt.Fprintf(t, "<%d>", c) }
func (t *transcript) Escape(s *Sequence)         { fmt.Fprintf(t, "<ESC %s>", describe(s)) }
func (t *transcript) CSI(s *Sequence)            { fmt.Fprintf(t, "<CSI %s>", describe(s)) }
func (t *transcript) OSC(data []byte, bell bool) { fmt.Fprintf(t, "<OSC %s %v>", data, bell) }
func (t *transcript) DCS(s *Sequence, data []byte) {
	fmt.Fprintf(t, "<DCS %s %s>", describe(s), data)
}

func describe(s *Sequence) string {
	var params []string
	for i := 0; i < len(s.Params()); i += 1 + len(s.SubParams(i)) {
		params = append(params, strings.TrimSuffix(fmt.Sprint(s.Param(i), s.SubParams(i)), " []"))
	}
	return strings.ReplaceAll(string(s.Prefix)+strings.Join(params, ";")+string(s.Intermediate)+string(s.Final), "\x00", "")
}

func tokenize(input []byte, chunk int) string {
	var p Parser
	var t transcript
	for part := range slices.Chunk(input, chunk) {
		p.Feed(&t, part)
	}
	return t.String()
}

var cases = map[string]string{
	"plain ~text~ that is long\r\n":   "plain ~text~ that is long<13><10>",
	"0123456\x7f89日本語のテキスト\x00":       "0123456<127>89日本語のテキスト<0>",
	"a\xe6\x97b\xf0\x9f\x1bc\xe0\x80": "a\ufffd\ufffdb\ufffd\ufffd<ESC c>\ufffd\ufffd",
	"^[m^[;5H^[1;m":                   "<CSI m><CSI 0;5H><CSI 1;0m>",
	"^[?2026$p^[>4;2m^[0 q":           "<CSI ?2026$p><CSI >4;2m><CSI 0 q>",
	"^[4:3;38:2::1:2:3;1m":            "<CSI 4 [3];38 [2 0 1 2 3];1m>",
	"^[99999999999999999999999A":      "<CSI 65535A>",
	"^[1?2ma^[1 2mb^[1$$pc":           "abc",
	"^[1\n2\x7fA":                     "<10><127><CSI 12A>",
	"^[1\x18A^[1^[2B^[1é":             "A<CSI 2B>é",
	"^(0^#8^7":                        "<ESC (0><ESC #8><ESC 7>",
	"^]0;té\nst\a^]8;;^\\":            "<OSC 0;tést true><OSC 8;; false><ESC \\>",
	"^P1$qm\a^\\^_G\ax^\\y":           "<DCS 1$q m><ESC \\><ESC \\>y",

	"^[" + strings.Repeat("1;", 40) + "2:3m": "<CSI " + strings.Repeat("1;", MaxParams-1) + "1m>",
}

func TestTokens(t *testing.T) {
	for input, want := range cases {
		for _, chunk := range []int{1, 2, 3, 1000} {
			if got := tokenize([]byte(strings.ReplaceAll(input, "^", "\x1b")), chunk); got != want {
				t.Errorf("%q in writes of %d gives %q, want %q", input, chunk, got, want)
			}
		}
	}
}

func TestEveryByteAtEveryPlaceOfAWord(t *testing.T) {
	for c := range 256 {
		for at := range 17 {
			input := bytes.Repeat([]byte("x"), 17)
			input[at] = byte(c)
			want := len(input)
			if c < ' ' || c == del {
				want = at
			}
			if n, ascii := textRun(input); n != want || ascii != (c < 0x80) {
				t.Fatalf("byte %#x at %d: a run of %d, ASCII %v", c, at, n, ascii)
			}
		}
	}
}

func FuzzCuts(f *testing.F) {
	for input := range cases {
		f.Add([]byte(strings.ReplaceAll(input, "^", "\x1b")), uint8(0))
	}
	f.Fuzz(func(t *testing.T, input []byte, chunk uint8) {
		if whole, cut := tokenize(input, len(input)+1), tokenize(input, int(chunk)+1); whole != cut {
			t.Errorf("whole: %q\ncut:   %q", whole, cut)
		}
	})
}
