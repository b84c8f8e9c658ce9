package rig

import (
	"image"
	"image/color"

	"quay/assets"
)

// AreaOf is the smallest rectangle that holds every run of 12 pixels of exactly this colour.
// A run, because the edge of a letter can have any colour.
func AreaOf(screen image.Image, want color.Color) image.Rectangle {
	return areaOf(screen.(*image.RGBA), color.RGBAModel.Convert(want).(color.RGBA), 1)
}

// areaOf reads every step'th row. The race detector would make it take seconds.
//
//go:norace
func areaOf(screen *image.RGBA, want color.RGBA, step int) (area image.Rectangle) {
	for y := screen.Rect.Min.Y; y < screen.Rect.Max.Y; y += step {
		row := screen.Pix[screen.PixOffset(screen.Rect.Min.X, y):]
		for x, run := screen.Rect.Min.X, 0; x < screen.Rect.Max.X; x, row = x+1, row[4:] {
			if (color.RGBA{R: row[0], G: row[1], B: row[2], A: row[3]}) != want {
				run = 0
			} else if run++; run >= 12 {
				area = area.Union(image.Rect(x-11, y, x+1, y+1))
			}
		}
	}
	return area
}

// Crop is a part of a screen, with its coordinates unchanged.
func Crop(screen image.Image, area image.Rectangle) image.Image {
	return screen.(*image.RGBA).SubImage(area)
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

// ExtentOf is AreaOf for every second row.
func ExtentOf(screen image.Image, c color.NRGBA) image.Rectangle {
	return areaOf(screen.(*image.RGBA), color.RGBAModel.Convert(c).(color.RGBA), 2)
}

func WaitColour(w *Window, what string, c color.NRGBA, shown bool) image.Rectangle {
	return ExtentOf(w.WaitFor(what, func(screen image.Image) bool { return ExtentOf(screen, c).Empty() != shown }), c)
}
