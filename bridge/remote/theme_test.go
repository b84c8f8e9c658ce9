package remote_test

import (
	"strings"
	"testing"

	. "quay/panels/panelstest"
	"quay/panels/settings"
	"quay/term"
)

// An agent asks for the background as it starts, which is before any pane shows it.
func TestAProgramOnAHostIsToldTheWindowsColoursFromItsStart(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	j.Near.Configure(func(s *settings.Settings) { s.Theme = "light" })
	id := start(t, j, `printf '\033]11;?\007'; cat`)
	far := strings.TrimPrefix(id, "far:")
	if j.Far.WaitText(far, "rgb:"); !strings.Contains(j.Far.Screen(far), "rgb:ffff/ffff/ffff") {
		t.Errorf("the program was told %s", j.Far.Screen(far))
	}
	isLight := func() bool {
		return j.Far.User.Panels.Surface(far).(*term.Terminal).Outlook().Palette.Background.R == 0xff
	}
	if j.Far.Configure(func(s *settings.Settings) { s.HistoryLines = 500 }); !isLight() {
		t.Error("a change to the host's settings brought back the host's theme")
	}
	j.Far.User.View.SetWindowOpen(true)
	if j.Far.User.View.SetInFront(true); isLight() {
		t.Error("the host's own window has the other's colours")
	}
}
