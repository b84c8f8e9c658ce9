package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"quay/cmd/quay/e2e/rig"
)

func TestFilesReadTheSameAsWindowsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	// Notepad offers all three, and Windows PowerShell's > writes the second.
	for name, saving := range map[string]encoding.Encoding{
		"UTF-8 with BOM": unicode.UTF8BOM,
		"UTF-16 LE":      unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":      unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		t.Run(name, func(t *testing.T) {
			q := rig.New(t)
			save := func(path, text string) {
				saved, _ := saving.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
				q.WriteFile(path, saved)
			}
			save(swarmPath(q, "mine"), "description = '''Café\nau lait'''\n[[agent]]\nname = 'zoë'\ncli = 'aider'\nrole = 'Be brief.'\n")
			rig.WantText(t, q.Run("swarm"), "zoë (aider)", "Café\nau lait")

			save("cards.jsonl", `{"session_id":"a","repo":"shop","title":"請求書 é"}`+"\n\n")
			q.Run("memory", "import", "cards.jsonl")
			rig.WantText(t, q.Run("memory", "export"), `"title":"請求書 é"`)

			// These are saved while Quay runs.
			q.Serve()
			save(filepath.Join(q.QuayHome, "config", "projects.toml"), "[projects.'"+q.Project+"'.env]\nDRINK = '''thé\nvert'''\n")
			save(filepath.Join(q.QuayHome, "config", "settings.toml"), "[[cli]]\nkind = 'mine'\n"+`command = ['sh', '-c', 'echo "é $DRINK" | tr "\r\n" RN; cat']`)
			q.Wait("the settings to apply", func() bool {
				_, err := q.Try("new", "mine")
				return err == nil
			})
			q.Find("mine").WaitText("é théNvertN")
		})
	}
}

func TestAMistakeInASwarmFileNamesItsLine(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	const start = "[[agent]]\nname = 'a'\ncli = 'claude'\nrole = 'Work.'\n"
	for text, want := range map[string]string{
		start + "placment = 'worktree'": "line 5: there is no setting called agent.placment",
		start + "flags = 3":             "line 5: this value is of the wrong type",
		start + "flags = 'caf\xe9'":     "line 5: this is not UTF-8",
		"version = 2\nlayout = 7":       "upgrade Quay",
	} {
		q.WriteFile(swarmPath(q, "mine"), text)
		rig.WantText(t, q.Refused("swarm"), "mine.toml", want)
	}
}
