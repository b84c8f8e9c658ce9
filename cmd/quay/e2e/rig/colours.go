package rig

import (
	"image"
	"image/color"

	"quay/assets"
)

// AreaOf is the smallest rectangle that holds every run of 12 pixels of exactly this colour.
func AreaOf(screen image.Image, want color.Color) (area image.Rectangle) {
	wantR, wantG, wantB, _ := want.RGBA()
	for y := range screen.Bounds().Max.Y {
		run := 0
		for x := range screen.Bounds().Max.X {
			if r, g, b, _ := screen.At(x, y).RGBA(); r != wantR || g != wantG || b != wantB {
				run = 0
			} else if run++; run >= 12 {
				area = area.Union(image.Rect(x+1-run, y, x+1, y+1))
			}
		}
	}
	return area
}

func FindColour(w *Window, what string, want color.Color) (area image.Rectangle) {
	w.WaitFor(what, func(screen image.Image) bool {
		area = AreaOf(screen, want)
		return !area.Empty()
	})
	return area
}

// BandsOf counts the rows of pixels that have a colour near the window's right edge.
func BandsOf(screen image.Image, c color.NRGBA) int {
	return CountPixels(screen, image.Rect(ScreenWidth-40, 0, ScreenWidth-39, ScreenHeight), c)
}

// RailShowsRemovedLines reports whether the rail has text in the colour of removed lines.
func RailShowsRemovedLines(screen image.Image) bool {
	red := assets.ThemeNamed("dark").UI.Danger
	for y := 60; y < 300; y++ {
		for x := range 240 {
			r, g, _, _ := screen.At(x, y).RGBA()
			if int(r>>8)-int(g>>8) > (int(red.R)-int(red.G))/2 {
				return true
			}
		}
	}
	return false
}

var CellMark = color.NRGBA{R: 0xff, B: 0xff, A: 0xff}

var DarkUI = assets.ThemeNamed("dark").UI

// ExtentOf is the smallest rectangle around the pixels of colour c, which is empty if there are none.
func ExtentOf(screen image.Image, c color.NRGBA) (extent image.Rectangle) {
	for y := 0; y < screen.Bounds().Dy(); y += 2 {
		// A run, because the edge of a letter can have any colour.
		for x, run := 0, 0; x < screen.Bounds().Dx(); x++ {
			if color.NRGBAModel.Convert(screen.At(x, y)) != c {
				run = 0
			} else if run++; run >= 12 {
				extent = extent.Union(image.Rect(x-11, y, x+1, y+1))
			}
		}
	}
	return extent
}

func WaitColour(w *Window, what string, c color.NRGBA, shown bool) image.Rectangle {
	return ExtentOf(w.WaitFor(what, func(screen image.Image) bool { return ExtentOf(screen, c).Empty() != shown }), c)
}
