package shell

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/ui/kit"
)

// A Fact is a few words about a panel or a project: ":5173", "PR 212 ✓", "2 behind main".
// A feature adds them in its Describe and its ProjectFacts.
type Fact struct {
	Text string
	// Color is the muted one if it is left out.
	Color color.NRGBA
	// Joined leaves out the dot before it, as in "+12 −3".
	Joined bool
	// Tip is its tooltip.
	Tip string
	// Run makes it clickable. The panel that it is about need not be the focused one, or in the shown project.
	Run func(gtx layout.Context)
}

func (f Fact) separator() string {
	if f.Joined {
		return " "
	}
	return " · "
}

// JoinFacts gives facts as one line of plain text.
func JoinFacts(facts []Fact) string {
	var line strings.Builder
	for _, f := range facts {
		if line.Len() > 0 && f.Text != "" {
			line.WriteString(f.separator())
		}
		line.WriteString(f.Text)
	}
	return line.String()
}

// FactLines draws facts on at most so many lines. buttons keeps their state under names that begin with owner.
func FactLines(k *kit.Kit, buttons *kit.Buttons, owner string, facts []Fact, lines int) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = image.Point{}
		var at, size image.Point
		line := 1
		for _, f := range facts {
			if f.Text == "" {
				continue
			}
			label, own := k.Label(f.Text).Small().In(cmp.Or(f.Color, k.Muted)), gtx
			if at.X > 0 {
				dot, dotSize := kit.Measure(gtx, k.Label(strings.TrimSpace(f.separator())).Small().In(k.Faint).Layout)
				gap := gtx.Dp(4)
				if dotSize.X > 0 {
					dotSize.X += gap
				}
				own.Constraints.Max.X = max(0, gtx.Constraints.Max.X-at.X-gap-dotSize.X)
				switch fits := label.Fits(own); {
				case !fits && line < lines:
					own, at, line = gtx, image.Pt(0, size.Y+gtx.Dp(1)), line+1
				case !fits && own.Constraints.Max.X < gtx.Dp(40):
					return layout.Dimensions{Size: size}
				default:
					kit.Place(gtx, at.Add(image.Pt(gap, 0)), dot)
					at.X += gap + dotSize.X
				}
			}
			drawn := kit.At(own, at, factWidget(k, buttons, owner, f, label.Layout)).Size
			at.X += drawn.X
			size = image.Pt(max(size.X, at.X), at.Y+drawn.Y)
		}
		return layout.Dimensions{Size: size}
	}
}

// factWidget gives a fact's looks its click and its tooltip.
func factWidget(k *kit.Kit, buttons *kit.Buttons, owner string, f Fact, looks layout.Widget) layout.Widget {
	if f.Run == nil && f.Tip == "" {
		return looks
	}
	return func(gtx layout.Context) layout.Dimensions {
		b := f.button(buttons, owner)
		if f.Run != nil && b.Clicked(gtx) {
			f.Run(gtx)
			kit.Refresh(gtx)
		}
		dims := k.Tip(b, f.Tip, "", b.Area(looks))(gtx)
		if f.Run != nil && b.Hovered() {
			kit.Fill(gtx, image.Rect(0, dims.Size.Y-kit.Hairline(gtx), dims.Size.X, dims.Size.Y), cmp.Or(f.Color, k.Muted))
		}
		return dims
	}
}

// PointsAtFact reports whether the pointer is on a fact that can be clicked. The row around it gets the same click, and must then ignore it.
func PointsAtFact(buttons *kit.Buttons, owner string, facts []Fact) bool {
	return slices.ContainsFunc(facts, func(f Fact) bool { return f.Run != nil && f.button(buttons, owner).Hovered() })
}

func (f Fact) button(buttons *kit.Buttons, owner string) *kit.Button {
	return buttons.Get(owner + "\x00" + f.Text)
}
