package agents

import (
	"strings"
	"testing"
)

func FuzzShimTarget(f *testing.F) {
	for _, shim := range []string{`node.exe "%dp0%\cli.js" %*`, `"%dp0%\cli.exe"   %*`, `node.exe "%~dp0\cli.js" %*`, `" %*`} {
		f.Add(shim)
	}
	f.Fuzz(func(t *testing.T, shim string) {
		if target, ok := shimTarget(shim); ok && (strings.Contains(target, `"`) || !strings.Contains(shim, `\`+target+`"`)) {
			t.Errorf("got %q", target)
		}
	})
}
