package rig

import (
	"image"
	"image/color"

	"quay/assets"
)

// AreaOf is the smallest rectangle that holds every run of 12 pixels of exactly this colour.
// A run, because the edge of a letter can have any colour.
func AreaOf(screen image.Image, want color.Color) image.Rectangle {
	_, area := runsOf(screen, want, 12)
	return area
}

// BoundsOf is the smallest rectangle that holds every pixel of exactly this colour.
func BoundsOf(screen image.Image, want color.Color) image.Rectangle {
	_, area := runsOf(screen, want, 1)
	return area
}

// CountPixels counts the pixels within area that have exactly this colour.
func CountPixels(screen image.Image, area image.Rectangle, want color.Color) int {
	count, _ := runsOf(Crop(screen, area), want, 1)
	return count
}

// runsOf counts and bounds the pixels in each run of a colour that is at least so long.
// The race detector would make it take seconds.
//
//go:norace
func runsOf(shot image.Image, colour color.Color, length int) (count int, area image.Rectangle) {
	screen, want := shot.(*image.RGBA), color.RGBAModel.Convert(colour).(color.RGBA)
	for y := screen.Rect.Min.Y; y < screen.Rect.Max.Y; y++ {
		row, run := screen.Pix[screen.PixOffset(screen.Rect.Min.X, y):], 0
		for x := screen.Rect.Min.X; x <= screen.Rect.Max.X; x++ {
			if x < screen.Rect.Max.X {
				pixel := color.RGBA{R: row[0], G: row[1], B: row[2], A: row[3]}
				if row = row[4:]; pixel == want {
					run++
					continue
				}
			}
			if run >= length {
				count, area = count+run, area.Union(image.Rect(x-run, y, x, y+1))
			}
			run = 0
		}
	}
	return count, area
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

func WaitColour(w *Window, what string, c color.NRGBA, shown bool) image.Rectangle {
	return AreaOf(w.WaitFor(what, func(screen image.Image) bool { return AreaOf(screen, c).Empty() != shown }), c)
}
