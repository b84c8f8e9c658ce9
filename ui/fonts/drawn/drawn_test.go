package drawn

import (
	"image"
	"testing"
)

var sizes = []struct {
	cell   image.Point
	stroke int
}{{image.Pt(8, 17), 1}, {image.Pt(7, 16), 1}, {image.Pt(12, 26), 1}, {image.Pt(16, 34), 2}, {image.Pt(17, 37), 2}}

// edge returns which pixels are inked along the left, right, upper or lower edge.
func edge(mask *image.Alpha, side int) string {
	size := mask.Rect.Size()
	var pixels []byte
	for i := range [...]int{size.Y, size.Y, size.X, size.X}[side] {
		at := [...]image.Point{{0, i}, {size.X - 1, i}, {i, 0}, {i, size.Y - 1}}[side]
		pixels = append(pixels, ".#"[mask.AlphaAt(at.X, at.Y).A>>7])
	}
	return string(pixels)
}

func TestEveryArmMeetsTheStraightLineOfItsKind(t *testing.T) {
	straight := map[byte][]rune{'l': []rune("─│"), heavy: []rune("━┃"), double: []rune("═║"), absent: []rune("\u2800\u2800")}
	for _, size := range sizes {
		for r := rune(0x2500); r <= 0x257f; r++ {
			if dashed := r >= '┄' && r <= '┋' || r >= '╌' && r <= '╏'; dashed || r >= '╱' && r <= '╳' {
				continue
			}
			for side := range 4 {
				neighbour := straight[arms[5*int(r-0x2500)+side]][side/2]
				got, want := edge(Mask(r, size.cell, size.stroke), side), edge(Mask(neighbour, size.cell, size.stroke), side^1)
				if got != want {
					t.Errorf("%c in %v, side %d: %s does not meet %s", r, size.cell, side, got, want)
				}
			}
		}
	}
}

func TestComplementsTileACell(t *testing.T) {
	for _, size := range sizes {
		for _, pair := range []string{"▀▄", "▌▐", "▚▞", "▘▟", "▉▕", "▇▔", "\U0001fb00\U0001fb3b", "\ue0b8\ue0be"} {
			runes := []rune(pair)
			a, b := Mask(runes[0], size.cell, size.stroke), Mask(runes[1], size.cell, size.stroke)
			for i := range a.Pix {
				if sum := int(a.Pix[i]) + int(b.Pix[i]); sum < 0xe0 || sum > 0x120 {
					t.Fatalf("%q in %v covers pixel %d by %#x", pair, size.cell, i, sum)
				}
			}
		}
	}
}

func TestBraillePatternsAllDiffer(t *testing.T) {
	for _, size := range sizes {
		seen := map[string]bool{}
		for r := rune(0x2800); r <= 0x28ff; r++ {
			seen[string(Mask(r, size.cell, size.stroke).Pix)] = true
		}
		if len(seen) != 256 {
			t.Errorf("%d patterns in %v", len(seen), size.cell)
		}
	}
}

func TestMarksAreInkedAndAllDiffer(t *testing.T) {
	for _, size := range sizes {
		seen := map[string]rune{string(make([]byte, size.cell.X*size.cell.Y)): ' '}
		for _, r := range "⬝⬞⬥⬦⬧⬨⬩⬪⬫⧈⧉⑂" {
			pixels := string(Mask(r, size.cell, size.stroke).Pix)
			if other, same := seen[pixels]; same {
				t.Errorf("%q looks like %q in %v", r, other, size.cell)
			}
			seen[pixels] = r
		}
	}
}
