package terminal

import (
	"testing"
	"time"
)

func TestWhichKeysAskAProgramToQuit(t *testing.T) {
	for typed, want := range map[string]bool{
		"/exit\r": true, "/qu\t\r": true, ":q\r": true, "exit 3\r": true, "make; exit\r": true, "exix\x7ft\r": true,
		"\x04": true, "draft\x03\x03": true, "\x18q": true, "\x10leave\r": true, "\x1b[A\r": true, "\x03y\r": true,
		"": false, "fix the exit code\r": false, "half a draft": false, "/model\rgo on\r": false, "go on\r\x1b": false, "\x03try again\r": false,
	} {
		var keys quitKeys
		now := time.Now()
		keys.press(now, rawKeystrokes(typed)...)
		if got := keys.asked(now.Add(time.Second)); got != want || keys.asked(now.Add(time.Minute)) {
			t.Errorf("%q asks to quit: %v, want %v for a few seconds", typed, got, want)
		}
	}
}
