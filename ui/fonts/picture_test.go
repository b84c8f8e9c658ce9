package fonts

import (
	"image"
	"testing"
)

func TestASmallPictureHasNoSideThatIsAPowerOfTwo(t *testing.T) {
	for size, want := range map[image.Point]image.Point{
		{16, 16}: {17, 17}, {8, 17}: {9, 17}, {1, 2}: {3, 3}, {70, 13}: {70, 13}, {1024, 17}: {1024, 17},
	} {
		if got := Picture(image.NewRGBA(image.Rectangle{Max: size})).Size(); got != want {
			t.Errorf("an image of %v gives a picture of %v, want %v", size, got, want)
		}
	}
}
