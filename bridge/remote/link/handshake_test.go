package link

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
)

const testHash = "0123456789abcdef0123456789abcdef"

func testBuilds(t testing.TB) builds {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	packer.Write([]byte("the program"))
	packer.Close()
	dir := t.TempDir()
	os.WriteFile(filepath.Join(dir, "quay-linux-arm64-"+testHash+".gz"), packed.Bytes(), 0o600)
	return builds{dir}
}

// shake runs the handshake with a host that says this, and returns what the host got after the script.
func shake(login Login, said io.Reader) (sent string, greeting Greeting, err error) {
	var heard strings.Builder
	idle := newIdleTimer(func() {})
	defer idle.stop()
	login.Host = "far"
	h := newHandshake(login, struct {
		io.Reader
		io.Writer
	}{said, &heard}, idle)
	h.marker = "M"
	line, err := h.run(context.Background(), JoinMode, "greeting")
	if err == nil {
		greeting, err = parseGreeting(line)
	}
	return strings.TrimPrefix(heard.String(), h.script(JoinMode)), greeting, err
}

const (
	greets  = "M greeting {\"protocol\":1}\n"
	lacksIt = "M which linux-arm64\nM missing plain first /home/me/programs\n"
)

var handshakes = map[string]struct{ said, sent, failure string }{
	"a host that has the program":  {"Welcome!\nno newline" + strings.Repeat("x", 3*maxLine) + "\n" + greets, "", ""},
	"a host that lacks it":         {lacksIt + "M send\n" + greets, testHash + "\n\n11\nthe program", ""},
	"a host that asks twice":       {lacksIt + "M send\n" + lacksIt, testHash + "\n\n11\nthe program", "does not answer as"},
	"a host that asks for a file":  {"M which ../../.ssh/id_rsa\n", "", "x86-64 or ARM64"},
	"a platform that is not built": {"M which linux-amd64\n", "", "built without its program"},
	"another system":               {"M unsupported Darwin \x1b]52;c;x\aarm64\n", "", "far is Darwin ]52;c;xarm64."},
	"another protocol":             {`M greeting {"protocol":2,"version":"v9"}` + "\n", "", "runs Quay v9"},
	"a greeting that is not JSON":  {"M greeting {\n", "", "malformed"},
	"an error":                     {`M greeting {"protocol":1,"error":"No\u001b[2J room."}` + "\n", "", "No[2J room."},
	"a line that is cut off":       {"M greeting {", "", "closed the connection"},
}

func TestHandshake(t *testing.T) {
	login := Login{folders: testBuilds(t)}
	for name, test := range handshakes {
		sent, _, err := shake(login, strings.NewReader(test.said))
		if sent != test.sent || (err == nil) != (test.failure == "") || err != nil && !strings.Contains(err.Error(), test.failure) {
			t.Errorf("%s got %q, with the error %v", name, sent, err)
		}
	}
}

type endless struct{}

func (endless) Read(into []byte) (int, error) { return len(into), nil }

func TestEndlessChatterIsRefused(t *testing.T) {
	if _, _, err := shake(Login{}, endless{}); err == nil || !strings.Contains(err.Error(), "more than 1 MB") {
		t.Errorf("it gave %v", err)
	}
}

func TestNothingIsSentWithoutConsent(t *testing.T) {
	var asked []Install
	login := Login{folders: testBuilds(t), Consent: func(_ context.Context, i Install) bool { asked = append(asked, i); return false }}
	sent, _, err := shake(login, strings.NewReader(lacksIt+"M send\n"+greets))
	want := []Install{{Host: "far", Platform: "linux-arm64", Path: "/home/me/programs/quay-linux-arm64-" + testHash, Bytes: 11}}
	if sent != testHash+"\n" || !errors.As(err, new(needsUser)) || !slices.Equal(asked, want) {
		t.Errorf("it asked %v, sent %q and gave %v", asked, sent, err)
	}
}

func FuzzHandshake(f *testing.F) {
	for _, test := range handshakes {
		f.Add(test.said[max(0, len(test.said)-200):])
	}
	login := Login{folders: testBuilds(f)}
	f.Fuzz(func(t *testing.T, said string) {
		sent, greeting, err := shake(login, strings.NewReader(said))
		shown := greeting.Version + greeting.Warning
		if err != nil {
			shown = err.Error()
		}
		if len(sent) > 100 || len(shown) > 8*maxText || strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("it sent %q and showed %q", sent, shown)
		}
	})
}

func TestAServersQuestionCannotPassForOneOfSSHs(t *testing.T) {
	for asked, want := range map[question]PromptKind{
		{Text: "The authenticity of host 'far' can't be established.\nAre you sure you want to continue connecting (yes/no/[fingerprint])? "}: Confirm,
		{Text: "(me@far) Are you sure you want to continue connecting (yes/no)? "}:                                                            Secret,
		{Text: "me@far's password: "}:                     Secret,
		{Text: "Allow use of key?", Hint: "confirm"}:      Confirm,
		{Text: "Confirm user presence for", Hint: "none"}: Notice,
	} {
		if got := asked.kind(); got != want {
			t.Errorf("%q is a %s", asked.Text, got)
		}
	}
}
