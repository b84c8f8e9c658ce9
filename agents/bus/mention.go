package bus

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Claude Code attaches the file that an @-mention names without asking, as it trusts the mention
// to be the user's own typing. A backslash before the @ makes it text.

// mentionEffort bounds the bytes of paths that are looked at for one message. Mentions past it are all made text.
const mentionEffort = 1 << 20

// escapeMentions puts a backslash before each @ for which leadsOut holds. Each @ is judged by itself,
// as one mention can lie inside another's quotes. leadsOut spends effort, and is given the text on both sides.
func escapeMentions(text string, leadsOut func(before, after string, effort *int) bool) string {
	var out strings.Builder
	effort := mentionEffort
	for at := range len(text) {
		if text[at] == '@' && !strings.HasSuffix(text[:at], `\`) && (effort < 0 || leadsOut(text[:at], text[at+1:], &effort)) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[at])
	}
	return out.String()
}

// isBlank is JavaScript's idea of white space.
func isBlank(r rune) bool { return r != '\u0085' && unicode.IsSpace(r) || r == '\ufeff' }

// mentioned is the most that the @ before text can name: what is in quotes, or else a word.
func mentioned(text string, effort *int) string {
	end := strings.IndexFunc(text, isBlank)
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		text, end = quoted, strings.IndexByte(quoted, '"')
	}
	if end >= 0 {
		text = text[:end]
	}
	*effort -= len(text)
	return strings.TrimFunc(text, isBlank)
}

// outsideName matches an absolute path, the home folder, a parent folder, a drive or an MCP resource.
var outsideName = regexp.MustCompile(`^[/\\~]|\.\.(?:[/\\#\s]|$)|:\S`)

// escapeOutsideNames makes text of the mentions that are spelled as leading out of any folder.
func escapeOutsideNames(text string) string {
	// Claude Code takes its own `@[title](address)` out of a prompt first, which can leave any @ at the start of a word.
	anywhere := strings.Contains(text, "@[")
	return escapeMentions(text, func(before, after string, effort *int) bool {
		startsWord := before == "" || before[len(before)-1] <= ' ' || before[len(before)-1] > '~'
		return (startsWord || anywhere) && outsideName.MatchString(mentioned(after, effort))
	})
}

// escapeLinksOut makes text of the mentions that leave the folder home through a link, whether
// they are read from home or from the folder that the agent has moved to. It reads the disk.
func escapeLinksOut(text, home, movedTo string) string {
	bounds, err := filepath.EvalSymlinks(home)
	return escapeMentions(text, func(_, after string, effort *int) bool {
		name := mentioned(after, effort)
		if strings.HasPrefix(name, "/") {
			return false // As in `import "@/lib"`. One that starts a word is text already.
		}
		// Claude Code composes accents and widens a pasted tab, and Gemini reads "\ " as a space.
		line, _, _ := strings.Cut(after[:min(len(after), 1024)], "\n")
		names := []string{name, norm.NFC.String(name), norm.NFC.String(strings.ReplaceAll(name, "\t", "    "))}
		if strings.HasSuffix(name, `\`) {
			names = append(names, strings.ReplaceAll(line, `\`, ""))
		}
		return err != nil || slices.ContainsFunc(slices.Compact(names), func(name string) bool {
			return leaves(bounds, home, name, effort) || movedTo != "" && movedTo != home && leaves(bounds, movedTo, name, effort)
		})
	})
}

// leaves reports whether name, or any start of it that a CLI could take for the path, leads from dir out of
// bounds. CLIs differ in where a path ends: at "#L10", at a comma, or after its last ASCII letter.
func leaves(bounds, dir, name string, effort *int) bool {
	for end, r := range name + " " {
		if end == 0 || r == '_' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			continue
		}
		if *effort -= len(dir) + end; *effort < 0 {
			return true
		}
		path := filepath.Join(dir, name[:end])
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		// A link that leads nowhere now may lead anywhere when it is read.
		target, err := filepath.EvalSymlinks(path)
		if inside, _ := filepath.Rel(bounds, target); err != nil || !filepath.IsLocal(inside) {
			return true
		}
	}
	return false
}

// MovedTo takes the folder that the agent now reads relative paths from.
func (m *Mailbox) MovedTo(dir string) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	m.peer.MovedTo = dir
}

// recheckMentions sets what is typed for msg. It comes at the last moment, as links change while a
// message waits. It unlocks the bus while it reads the disk.
func (m *Mailbox) recheckMentions(msg *queuedMessage) {
	text, home, movedTo := msg.Text, m.peer.Dir, m.peer.MovedTo
	if home != "" && strings.Contains(text, "@") {
		m.bus.mu.Unlock()
		defer func() {
			m.bus.mu.Lock()
			msg.escaped = text
		}()
		text = escapeLinksOut(text, home, movedTo)
	}
}
