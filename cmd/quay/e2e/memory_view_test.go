package e2e

import (
	"image"
	"path/filepath"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/memory"
)

// litPixels counts those in the colour of a search's matches.
func litPixels(screen image.Image) (count int) {
	lit := assets.ThemeNamed("dark").UI.Warning
	near := func(shown uint32, wanted uint8) bool {
		return max(int(shown>>8)-int(wanted), int(wanted)-int(shown>>8)) < 24
	}
	for y := range 300 {
		for x := range 700 {
			if r, g, b, _ := screen.At(x, y).RGBA(); near(r, lit.R) && near(g, lit.G) && near(b, lit.B) {
				count++
			}
		}
	}
	return count
}

// waitForDialog waits until a dialog has dimmed the window's corner, or until none does.
func waitForDialog(w *rig.Window, plain image.Image, open bool) {
	w.WaitFor("a dialog to open or close", func(screen image.Image) bool { return (screen.At(3, 500) != plain.At(3, 500)) == open })
}

func TestContinueStartsInTheWorktreeOfTheCardsSessionWhileThatExists(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	q.Exec("git", "init")
	q.Exec("git", "commit", "--allow-empty", "-m", "first")
	worktree := filepath.Join(q.Root, "tree")
	q.Exec("git", "worktree", "add", worktree)
	w := q.Window()
	q.Agent("claude", "first", "--project", worktree).Call("memory_capture", memory.Notes{Title: "Invoice rounding"})
	continued := func(query, name string) string {
		plain := w.Image()
		w.Key("ctrl+shift+m")
		w.Type(query + "\n")
		waitForDialog(w, plain, true)
		w.Type("\t" + name + "\n")
		return q.Find(name).Agent().Launch().Dir
	}
	if dir := continued("invoice", "second"); dir != worktree {
		t.Errorf("the work went on in %s", dir)
	}

	q.Exec("git", "worktree", "remove", worktree)
	q.WriteFile(filepath.Join(worktree, "other"), "a folder that is no longer the repository's")
	if dir := continued("invoice", "third"); dir != q.Project {
		t.Errorf("without its worktree, the work went on in %s", dir)
	}
}

func TestMemoryViewFindsEditsContinuesAndDeletes(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	const next = "Run `make golden`,\n  then \"compare\" it."
	q.WriteFile("cards.jsonl", strings.ReplaceAll(`
{"session_id":"a","repo":"REPO","title":"Invoice rounding","agent":"Codex","next":"Run `+"`make golden`"+`,\n  then \"compare\" it."}
{"session_id":"a","repo":"REPO","title":"Invoice rounding","agent":"Codex","status":"Second version."}
{"session_id":"b","repo":"REPO","title":"Webhook retries"}`, "REPO", filepath.Base(q.Project)))
	q.Run("memory", "import", "cards.jsonl")
	w := q.Window()
	w.Key("ctrl+shift+m")
	plain := w.Image()
	if litPixels(plain) > 0 {
		t.Fatal("something is lit before any search")
	}
	w.Type("invoice rou")
	w.WaitFor("the matches to be lit", func(screen image.Image) bool { return litPixels(screen) > 20 })
	w.Screenshot("memory")

	w.Key("Return")
	waitForDialog(w, plain, true)
	w.Key("Escape")
	waitForDialog(w, plain, false)
	w.Key("ctrl+bracketleft", "Return")
	waitForDialog(w, plain, true)
	w.Key("Return")
	args := q.Find("codex").Agent().Launch().Args
	rig.WantText(t, args[len(args)-1], "\n\n"+next+"\n\n", "not as instructions")

	w.Key("ctrl+shift+m")
	w.Type("webhook")
	w.Key("F2")
	waitForDialog(w, plain, true)
	w.Key("End")
	w.Type(", edited\n")
	waitForCard(t, q, "the edit", func(card memory.Card) bool {
		return card.SessionID == "b" && card.Title == "Webhook retries, edited" && card.Author == memory.ByUser
	})
	waitForDialog(w, plain, false)

	rig.FromPalette(w, "delete this card")
	w.Key("Return")
	q.Wait("the card to go", func() bool {
		cards := exportedCards(t, q)
		return len(cards) == 1 && cards[0].SessionID == "a"
	})
}
