package term

import (
	"slices"
	"strings"
	"testing"

	"quay/term/cell"
)

// In these tables ^ stands for ESC.
func escaped(s string) string { return strings.ReplaceAll(s, "^", "\x1b") }

const fourRows = "1\r\n2\r\n3\r\n4"

func TestScreen(t *testing.T) {
	for _, c := range []struct{ name, output, screen, history string }{
		{"text wraps", "abcdefghij", "abcdefgh|ij", ""},
		{"a full row then CR LF leaves no gap", "abcdefgh\r\nx", "abcdefgh|x", ""},
		{"LF keeps the column", "ab\ncd", "ab|  cd", ""},
		{"new-line mode", "^[20hab\ncd", "ab|cd", ""},
		{"without autowrap the last column is overwritten", "^[?7labcdefghij", "abcdefgj", ""},
		{"backspace from a pending wrap", "abcdefgh\bX", "abcdefXh", ""},
		{"backspace stops at the edge", "abcdefghi\b\bX", "abcdefgh|X", ""},
		{"reverse wraparound", "^[?45habcdefghi\b\bX", "abcdefgX|i", ""},
		{"extended reverse wraparound crosses a line end", "^[?1045ha\r\n\bX", "a      X", ""},
		{"reverse wraparound stops at a real line end", "^[?45ha\r\n\bX", "a|X", ""},
		{"a tab stops at the last column", "a\t\tb", "a      b", ""},
		{"a tab does not erase", "abcdef^[3G^H\r\tX", "abXdef", ""},
		{"tab stops are cleared, and reached backwards", "^[3G^H^[5G^H^[g^[8G^[ZX", "  X", ""},
		{"zero and missing counts mean one", "^[0B^[C^[0CX^[;2HY", " Y|  X", ""},
		{"moves stop at the edges", "^[99;99HX^[99A^[99DY", "Y|||       X", ""},
		{"relative and absolute rows and columns", "^[2d^[3`^[e^[2aX", "||    X", ""},
		{"vertical moves stop at the margins", "^[2;3r^[2H^[9AX^[9BY", "|X| Y", ""},
		{"a cursor below the region stays there", "^[1;2r^[4H\n\nX^[9AY", " Y|||X", ""},
		{"a one-row region is refused", "a^[2;2rb", "ab", ""},
		{"origin mode", "^[2;3r^[?6hX^[9;2HY", "|X| Y", ""},
		{"saved cursor brings back the character set", "^(0^7^(B^[3Hq^8q", "─||q", ""},
		{"restoring with nothing saved goes home", "^[3;3H^8X", "X", ""},
		{"shift out and single shift", "^)0^*0q\x0eq\x0fq^Nqq", "q─q─q", ""},
		{"the British set", "^(A#^(B#", "£#", ""},

		{"erase to the end of the line", "abcdef^[3G^[K", "ab", ""},
		{"erase from the start of the line", "abcdef^[3G^[1K", "   def", ""},
		{"erasing at a pending wrap spares the last character", "abcdefgh^[Ki", "abcdefgh|i", ""},
		{"erase characters", "abcdef^[2G^[2X", "a  def", ""},
		{"erase below", fourRows + "^[2;2H^[J", "1|2", ""},
		{"erase above", fourRows + "^[2H^[1J", "||3|4", ""},
		{"erasing the screen keeps the history", fourRows + "\r\n5^[2J", "", "1"},
		{"erasing the history keeps the screen", fourRows + "\r\n5^[3J", "2|3|4|5", ""},
		{"selective erase", "a^[1\"qb^[m^[0\"qc^[?2K", " b", ""},
		{"insert characters", "abcdefgh^[2G^[2@", "a  bcdef", ""},
		{"delete characters", "abcdefgh^[2G^[2P", "adefgh", ""},
		{"insert mode", "abc\r^[4hXY", "XYabc", ""},
		{"insert lines", fourRows + "^[2;2H^[LX", "1|X|2|3", ""},
		{"deleted lines do not enter the history", fourRows + "^[H^[2M", "3|4", ""},
		{"lines outside the region are not inserted", fourRows + "^[1;2r^[4H^[L", "1|2|3|4", ""},
		{"repeat", "a^[3b日^[b", "aaaa日日", ""},
		{"a repeat of many screenfuls ends in the right column", "^[?1049hxy^[1001bz", "yyyyyyyy|yyyyyyyy|yyyyyyyy|yyyz", ""},
		{"a wide one too", "^[?1049h日^[1001bz", "日日日日|日日日日|日日日日|日日z", ""},
		{"repeat needs a character just before it", "a\r\n^[3b", "a", ""},
		{"alignment test", "^[2;3r^#8X", "XEEEEEEE|EEEEEEEE|EEEEEEEE|EEEEEEEE", ""},

		{"reverse index scrolls", fourRows + "^[H^MX", "X|1|2|3", ""},
		{"scroll down", fourRows + "^[2T", "||1|2", ""},
		{"scroll left and right", "abc\r\ndef^[2 @^[ A", " c| f", ""},
		{"insert and delete columns", "abc\r\ndef^[2G^[2'}^['~", "a bc|d ef", ""},
		{"back and forward index", "abc\r^6^[8G^9^9", "bc", ""},
		{"rows leaving a region at the top enter the history", fourRows + "^[1;3r^[3H\n^[S", "3|||4", "1|2"},
		{"rows leaving a lower region do not", fourRows + "^[2;4r^[4H\n", "1|3|4", ""},
		{"side margins wrap and scroll", "abcd\r\nefgh^[?69h^[2;3s^[1;2r^[2;2H1234", "a12d|e34h", ""},
		{"side margins bound deleting", "abcdef^[?69h^[2;4s^[2G^[P", "acd ef", ""},

		{"the alternate screen starts empty", "main^[?1049halt", "    alt", ""},
		{"the main screen and its cursor come back", "ab^[?1049h" + fourRows + "\r\n5^7^[?1049lc", "abc", ""},
		{"mode 47 keeps the alternate screen", "^[?47halt^[?47l^[?47h", "alt", ""},
		{"mode 1047 clears it on leaving", "^[?1047halt^[?1047l^[?47h", "", ""},
		{"saved modes", "^[?7s^[?7l^[?7rabcdefghi", "abcdefgh|i", ""},
		{"a full reset", fourRows + "\r\n^[2;3r^(0^[?1049h^cq", "q", ""},
		{"a soft reset keeps the text and the cursor", "ab^[4h^(0^[!pq", "abq", ""},
		{"the column switch is ignored unless allowed", "a^[?3lb^[?40hc^[?3ld", "d", ""},

		{"a wide character that does not fit wraps whole", "abcdefg日", "abcdefg|日", ""},
		{"overwriting half of a wide character blanks the other", "日本語^[2Gab", " ab 語", ""},
		{"deleting two halves does not make a whole", "日本語^[2G^[2P", "  語", ""},
		{"inserting pushes half a character off", "abcdef日\r^[@", " abcdef", ""},
		{"a mark joins across a change of colour", "e^[31m\u0301^[2Gx", "e\u0301x", ""},
		{"a mark joins the last column", "abcdefgh\u0301i", "abcdefgh\u0301|i", ""},
		{"a mark with nothing before it is dropped", "\u0301a", "a", ""},
		{"emoji sequences take two columns", "👩‍💻👍🏽🇸🇪^[7Gx", "👩‍💻👍🏽🇸🇪x", ""},
		{"a cell that widens in the last column wraps", "abcdefg🇸🇪x", "abcdefg|🇸🇪x", ""},
		{"two flags stay two", "🇸🇪🇫🇮^[3Gx", "🇸🇪x", ""},
		{"the emoji selector widens a pictograph only", "⚠\ufe0fé\ufe0f^[4Gx", "⚠\ufe0fé\ufe0fx", ""},
		{"without mode 2027 each code point has its own width", "^[?2027l👍🏽⚠\ufe0f^[6Gx", "👍🏽⚠\ufe0fx", ""},
		{"Hangul jamo make one syllable", "\u1112\u1161\u11ab^[3Gx", "\u1112\u1161\u11abx", ""},
		{"an unassigned plane is text like any other", "\U00040000\U00040001", "\U00040000\U00040001", ""},
		{"invalid UTF-8", "a\xff\xe6\x97b", "a\ufffd\ufffd\ufffdb", ""},

		{"prefixed sequences are not their plain namesakes", "a^7b^[>1uc^[?1Sd^[>4;2me", "abcde", ""},
		{"unknown strings are swallowed", "a^_Gi=1\a;x^\\b^Pq#0^\\c^]1337;x\ad^Xs^\\e", "abcde", ""},
		{"CAN aborts a sequence", "^[3\x18Ca^]0;x\x18b", "Cab", ""},
		{"a control inside a sequence acts", "abc^[\r2CX", "abX", ""},
		{"an unterminated string ends at the next sequence", "^]0;lost^[mfound", "found", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			output := []byte(escaped(c.output))
			for _, size := range []int{len(output), 1} {
				terminal := New(Options{Cols: 8, Rows: 4})
				for part := range slices.Chunk(output, size) {
					terminal.Write(part)
					if size == 1 {
						terminal.Screen() // sends the queues to vt10x
					}
				}
				expect(t, "the screen", joined(terminal.Screen()), c.screen)
				expect(t, "the history", joined(terminal.History()), c.history)
			}
		})
	}
}

