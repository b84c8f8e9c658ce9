package secret

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Known is a set of secret values, which it masks wherever they stand: as they are, escaped for a URL, JSON,
// YAML or HTML, or in base64. It is safe for concurrent use, and its zero value is empty.
type Known struct {
	mu sync.Mutex
	// values is replaced and never changed, so that masking holds no lock.
	values map[string]*knownValue
}

// isStockPassword tells the passwords that development set-ups come with. They are no secret,
// and masking them would take the word out of every note.
var isStockPassword = wordSet(`password postgres postgresql mysql redis mongo root admin guest user test testing secret example local
	development minio rabbitmq docker`)

// AddVariables adds the values of those environment variables that are secrets, and the secrets inside the others,
// such as the password in a database's address.
func (k *Known) AddVariables(variables map[string]string) {
	for name, text := range variables {
		text = strings.TrimSpace(text)
		secrets := []string{}
		if l := (label{kind: kindOf(strings.ToUpper(name))}); l.kind != ordinary {
			// The value is the real one, so only a path or a switch stands in for it.
			real := !isRemark(strings.ToLower(text)) && (isLiteral(text) || !location().MatchString(text))
			if real && (isVariableSecret(l, value{text: text, quoted: true}) || len(text) >= 8 && isHard(text)) {
				secrets = append(secrets, text)
			}
		}
		s := scan{text: text}
		findByRule(&s)
		for _, found := range s.found {
			secrets = append(secrets, text[found.start:found.end])
		}
		for _, secret := range secrets {
			if !isStockPassword(secret) {
				k.Add(secret)
			}
		}
	}
}

// Add adds one value. One that could be a word or a number is masked only where it is a whole one,
// and one of under four characters only where it is a whole value, as between quotes.
func (k *Known) Add(value string) {
	value = strings.ToValidUTF8(strings.TrimSpace(value), "")
	k.mu.Lock()
	defer k.mu.Unlock()
	if value != "" && k.values[value] == nil {
		values := map[string]*knownValue{value: newKnownValue(value)}
		maps.Copy(values, k.values)
		k.values = values
	}
}

// Mask replaces the known values in text, and whatever the function Mask does.
func (k *Known) Mask(text string) string {
	return settle(text, func(s *scan) {
		k.find(s)
		findByRule(s)
	})
}

// MaskValues replaces the known values alone.
func (k *Known) MaskValues(text string) string { return settle(text, k.find) }

func (k *Known) find(s *scan) {
	k.mu.Lock()
	values := k.values
	k.mu.Unlock()
	for _, value := range values {
		value.find(s)
	}
}

type knownValue struct {
	text string
	// anchor is its longest part that no escaping changes, and spelled matches all of it.
	anchor  string
	spelled func() *regexp.Regexp
	encoded []string
}

func newKnownValue(text string) *knownValue {
	v := &knownValue{text: text, spelled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(spellings(text)) })}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r >= utf8.RuneSelf || !isAlnum(byte(r)) }) {
		if len(part) > len(v.anchor) {
			v.anchor = part
		}
	}
	// Inside longer base64 the value starts at one of three offsets, and its neighbours share the outer characters.
	for offset := 0; offset < 3 && len(text) >= 6; offset++ {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
			v.encoded = append(v.encoded, encoded[(offset*8+5)/6:(offset+len(text))*8/6])
		}
	}
	return v
}

// spellings is a pattern for text in which any character but a letter or a digit may be escaped.
func spellings(text string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		switch {
		case r < utf8.RuneSelf && isAlnum(byte(r)):
			out.WriteRune(r)
		case r == ' ':
			out.WriteString(`(?:[\s\pZ+]|%(?:25)?(?:20|0[9AaDd])|\\+[nrt]|&nbsp;)+`)
		default:
			var percent, escaped string
			for _, b := range []byte(string(r)) {
				percent += fmt.Sprintf("%%(?:25)?%02x", b)
			}
			for _, unit := range utf16.Encode([]rune{r}) {
				escaped += fmt.Sprintf(`\\+(?:u%04x|x%02x)`, unit, unit)
			}
			literal := regexp.QuoteMeta(string(r))
			if r == '\'' {
				literal = `'(?:'|\\'')?`
			}
			fmt.Fprintf(&out, `(?:&#?\w{2,7};|(?i:%s|%s)|\\*%s)`, percent, escaped, literal)
		}
	}
	return out.String()
}

func (v *knownValue) find(s *scan) {
	for _, encoded := range v.encoded {
		for at := range occurrences(s.text, encoded) {
			s.add(at, at+len(encoded))
		}
	}
	found := func(start, end int) {
		if v.standsAlone(s.text[max(0, start-3):start], s.text[end:min(len(s.text), end+1)]) {
			s.add(start, end)
		}
	}
	const maxSpelled = 8 << 10
	if v.anchor == v.text || len(v.text) > maxSpelled {
		for at := range occurrences(s.text, v.text) {
			found(at, at+len(v.text))
		}
	} else if strings.Contains(s.text, v.anchor) {
		for _, match := range v.spelled().FindAllStringIndex(s.text, -1) {
			found(match[0], match[1])
		}
	}
}

func (v *knownValue) standsAlone(before, after string) bool {
	if utf8.RuneCountInString(v.text) < 4 {
		opened := before == "" || isQuote(before[len(before)-1]) || strings.HasSuffix(before, "=") || strings.HasSuffix(before, ": ")
		return opened && (after == "" || strings.ContainsAny(after, "\"'`&\\\r\n"))
	}
	if len(v.text) >= 10 || !all(v.text, isLetter) && !all(v.text, isDigit) {
		return true
	}
	escape := len(before) == 3 && before[0] == '%' || len(before) >= 2 && before[len(before)-2] == '\\'
	last, _ := utf8.DecodeLastRuneInString(before)
	return (escape || !unicode.IsLetter(last) && !unicode.IsDigit(last)) && !some(after, isAlnum)
}
