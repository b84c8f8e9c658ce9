package input

import (
	"strings"
	"testing"
)

func check(t *testing.T, what any, got []byte, want string) {
	t.Helper()
	if want = strings.ReplaceAll(want, "^", "\x1b"); string(got) != want {
		t.Errorf("%+v gives %q, want %q", what, got, want)
	}
}

func TestKeys(t *testing.T) {
	levels := []Modes{{}, {ModifyOtherKeys: 1}, {ModifyOtherKeys: 2}, {Kitty: KittyDisambiguate}}
	for _, c := range []struct {
		key  Key
		mods Mods
		want string // for each of levels; one value stands for all
	}{
		{'a', 0, ""},
		{'a', Shift, ""},
		{'a', Ctrl, "\x01|\x01|^[27;5;97~|^[97;5u"},
		{'a', Alt, "^a|^a|^[27;3;97~|^[97;3u"},
		{'a', Alt | Shift, "^A|^A|^[27;4;65~|^[97;4u"},
		{'a', Alt | Ctrl, "^\x01|^\x01|^[27;7;97~|^[97;7u"},
		{'a', Super, "|^[27;9;97~|^[27;9;97~|^[97;9u"},
		{' ', Ctrl, "\x00|\x00|^[27;5;32~|^[32;5u"},
		{'[', Ctrl, "^|^|^[27;5;91~|^[91;5u"},
		{'/', Ctrl, "\x1f|\x1f|^[27;5;47~|^[47;5u"},
		{'.', Ctrl, ".|^[27;5;46~|^[27;5;46~|^[46;5u"},
		{'ж', Alt, "^ж|^ж|^[27;3;1078~|^[1078;3u"},
		{Enter, 0, "\r"},
		{Enter, Shift, "\r|^[27;2;13~|^[27;2;13~|^[13;2u"},
		{Enter, Alt, "^\r|^\r|^[27;3;13~|^[13;3u"},
		{KeypadEnter, 0, "\r|\r|\r|^[57414u"},
		{Tab, 0, "\t"},
		{Tab, Shift, "^[Z|^[Z|^[Z|^[9;2u"},
		{Escape, 0, "^|^|^|^[27u"},
		{Backspace, 0, "\x7f"},
		{Backspace, Ctrl, "\b|\b|^[27;5;127~|^[127;5u"},
		{Backspace, Alt, "^\x7f|^\x7f|^[27;3;127~|^[127;3u"},
		{Up, 0, "^[A"},
		{Left, Ctrl, "^[1;5D"},
		{End, 0, "^[F"},
		{Delete, 0, "^[3~"},
		{PageUp, Shift, "^[5;2~"},
		{F1, 0, "^OP|^OP|^OP|^[P"},
		{F3, Ctrl, "^[1;5R|^[1;5R|^[1;5R|^[13;5~"},
		{F5, 0, "^[15~"},
		{F12, Alt, "^[24;3~"},
	} {
		want := strings.Split(c.want, "|")
		for i, modes := range levels {
			event := KeyEvent{Key: c.key, Mods: c.mods}
			check(t, []any{event, modes}, EncodeKey(event, modes), want[i%len(want)])
			event.Release = true
			check(t, []any{event, modes}, EncodeKey(event, modes), "")
		}
	}
}

func TestKeysInOtherModes(t *testing.T) {
	events := Modes{Kitty: KittyHonoured}
	for _, c := range []struct {
		event KeyEvent
		modes Modes
		want  string
	}{
		{KeyEvent{Key: Home}, Modes{AppCursor: true}, "^OH"},
		{KeyEvent{Key: Up, Mods: Shift}, Modes{AppCursor: true}, "^[1;2A"},
		{KeyEvent{Key: KeypadEnter}, Modes{AppKeypad: true}, "^OM"},
		{KeyEvent{Key: Enter}, Modes{NewLine: true}, "\r\n"},
		{KeyEvent{Key: Backspace}, Modes{BackspaceIsBS: true}, "\b"},
		{KeyEvent{Key: 'a', Release: true}, events, "^[97;1:3u"},
		{KeyEvent{Key: 'a', Mods: Ctrl, Repeat: true}, events, "^[97;5:2u"},
		{KeyEvent{Key: Delete, Release: true}, events, "^[3;1:3~"},
		{KeyEvent{Key: Enter, Release: true}, events, ""},
	} {
		check(t, c, EncodeKey(c.event, c.modes), c.want)
	}
}

func TestMouse(t *testing.T) {
	press := MouseEvent{Button: RightButton, Mods: Ctrl, Col: 2, Row: 1, X: 25, Y: 30}
	release := MouseEvent{Action: Release, Button: LeftButton}
	drag, hover := MouseEvent{Action: Move, Button: LeftButton}, MouseEvent{Action: Move}
	far := MouseEvent{Button: LeftButton, Col: 300}
	for _, c := range []struct {
		event    MouseEvent
		tracking Tracking
		format   MouseFormat
		want     string
	}{
		{press, TrackNothing, FormatSGR, ""},
		{press, TrackPresses, FormatBytes, "^[M\"#\""},
		{press, TrackClicks, FormatBytes, "^[M2#\""},
		{press, TrackClicks, FormatSGR, "^[<18;3;2M"},
		{press, TrackClicks, FormatURXVT, "^[50;3;2M"},
		{press, TrackClicks, FormatPixels, "^[<18;26;31M"},
		{release, TrackPresses, FormatBytes, ""},
		{release, TrackClicks, FormatBytes, "^[M#!!"},
		{release, TrackClicks, FormatSGR, "^[<0;1;1m"},
		{drag, TrackClicks, FormatSGR, ""},
		{drag, TrackDrags, FormatSGR, "^[<32;1;1M"},
		{hover, TrackDrags, FormatSGR, ""},
		{hover, TrackMotion, FormatSGR, "^[<35;1;1M"},
		{MouseEvent{Button: WheelDown}, TrackClicks, FormatSGR, "^[<65;1;1M"},
		{MouseEvent{Action: Release, Button: WheelDown}, TrackClicks, FormatSGR, ""},
		{far, TrackClicks, FormatBytes, ""},
		{far, TrackClicks, FormatUTF8, "^[M ō!"},
	} {
		check(t, c, EncodeMouse(c.event, Modes{Mouse: c.tracking, MouseFormat: c.format}), c.want)
	}
}
