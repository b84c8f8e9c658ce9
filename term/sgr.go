package term

import (
	"slices"
	"strconv"

	"quay/term/cell"
	"quay/term/token"
)

// sgrAttrs gives, for each SGR parameter, the attributes that it turns off and then on.
var sgrAttrs = [...]struct{ off, on cell.Attrs }{
	1:  {on: cell.Bold},
	2:  {on: cell.Dim},
	3:  {on: cell.Italic},
	4:  {cell.AnyUnderline, cell.Underline},
	5:  {on: cell.Blink},
	6:  {on: cell.Blink},
	7:  {on: cell.Inverse},
	8:  {on: cell.Hidden},
	9:  {on: cell.Strike},
	21: {cell.AnyUnderline, cell.DoubleUnderline},
	22: {off: cell.Bold | cell.Dim},
	23: {off: cell.Italic},
	24: {off: cell.AnyUnderline},
	25: {off: cell.Blink},
	27: {off: cell.Inverse},
	28: {off: cell.Hidden},
	29: {off: cell.Strike},
	53: {on: cell.Overline},
	55: {off: cell.Overline},
}

// underlineKinds are the values of SGR 4:n.
var underlineKinds = [...]cell.Attrs{
	0, cell.Underline, cell.DoubleUnderline, cell.CurlyUnderline, cell.DottedUnderline, cell.DashedUnderline,
}

func applySGR(pen *cell.Style, s *token.Sequence) {
	params := s.Params()
	if len(params) == 0 {
		resetPen(pen)
	}
	for i := 0; i < len(params); i++ {
		n, sub := params[i], s.SubParams(i)
		switch {
		case n == 0:
			resetPen(pen)
		case n == 38:
			i += extendedColor(&pen.FG, sub, params[i+1:])
		case n == 48:
			i += extendedColor(&pen.BG, sub, params[i+1:])
		case n == 58:
			i += extendedColor(&pen.UnderlineColor, sub, params[i+1:])
		case n == 4 && len(sub) > 0:
			if sub[0] < len(underlineKinds) {
				pen.Attrs = pen.Attrs&^cell.AnyUnderline | underlineKinds[sub[0]]
			}
		default:
			applySimpleSGR(pen, n)
		}
		i += len(sub)
	}
}

// resetPen leaves the link and the protection, which other sequences own.
func resetPen(pen *cell.Style) {
	pen.FG, pen.BG, pen.UnderlineColor = 0, 0, 0
	pen.Attrs &= cell.Protected
}

func protect(pen *cell.Style, on bool) {
	if pen.Attrs &^= cell.Protected; on {
		pen.Attrs |= cell.Protected
	}
}

func applySimpleSGR(pen *cell.Style, n int) {
	switch {
	case 30 <= n && n <= 37:
		pen.FG = cell.Indexed(uint8(n - 30))
	case 40 <= n && n <= 47:
		pen.BG = cell.Indexed(uint8(n - 40))
	case 90 <= n && n <= 97:
		pen.FG = cell.Indexed(uint8(n - 90 + 8))
	case 100 <= n && n <= 107:
		pen.BG = cell.Indexed(uint8(n - 100 + 8))
	case n == 39:
		pen.FG = 0
	case n == 49:
		pen.BG = 0
	case n == 59:
		pen.UnderlineColor = 0
	case n < len(sgrAttrs):
		pen.Attrs = pen.Attrs&^sgrAttrs[n].off | sgrAttrs[n].on
	}
}

// extendedColor reads 5;index or 2;r;g;b from the sub-parameters or, if there are none,
// from the parameters that follow. It returns how many of the latter it used.
func extendedColor(c *cell.Color, sub, following []int) int {
	const indexed, direct = 5, 2
	args, used := following, len(following)
	if len(sub) > 0 {
		args, used = sub, 0
	}
	switch {
	case len(args) >= 2 && args[0] == indexed:
		if args[1] <= 0xff {
			*c = cell.Indexed(uint8(args[1]))
		}
		return min(used, 2)
	case len(args) >= 4 && args[0] == direct:
		rgb := args[1:4]
		if len(sub) > 4 {
			rgb = args[2:5] // the standard form has a colour space first
		}
		if rgb[0]|rgb[1]|rgb[2] <= 0xff {
			*c = cell.RGB(uint8(rgb[0]), uint8(rgb[1]), uint8(rgb[2]))
		}
		return min(used, 4)
	}
	return used
}

// appendSGR appends the parameters that set a style from scratch.
func appendSGR(params []byte, s *cell.Style) []byte {
	params = append(params, '0')
	left := s.Attrs
	for n := 0; left != 0 && n < len(sgrAttrs); n++ {
		if on := sgrAttrs[n].on; left&on != 0 {
			params, left = appendParam(params, ';', n), left&^on
		}
	}
	if kind := slices.Index(underlineKinds[:], left&cell.AnyUnderline); kind > 0 {
		params = appendParam(append(params, ";4"...), ':', kind)
	}
	return appendColor(appendColor(appendColor(params, 38, s.FG), 48, s.BG), 58, s.UnderlineColor)
}

func appendColor(params []byte, which int, c cell.Color) []byte {
	if r, g, b, ok := c.RGB(); ok {
		params = append(appendParam(params, ';', which), ":2:"...)
		return appendParam(appendParam(appendParam(params, ':', int(r)), ':', int(g)), ':', int(b))
	}
	switch index, ok := c.Index(); {
	case !ok:
		return params
	case index < 8 && which != 58:
		return appendParam(params, ';', which-8+int(index))
	default:
		return appendParam(append(appendParam(params, ';', which), ":5"...), ':', int(index))
	}
}

func appendParam(params []byte, separator byte, n int) []byte {
	return strconv.AppendInt(append(params, separator), int64(n), 10)
}
