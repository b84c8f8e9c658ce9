package term

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

func TestReplies(t *testing.T) {
	for query, want := range map[string]string{
		"^[c^Z":                          "^[?62;22;52c^[?62;22;52c",
		"^[>c^[>0q":                      "^[>1;10;0c^P>|Quay 1.2^\\",
		"^[5n日本^[6n":                     "^[0n^[1;5R",
		"abcdefgh^[6n":                   "^[1;8R",
		"^[2;4r^[?6h\n^[?6n":             "^[?2;1R",
		"^[?2004h^[?2004$p^[?2026$p":     "^[?2004;1$y^[?2026;2$y",
		"^[?999$p^[4$p":                  "^[?999;0$y^[4;2$y",
		"^[?1002h^[?1000$p^[?1002$p":     "^[?1000;2$y^[?1002;1$y",
		"^[14t^[16t^[18t":                "^[4;80;72t^[6;20;9t^[8;4;8t",
		"^[>4;2m^[?4m^[>4m^[?4m":         "^[>4;2m^[>4;0m",
		"^[>31u^[?u":                     "^[?3u",
		"^[>1u^[>3u^[<u^[?u^[<9u^[?u":    "^[?1u^[?0u",
		"^[=3u^[=2;3u^[?u^[=2;2u^[?u":    "^[?1u^[?3u",
		"^[>1u^[?1049h^[?u^[?1049l^[?u":  "^[?0u^[?1u",
		"^[1;4:3;31;48;2;1;2;3m^P$qm^\\": "^P1$r0;1;4:3;31;48:2::1:2:3m^\\",
		"^[2;3r^P$qr^\\^P$qx^\\":         "^P1$r2;3r^\\^P0$r^\\",
		`^[1"q^P$q"q^\^P$q"p^\`:          `^P1$r1"q^\^P1$r62;1"p^\`,
		"^[5 q^P$q q^\\":                 "^P1$r5 q^\\",
		"^P+q436f;7878^\\":               "^P1+r436F=323536^\\^P0+r^\\",
		"^]10;?;?\a":                     "^]10;rgb:e5e5/e5e5/e5e5\a^]11;rgb:0000/0000/0000\a",
		"^]11;#102030\a^]11;?^\\":        "^]11;rgb:1010/2020/3030^\\",
		"^]11;#fff\a^]111\a^]11;?\a":     "^]11;rgb:0000/0000/0000\a",
		"^]4;1;rgb:f/80/0000;1;?;21;?\a": "^]4;1;rgb:ffff/8080/0000\a^]4;21;rgb:0000/0000/ffff\a",
		"^]4;1;#fff\a^]104\a^]4;1;?\a":   "^]4;1;rgb:cdcd/0000/0000\a",
		"^[?996n":                        "^[?997;1n",
		"^]7501;?\a^[c^]7501;?^\\":       "^]7501;?\a^[?62;22;52c^]7501;?^\\",
		"^]2;rm -rf x\a^[21t^]52;c;?\a":  "",
	} {
		terminal := New(Options{Cols: 8, Rows: 4, Version: "1.2"})
		terminal.SetCellSize(9, 20)
		feed(terminal, escaped(query))
		expect(t, "the reply to "+query, string(terminal.TakeInput()), escaped(want))
	}
}

func TestColorsAreReportedFromTheCurrentTheme(t *testing.T) {
	terminal := fed(8, 4, escaped("^[?2031h^]11;#123456\a"))
	light := DefaultPalette()
	light.Background = opaque(0xff, 0xfe, 0xfd)
	terminal.SetPalette(light)
	terminal.SetPalette(light)
	feed(terminal, escaped("^]11;?\a"))
	expect(t, "the input", string(terminal.TakeInput()), escaped("^[?997;2n^]11;rgb:ffff/fefe/fdfd\a"))
}

func TestFocusIsReportedOnlyIfAsked(t *testing.T) {
	terminal := New(Options{})
	terminal.SetFocused(true)
	feed(terminal, escaped("^[?1004h"))
	for _, focused := range []bool{true, false, false, true} {
		terminal.SetFocused(focused)
	}
	expect(t, "the input", string(terminal.TakeInput()), escaped("^[O^[I"))
}

func recording() (*Terminal, *[]Event) {
	events := new([]Event)
	return New(Options{OnEvent: func(e Event) { *events = append(*events, e) }}), events
}

func TestRestoredOutputAnswersNothing(t *testing.T) {
	terminal, events := recording()
	terminal.Restore([]byte(escaped("old^[c\a^]11;?\a")))
	feed(terminal, escaped("^[6n"))
	expect(t, "the input", string(terminal.TakeInput()), escaped("^[1;4R"))
	expect(t, "the number of events", len(*events), 0)
}

func TestEvents(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for output, want := range map[string][]Event{
		"\a\a\a":                               {BellEvent{}},
		"^]0;a\a^]2;b\u009b;c^\\":              {TitleEvent{"a"}, TitleEvent{"b;c"}},
		"^]2;a\a^[22t^]2;b\a^[23t":             {TitleEvent{"a"}, TitleEvent{"b"}, TitleEvent{"a"}},
		"^]9;done\a":                           {NotificationEvent{Body: "done"}},
		"^]9;4;3\a^]9;4;0\a":                   nil,
		"^]777;notify;Tests;2 failed; sorry\a": {NotificationEvent{"Tests", "2 failed; sorry"}},
		"^]7;file://box/srv/a%20b\a":           {DirectoryEvent{"box", "/srv/a b"}},
		"^]7;file:///srv/100%#1\a":             {DirectoryEvent{"", "/srv/100%#1"}},
		"^]7;file://box/C:/Users\a":            {DirectoryEvent{"box", "C:/Users"}},
		"^]7;file:///a%0Ab\a^]7;http://a/b\a":  nil,
		"^]52;c;" + encode("a\nb") + "\a":      {ClipboardEvent{"a\nb"}},
		"^]52;c;?\a^]52;c;!!\a":                nil,
		"^]133;A\a^]133;D;2\a^]133;D\a":        {PromptEvent{PromptStart, -1}, PromptEvent{CommandEnd, 2}, PromptEvent{CommandEnd, -1}},

		"^]7501;state=working:app=codex:new=1:progress=40^\\^]7501;state=done\a": {
			StatusEvent{State: StateWorking, App: "codex", Progress: 40}, StatusEvent{State: StateDone, Progress: -1}},
		"^]7501;state=blocked:kind=permission:id=7:title=" + encode("é") + ":msg=" + encode("Run it?") + "\a": {
			StatusEvent{State: StateBlocked, Kind: "permission", ID: "7", Title: "é", Message: "Run it?", Progress: -1}},
		"^]7501;state=idle:kind=auth:progress=101\a":              {StatusEvent{State: StateIdle, Progress: -1}},
		"^]7501;state=asleep\a^]7501;app=x\a":                     nil,
		"^]7501;state=done:msg=!\a":                               nil,
		"^]7501;state=done:msg=" + encode("\x1b[m") + "\a":        nil,
		"^]7501;state=done:x=" + strings.Repeat("y", 4096) + "\a": nil,
	} {
		terminal, events := recording()
		feed(terminal, escaped(output))
		if !slices.Equal(*events, want) {
			t.Errorf("%.60q raised %v, want %v", output, *events, want)
		}
	}
}

func TestCallbacksMayUseTheTerminal(t *testing.T) {
	var terminal *Terminal
	var seen []string
	look := func() { seen = append(seen, joined(terminal.Screen())) }
	terminal = New(Options{OnEvent: func(Event) { look() }})
	stop := terminal.Watch(look)
	feed(terminal, "a\a")
	stop()
	feed(terminal, "b")
	expect(t, "what the callbacks saw", strings.Join(seen, ","), "a,a")
}
