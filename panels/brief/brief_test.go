package brief

import "testing"

func TestABriefMayHoldAnyScriptButNothingUnseen(t *testing.T) {
	if err := CheckReadable("brief", "1.\tمی\u200cخواهم\n👩\u200d💻 ⚠\ufe0f 10\u00a0kB"); err != nil {
		t.Error(err)
	}
	for _, text := range []string{"\U000E0041", "\u202e", "\x1b[8m", "\u200b", "\r", "\U000E0100"} {
		if CheckReadable("brief", "a"+text) == nil {
			t.Errorf("%q passes", text)
		}
	}
}