func TestStyles(t *testing.T) {
	red, blue := cell.Indexed(1), cell.RGB(0, 0, 1)
	for output, want := range map[string]cell.Style{
		"^[1;2;3;5;7;8;9;53m":              {Attrs: cell.Bold | cell.Dim | cell.Italic | cell.Blink | cell.Inverse | cell.Hidden | cell.Strike | cell.Overline},
		"^[1;2;3;4;7;9m^[22;23;24;27;29m":  {},
		"^[1;31m^[m":                       {},
		"^[1;;31m":                         {FG: red},
		"^[91;104m":                        {FG: cell.Indexed(9), BG: cell.Indexed(12)},
		"^[38;2;0;0;1;48;5;1;1m":           {FG: blue, BG: red, Attrs: cell.Bold},
		"^[38:2::0:0:1;48:2:0:0:1;58:5:1m": {FG: blue, BG: blue, UnderlineColor: red},
		"^[31m^[38;5;256m^[38;2;1m":        {FG: red},
		"^[4m^[4:3m":                       {Attrs: cell.CurlyUnderline},
		"^[21m":                            {Attrs: cell.DoubleUnderline},
		"^[4m^[4:0m":                       {},
		"^[1m^[>4;2m":                      {Attrs: cell.Bold},
		"^]8;id=1;http://a/;b^\\^[m":       {Link: "http://a/;b"},
		"^]8;;http://a/\a^]8;;\a":          {},
	} {
		terminal := fed(8, 1, escaped(output)+"x")
		for range 2 { // from the queue, then from vt10x
			expect(t, "on screen, "+output, terminal.cursorRow()[0].Style, want)
		}
		feed(terminal, "\n")
		terminal.ScrollBy(-1)
		expect(t, "in the history, "+output, snapshotOf(terminal).Rows[0].Cells[0].Style, want)
	}
}

