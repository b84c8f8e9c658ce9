// Package secret decides what a secret is, for every place that stores text or passes it on.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Masked stands where a secret was.
const Masked = "[masked]"

// secretRule recognises one family of secrets. The secret is the pattern's first group that matched.
type secretRule struct {
	// hints are lower-case strings, one of which every match contains. They spare most text the slow pattern.
	hints   []string
	pattern *regexp.Regexp
	// confirms is set where only the context marks a secret, so that the value must pass it too.
	confirms func(value string) bool
}

// bareValue is a value without quotes, less any punctuation that follows it.
const bareValue = `([^\s"',;&\x60]{5,}[^\s"',;&\x60.)\]}])`

// keyKinds are the words that make a key a credential, and not a map's or a table's.
const keyKinds = `(?:api|access|secret|private|account|signing|encryption|master)`

// chosenLabel ends the name of a secret that people make up, which may be any word, and
// issuedLabel that of one that a service issues, which is long.
const (
	chosenLabel = `(?:passw(?:or)?d|passphrase|[_.-]p(?:ass|wd)|secret|secret[_.-]?key(?:_base)?)`
	issuedLabel = `(?:token|` + keyKinds + `[_.-]?key)`
	chosenHints = "pass,pwd,secret"
)

// setting matches what follows a label in YAML, JSON, TOML, an INI file or a connection string:
// a value of at least that many characters, in quotes or as one word that ends its clause.
func setting(length string) string {
	return `[\\"'*\x60]* *(?:=>?|:)\** *(?:\\?"([^"\s\\][^"\n\\]{` + length + `,})\\?"|'([^'\s][^'\n]{` + length + `,})'|` +
		`\x60?([^\s"',;&=|>\x60][^\s"',;&\x60]{` + length + `,}?)(?:[,;&}\x60"']|[.)]+(?:\s|$)| +(?:#|\w+=)| *$))`
}

var secretRules = sync.OnceValue(func() []secretRule {
	rule := func(hints, pattern string, confirms func(string) bool) secretRule {
		return secretRule{strings.Split(hints, ","), regexp.MustCompile(pattern), confirms}
	}
	return []secretRule{
		rule("private key", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z ]+-----|(?:\s+[A-Za-z0-9+/=]{16,})+))`, nil),
		rule("sk-", `\b(sk-(?:ant-|proj-|or-|svcacct-)[\w-]{16,}|sk-[A-Za-z0-9]{20,})`, nil),
		rule("k_live_,k_test_,whsec_", `\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})`, nil),
		rule("ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-", `\b((?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,})`, nil),
		rule("akia,asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, nil),
		rule("aiza,ya29.,gocspx-", `\b((?:AIza|ya29\.|GOCSPX-)[\w-]{28,})`, nil),
		rule("xox,xapp-", `\b((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,})`, nil),
		rule("hooks.slack.com", `hooks\.slack\.com/services/([\w/]{20,})`, nil),
		rule("npm_,hf_,xai-,gsk_,dop_v1_,pypi-", `\b((?:npm_|hf_|xai-|gsk_|dop_v1_)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,})`, nil),
		rule("sg.", `\b(SG\.[\w-]{20,}\.[\w-]{30,})`, nil),
		rule("eyj", `\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`, nil),
		rule("@", `://[^\s/:@]*:([^\s/@$<{\[][^\s/]*)@`, nil),
		rule("bearer ,n: basic ", `(?i)(?:bearer|authorization: basic) +([\w.~+/-]{12,}=*)`, looksSecret),
		// A variable in capitals leaves no doubt about its value, whatever that is made of.
		rule("pass=,password=,passwd=,passphrase=,_pwd=,secret=,token=,key=,key_base=",
			`(?:(?:\b|_)PASS|PASS(?:WORD|WD|PHRASE)|_PWD|SECRET|TOKEN|`+strings.ToUpper(keyKinds)+`_?KEY(?:_BASE)?)=`+
				`(?:"([^"\n]{6,})"|'([^'\n]{6,})'|["']?([^\s"';\x60]{5,}[^\s"';\x60,.)\]}]))`, isLiteral),
		// The label and the value may be dressed as code, as Markdown or as JSON inside a string.
		rule("passw,secret,token,key", `(?i)(?:passw(?:or)?d|secret|token|`+keyKinds+`[_. -]?key(?:_base)?)[\\"'*\x60]* *(?:=>?|:=?)\** *`+
			`(?:"([^"\s]{6,})"|'([^'\s]{6,})'|\x60([^\x60\s]{6,})\x60|\\"([^"\s]{6,})\\"|`+bareValue+`)`, looksSecret),
		rule(chosenHints, `(?im)`+chosenLabel+setting("3"), isNoRemark),
		rule("token,key", `(?im)`+issuedLabel+setting("11"), isNoRemark),
		// YAML also has values with spaces, on the next line, and under a variable's name.
		rule(chosenHints, `(?im)^(?: +[\w.-]*|\w+_\w*)`+chosenLabel+`: +([^\s"'#|>&*!][^\n#]*[^\s#])`, isNoRemark),
		rule(chosenHints, `(?im)`+chosenLabel+`(?:: *[|>][+-]?\n +|["']?\n +value: *["']?)([^\s"'][^\n]{2,}[^\s"'])`, isNoRemark),
		rule("token is `,secret is `,key is `", `(?i)(?:token|secret|`+keyKinds+` key) is \x60([^\x60\s]{12,})\x60`, looksSecret),
		rule("password ,-token ,-secret ,-key ,-u ", `(?i)(?:password is |--(?:password|[a-z-]*(?:token|secret)|api-key) |curl [^\n]*-u [\w.@-]+:)["'\x60]?`+bareValue, looksSecret),
	}
})

