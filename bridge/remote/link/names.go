package link

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A name reaches shells through a ProxyCommand's %h and through completion scripts.
// maxNameLength is not in the pattern, which would then take 6 ms of every start to compile.
const maxNameLength = 255

var hostName = regexp.MustCompile(`^[\pL\pN_\[][\pL\pN_.@:/%+\[\]-]*$`)

// CheckName refuses what is not a host's name, such as one of ssh's options.
func CheckName(host string) error {
	if utf8.RuneCountInString(host) > maxNameLength || !hostName.MatchString(host) {
		return fmt.Errorf("%q is not the name of a host. Give what you would give ssh: a name from its configuration, USER@ADDRESS or ssh://USER@ADDRESS:PORT.", host)
	}
	return nil
}

// Names lists the hosts that the user's ssh configuration names, in its order. It reads files.
func Names() []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	reader := configReader{home: home, seen: map[string]bool{}}
	reader.read(filepath.Join(home, ".ssh", "config"))
	return reader.names
}

type configReader struct {
	home  string
	seen  map[string]bool
	names []string
}

var (
	configLine = regexp.MustCompile(`(?i)^[\s\x{FEFF}]*(host|include)[\s=]+(.*)`)
	configWord = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

func (r *configReader) read(path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || r.seen[path] {
		return
	}
	r.seen[path] = true
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		r.parse(file)
	}
}

func (r *configReader) parse(config io.Reader) {
	for lines := bufio.NewScanner(config); lines.Scan(); {
		line := configLine.FindStringSubmatch(lines.Text())
		if line == nil {
			continue
		}
		for _, word := range configWord.FindAllString(line[2], -1) {
			if strings.HasPrefix(word, "#") {
				break
			}
			if word = strings.Trim(word, `"'`); strings.EqualFold(line[1], "include") {
				r.include(word)
			} else if CheckName(word) == nil && !slices.Contains(r.names, word) { // A pattern is no name.
				r.names = append(r.names, word)
			}
		}
	}
}

func (r *configReader) include(pattern string) {
	if rest, found := strings.CutPrefix(pattern, "~/"); found {
		pattern = filepath.Join(r.home, rest)
	} else if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(r.home, ".ssh", pattern)
	}
	paths, _ := filepath.Glob(pattern) // A malformed pattern matches nothing.
	for _, path := range paths {
		r.read(path)
	}
}
