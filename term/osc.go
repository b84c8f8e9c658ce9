package term

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"quay/term/cell"
)

// maxOSCBytes bounds every command but the clipboard's.
const maxOSCBytes = 8192

// OSC implements token.Handler.
func (e *emulator) OSC(data []byte, bell bool) {
	e.lastPrinted = 0
	if selection, ok := bytes.CutPrefix(data, []byte("52;")); ok {
		e.writeClipboard(selection)
		return
	}
	if len(data) > maxOSCBytes {
		data = data[:maxOSCBytes] // too long for a link or a status; a title is cut
	}
	terminator := "\x1b\\"
	if bell {
		terminator = "\a"
	}
	switch command, rest, _ := strings.Cut(string(data), ";"); command {
	case "0", "2":
		e.setTitle(printable(rest))
	case "4", "10", "11", "12", "104", "110", "111", "112":
		number, _ := strconv.Atoi(command)
		e.colorCommand(number, rest, terminator)
	case "7":
		e.setDirectory(rest)
	case "8":
		e.setLink(rest)
	case "9":
		// ConEmu's commands, progress among them, start with a number.
		first, _, _ := strings.Cut(rest, ";")
		if n, err := strconv.Atoi(first); rest != "" && (err != nil || n > 12) {
			raiseOnce(e, NotificationEvent{Body: printable(rest)})
		}
	case "133":
		e.markPrompt(rest)
	case "777":
		if rest, ok := strings.CutPrefix(rest, "notify;"); ok {
			title, body, _ := strings.Cut(rest, ";")
			raiseOnce(e, NotificationEvent{printable(title), printable(body)})
		}
	case "7501":
		if rest == "?" {
			e.reply("\x1b]7501;?%s", terminator)
		} else if status, ok := parseStatus(rest); ok {
			e.raise(status)
			if status.ID == "" {
				e.status = rest
			}
		}
	}
}

// printable returns valid UTF-8 without control characters.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

func (e *emulator) setTitle(title string) {
	if title != e.title {
		e.title = title
		e.raise(TitleEvent{title}) // each one: a title may be all that says that a turn has run
	}
}

func (e *emulator) setDirectory(address string) {
	rest, ok := strings.CutPrefix(address, "file://")
	host, path, hasPath := strings.Cut(rest, "/")
	if !ok || !hasPath {
		return
	}
	// Many prompts send $PWD as it is, so a path that does not unescape is taken literally.
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if hasDrive := len(path) >= 2 && path[1] == ':'; !hasDrive {
		path = "/" + path
	}
	if path == printable(path) {
		e.directory = path
		raiseOnce(e, DirectoryEvent{printable(host), path})
	}
}

func (e *emulator) setLink(args string) {
	_, target, _ := strings.Cut(args, ";")
	if e.pen.Link = ""; len(target) <= cell.MaxLinkBytes {
		e.pen.Link = printable(target)
	}
}

// writeClipboard ignores a request to read, which is not base64: the clipboard may hold a password.
func (e *emulator) writeClipboard(args []byte) {
	_, data, _ := bytes.Cut(args, []byte(";"))
	text, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(data, "="))
	if err == nil && len(text) > 0 {
		raiseOnce(e, ClipboardEvent{string(text)})
	}
}

func (e *emulator) markPrompt(args string) {
	name, rest, _ := strings.Cut(args, ";")
	if len(name) != 1 || name < "A" || name > "D" {
		return
	}
	event := PromptEvent{Mark: PromptMark(name[0]), ExitCode: -1}
	if event.Mark == PromptStart {
		e.screen.Row(e.y).Prompt = true
	}
	first, _, _ := strings.Cut(rest, ";")
	if code, err := strconv.Atoi(first); err == nil && event.Mark == CommandEnd {
		event.ExitCode = code
	}
	e.raise(event)
}
