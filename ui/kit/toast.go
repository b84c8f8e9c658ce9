package kit

import (
	"image"
	"slices"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
)

const (
	maxToasts = 3
	noteLife  = 4 * time.Second
	errorLife = 12 * time.Second // long enough to read a sentence that says what to do
)

// A toast is a passing note. It never takes the keyboard; a click or its time removes it.
type toast struct {
	text   string
	mark   Mark
	until  time.Time // set when first drawn
	button Button
}

// Toast tells the user that something happened.
func (k *Kit) Toast(text string) { k.addToast(&toast{text: text, mark: MarkCheck}) }

// Warn tells the user of something that did not go as they may expect.
func (k *Kit) Warn(text string) { k.addToast(&toast{text: text, mark: MarkTriangle}) }

// Report shows err, unless it is nil, and reports whether it was nil.
func (k *Kit) Report(err error) bool {
	if err != nil {
		k.addToast(&toast{text: Sentence(err), mark: MarkCross})
	}
	return err == nil
}

// dropNotes removes the toasts that say only that something went well.
func (k *Kit) dropNotes() {
	k.toasts = slices.DeleteFunc(k.toasts, func(t *toast) bool { return t.mark == MarkCheck })
}

func (k *Kit) addToast(t *toast) {
	k.toasts = slices.DeleteFunc(k.toasts, func(shown *toast) bool { return shown.text == t.text })
	k.toasts = append(k.toasts[max(0, len(k.toasts)+1-maxToasts):], t)
}

func (k *Kit) layoutToasts(gtx layout.Context, below int) {
	k.toasts = slices.DeleteFunc(k.toasts, func(t *toast) bool {
		if t.until.IsZero() || t.button.Hovered() {
			t.until = gtx.Now.Add(noteLife)
			if t.mark != MarkCheck {
				t.until = gtx.Now.Add(errorLife)
			}
		}
		return t.button.Clicked(gtx) || !gtx.Now.Before(t.until)
	})
	// The top right is where a toast hides neither a prompt nor an approval's buttons.
	window, margin := gtx.Constraints.Max, gtx.Dp(16)
	gtx.Constraints.Max.X = max(0, min(window.X-2*margin, gtx.Dp(440)))
	top := below + gtx.Dp(10)
	for _, t := range k.toasts {
		gtx.Execute(op.InvalidateCmd{At: t.until})
		mark, box := k.Mark(t.mark, k.Success), Box{Fill: k.Raised, Edge: k.Outline, Radius: 7}
		if t.mark == MarkTriangle {
			mark = k.Mark(t.mark, k.Warning)
		}
		if t.mark == MarkCross {
			mark, box.Edge = k.Mark(t.mark, k.Danger), k.Danger
		}
		call, size := Measure(gtx, t.button.Area(k.Boxed(box, Pad(12, 9, Row(8, Fit(mark), Fit(k.Label(t.text).Lines(8).Layout))))))
		Place(gtx, image.Pt(window.X-margin-size.X, top), call)
		top += size.Y + gtx.Dp(8)
	}
}
