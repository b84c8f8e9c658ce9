package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestTheWindowComesBackAtItsSize(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex").Unmaximised()
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), "version = 1\non_close = \"keep\"\n")
	w := q.Display(1)
	q.Serve().Agent("codex", "reviewer")
	has := func(size string) {
		q.Wait("a window of "+size, func() bool {
			return w.Title() != "" && strings.HasSuffix(q.Exec("xdotool", "getactivewindow", "getwindowgeometry"), size)
		})
	}
	saved := func(text string) {
		q.Wait("the size to be saved", func() bool {
			file, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
			return strings.Contains(string(file), text)
		})
	}
	q.Run()
	has("1280x800")
	q.Exec("xdotool", "getactivewindow", "windowsize", "900", "620")
	saved(`"height": 620`)
	w.Close()
	q.Run()
	has("900x620")
	w.Key("alt+F10")
	saved("maximised")
	q.Run("quit")
	q.Window()
	has("1440x900")
	w.Key("alt+F10")
	has("900x620")
}
