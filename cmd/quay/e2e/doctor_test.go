package e2e

import (
	"path/filepath"
	"regexp"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestDoctorSaysWhatIsThereAndHowToGetTheRest(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), "\nfont_size = [\n")
	q.WriteFile(filepath.Join(q.Bin, "node"), "#!/bin/sh\necho v18.20.4\n")
	q.WriteFile(filepath.Join(q.QuayHome, "data"), "a file")
	report := q.Run("doctor")
	for _, line := range []string{
		`ok +Codex +` + regexp.QuoteMeta(q.Bin), `no +Claude Code +Install it with`, `ok +git +/`, `no +node +.*20 or later.*v18`,
		`no +Running +.*quay serve`, `no +Display +\w`, `no +Settings +.*settings.toml`, `no +Data +.*not a directory`,
	} {
		if !regexp.MustCompile(`(?m)^` + line).MatchString(report) {
			t.Errorf("no line matches %q in\n%s", line, report)
		}
	}
}

// Quay runs git itself, so one that only the login shell has would not do.
func TestDoctorLooksForGitWhereQuayDoes(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex")
	rig.WantText(t, q.Exec("env", "PATH="+q.Dir, q.Binary, "doctor"), filepath.Join(q.Bin, "codex"), "Install git", "ok  Data")
}