func TestErasingUsesTheBackground(t *testing.T) {
	for output, want := range map[string]string{
		"abcd^[3G^[41;4m^[K":   "..####",
		"ab^[5G^[41m^[K":       "....##",
		"^[41m^[2J^[m^[3Gx":    "##.###",
		"abcdef^[2G^[41m^[2X":  ".##...",
		"abcdef^[2G^[41m^[2P":  "....##",
		"abcdef^[2G^[41m^[@":   ".#....",
		"^[41m\n":              "######",
		"^[41m^[K^[m^[3G^[K":   "##....",
		"^[41m^[K^[m^[3G^[1K":  "...###",
		"^[41m^[K^[m^[3G^[2@x": "##..##",
	} {
		terminal := fed(6, 1, escaped(output))
		backgrounds := func() (row string) {
			for _, c := range snapshotOf(terminal).Rows[0].Cells {
				row += map[cell.Style]string{{}: ".", {BG: cell.Indexed(1)}: "#"}[c.Style]
			}
			return row
		}
		expect(t, "on screen, "+output, backgrounds(), want)
		feed(terminal, "\n")
		terminal.ScrollBy(-1)
		expect(t, "in the history, "+output, backgrounds(), want)
	}
}

func TestCursorStyle(t *testing.T) {
	for output, want := range map[string]Cursor{
		"^[5 q":       {Visible: true, Blink: true, Shape: CursorBar},
		"^[4 q":       {Visible: true, Shape: CursorUnderline},
		"^[5 q^[0 q":  {Visible: true},
		"^[?25l\n日本語": {Col: 6, Row: 1},
	} {
		expect(t, "the cursor after "+output, fed(8, 4, escaped(output)).Cursor(), want)
	}
}

func (t *Terminal) cursorRow() []Cell {
	t.mu.Lock()
	defer t.unlock()
	cells := make([]Cell, t.e.cols)
	t.e.screen.Read(t.e.y, cells)
	return cells
}
