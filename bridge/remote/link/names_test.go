package link

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestNamesComeFromTheConfigurationAndWhatItIncludes(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for name, text := range map[string]string{
		".ssh/config": "\uFEFFHost first *.wild !not sec?nd\r\n  HostName 192.0.2.1\r\n\r\nInclude conf.d/* \"~/my hosts\" missing\n" +
			"# Host commented\nhost=last \"quoted\" # and this\nHost first $(id) -oProxyCommand=x\nMatch host matched\n",
		".ssh/conf.d/a": "Host a\nInclude config\n",
		".ssh/conf.d/b": "\tHOST b1 b2",
		"my hosts":      "Host spaced\n",
	} {
		os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700)
		os.WriteFile(filepath.Join(home, name), []byte(text), 0o600)
	}
	if got, want := Names(), []string{"first", "a", "b1", "b2", "spaced", "last", "quoted"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANameIsNeverAnOptionOrShellText(t *testing.T) {
	for name, good := range map[string]bool{
		"far": true, "me@192.0.2.1": true, "ssh://me@[2001:db8::1]:2222": true, "gpu_1.lab": true,
		"": false, "-oProxyCommand=x": false, "a b": false, "a;b": false, "`id`": false, "a\n": false,
	} {
		if err := CheckName(name); (err == nil) != good {
			t.Errorf("%q gave %v", name, err)
		}
	}
}
