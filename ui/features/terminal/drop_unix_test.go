//go:build unix

package terminal

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

func TestEveryShellReadsAQuotedPathBackAsItWas(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(23, 0)), []rune("'''\\\\!!\"$`;&|<>(){}[]*?~#%^= aé日")
	var script, want string
	for range 300 {
		path := "/"
		for range random.IntN(12) {
			path += string(alphabet[random.IntN(len(alphabet))])
		}
		word, err := quotePath(path)
		if err != nil {
			t.Fatal(err)
		}
		script, want = script+`printf '%s\n' `+word+"\n", want+path+"\n"
	}
	for _, argv := range [][]string{{"sh"}, {"bash", "-o", "history", "-H"}, {"zsh", "-f", "-o", "rcquotes"}, {"fish", "--no-config"}, {"tcsh", "-f"}} {
		t.Run(argv[0], func(t *testing.T) {
			shell := exec.Command(argv[0], argv[1:]...)
			if shell.Err != nil {
				t.Skip(shell.Err)
			}
			shell.Dir, shell.Stdin = t.TempDir(), strings.NewReader(script)
			shell.Env = []string{"HOME=" + shell.Dir, "PATH=/usr/bin:/bin", "LANG=C.UTF-8"}
			if got, err := shell.CombinedOutput(); string(got) != want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}