// Mask replaces each recognisable credential in text.
func Mask(text string) string {
	lower := strings.ToLower(text)
	for _, rule := range secretRules() {
		if slices.ContainsFunc(rule.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = rule.mask(text)
		}
	}
	return text
}

func (r secretRule) mask(text string) string {
	var out strings.Builder
	copied := 0
	for _, match := range r.pattern.FindAllStringSubmatchIndex(text, -1) {
		groups := match[2:]
		for groups[0] < 0 {
			groups = groups[2:]
		}
		if r.confirms != nil && !r.confirms(text[groups[0]:groups[1]]) {
			continue
		}
		out.WriteString(text[copied:groups[0]])
		out.WriteString(Masked)
		copied = groups[1]
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// reference matches what stands where a secret could and is none: a variable or placeholder, a path, a call, a
// lookup in the environment, a count, or an earlier mask.
var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[$<{%~(\[]|\.+/|[\w.-]*/[\w./-]+\.[a-z]{1,4}$|[\w.:]+[(\[]|(?:\w+\.)*env\.|\d{1,7}$)|\[masked`)
})

func isLiteral(value string) bool { return !reference().MatchString(value) }

// remark matches what people and programs write after "password:" other than one: its type or
// state, or the name of a variable that holds it.
var remark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?i:true|false|null|none|undefined|empty|blank|unset|same|optional|mandatory|string|text|bytes|varchar|` +
		`wrong|invalid|incorrect|valid|unknown|random|plaintext|bcrypt|scrypt|argon|todo|missing|` +
		`(?:requir|need|expir|rotat|revok|reject|hash|salt|encrypt|encod|stor|generat|redact|mask|omitt|remov|updat|unchang|ignor|leak)ed)(?:$|[ |?,;])|` +
		`[a-z]\w*(?:Password|Secret|Token|Key|Hash)$|[\w.]+\.\w*(?i:pass|pwd|secret|token|key)\w*$|[A-Z]+(?:_[A-Z]+)+$|[*x.…]+$)`)
})

func isNoRemark(value string) bool { return isLiteral(value) && !remark().MatchString(value) }

// looksSecret also tells a credential from a word that follows "token:" in prose.
func looksSecret(value string) bool {
	return isLiteral(value) && strings.ContainsFunc(value, unicode.IsLetter) &&
		strings.ContainsFunc(value, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("!#@^*+", r) })
}
