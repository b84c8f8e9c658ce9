package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const masked = "[masked]"

// secretRule recognises one family of secrets. The secret is the pattern's first group that matched.
type secretRule struct {
	// hints are lower-case strings, one of which every match contains. They spare most text the slow pattern.
	hints   []string
	pattern *regexp.Regexp
	// guessed is set where only the context marks a secret, so the value must also look like one.
	guessed bool
}

// bareValue is a value without quotes, less any punctuation that follows it.
const bareValue = `([^\s"',;&\x60]{5,}[^\s"',;&\x60.)\]}])`

var secretRules = sync.OnceValue(func() []secretRule {
	rule := func(hints, pattern string, guessed bool) secretRule {
		return secretRule{strings.Split(hints, ","), regexp.MustCompile(pattern), guessed}
	}
	return []secretRule{
		rule("private key", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z ]+-----|(?:\s+[A-Za-z0-9+/=]{16,})+))`, false),
		rule("sk-", `\b(sk-(?:ant-|proj-|or-|svcacct-)[\w-]{16,}|sk-[A-Za-z0-9]{20,})`, false),
		rule("k_live_,k_test_,whsec_", `\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})`, false),
		rule("ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-", `\b((?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,})`, false),
		rule("akia,asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, false),
		rule("aiza,ya29.,gocspx-", `\b((?:AIza|ya29\.|GOCSPX-)[\w-]{28,})`, false),
		rule("xox,xapp-", `\b((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,})`, false),
		rule("hooks.slack.com", `hooks\.slack\.com/services/([\w/]{20,})`, false),
		rule("npm_,hf_,xai-,gsk_,dop_v1_,pypi-", `\b((?:npm_|hf_|xai-|gsk_|dop_v1_)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,})`, false),
		rule("sg.", `\b(SG\.[\w-]{20,}\.[\w-]{30,})`, false),
		rule("eyj", `\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`, false),
		rule("@", `://[^\s/:@]*:([^\s/@$<{\[][^\s/]*)@`, false),
		rule("bearer ,n: basic ", `(?i)(?:bearer|authorization: basic) +([\w.~+/-]{12,}=*)`, true),
		rule("passw,secret,token,key", `(?i)(?:passw(?:or)?d|secret|token|(?:api|access|secret|private|account|signing)[_. -]?key)["']?`+
			` *(?:=|:=?) *(?:"([^"\s]{6,})"|'([^'\s]{6,})'|`+bareValue+`)`, true),
		rule("password ,-token ,-secret ,-key ,-u ", `(?i)(?:password is |--(?:password|[a-z-]*(?:token|secret)|api-key) |curl [^\n]*-u [\w.@-]+:)["'\x60]?`+bareValue, true),
		rule("password=,secret=,token=,key=", `\b[A-Z_]*(?:PASSWORD|SECRET|TOKEN|API_KEY)=["']?([A-Za-z][\w+/=-]{5,})(?:$|[\s"'\x60;])`, false),
	}
})

// maskSecrets replaces each recognisable credential in text.
func maskSecrets(text string) string {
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
		if r.guessed && !looksSecret(text[groups[0]:groups[1]]) {
			continue
		}
		out.WriteString(text[copied:groups[0]])
		out.WriteString(masked)
		copied = groups[1]
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// looksSecret tells a credential from what else follows "token:" in notes: a word, a count, a variable, a call,
// a path or an earlier mask.
func looksSecret(value string) bool {
	if strings.ContainsAny(value[:1], "$<{%~") || strings.ContainsAny(value, "([") || strings.HasPrefix(value, "./") {
		return false
	}
	return strings.ContainsFunc(value, unicode.IsLetter) &&
		strings.ContainsFunc(value, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("!#@^*+", r) })
}
