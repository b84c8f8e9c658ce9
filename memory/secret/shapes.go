package secret

import (
	"strings"
	"sync"
)

// tokenPrefixes begin the tokens that services issue, by the least length of the random part that follows.
var tokenPrefixes = sync.OnceValue(func() (byFirst [128][]tokenPrefix) {
	for least, list := range map[int]string{
		10: `xoxa- xoxb- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- xoxc- xoxd- xapp- sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_`,
		16: `sk- whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- glft- gloas- glagent- glsoat- glimt- glffct- GR1348941
			GOCSPX- sq0atp- sq0csp- dckr_pat_ dckr_oat_ tskey- sb_secret_ LTAI`,
		24: `AIza ya29. 1//0 npm_ hf_ api_org_ xai- gsk_ r8_ pplx- nvapi- csk- fw_ tvly- pcsk_ lsv2_ dop_v1_ doo_v1_ dor_v1_ pypi-AgE rubygems_ SG. xkeysib- xsmtpsib-
			shpat_ shpca_ shppa_ shpss_ hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. pscale_ sbp_ lin_api_ lin_oauth_ ntn_ secret_ figd_ PMAK- pul- glsa_ glc_ eyJrIjoi
			sntrys_ sntryu_ NRAK- NRII- ATATT ATBB ATCTT dapi dt0c01. fo1_ fm1r_ fm2_ nfp_ rnd_ vcp_ napi_ ops_eyJ AGE-SECRET-KEY-1 HRKU- CLOJARS_ AKCp cmVmd
			duffel_ EZAK EZTK FLWSECK shippo_ sgp_ squ_ sqp_ sqa_ tfp_ pnu_ rdme_ p8e- ico- fio-u- CCIPAT_ bkua_ phx_ re_ key- sk_ sha256~ EAAA EAAC EAAM ABSK`,
	} {
		for prefix := range strings.FieldsSeq(list) {
			byFirst[prefix[0]] = append(byFirst[prefix[0]], tokenPrefix{prefix, least})
		}
	}
	return byFirst
})

type tokenPrefix struct {
	text  string
	least int
}

// tokenForm matches the tokens that a prefix does not describe: AWS's key ids, JSON web tokens, and those of
// Twilio, Discord, Terraform and Airtable.
var tokenForm = pattern(`^(?:(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.(?:[\w.-]{7,}[\w-])?|SK[0-9a-f]{32}\b|` +
	`[MNO][A-Za-z0-9]{23,25}\.[\w-]{6}\.[\w-]{27,38}\b|\w{14}\.atlasv1\.[\w-]{60,}|pat\w{14}\.[0-9a-f]{64}\b)`)

var (
	// telegramToken follows a bot's number.
	telegramToken = pattern(`^:(AA[\w-]{32,34})`)
	// webhookPath follows the name of a host whose addresses are secrets.
	webhookPath = pattern(`^(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com/hooks/catch|[\w.-]+\.office\.com/webhookb2)/([\w/@-]{16,})`)
	// azureSecret has its mark after three characters.
	azureSecret = pattern(`^[\w.]{3}\dQ~[\w~.-]{31,34}`)
)

// findTokens looks at the word text[start:end] for a token that its own form gives away.
func (s *scan) findTokens(start, end int) {
	word := s.text[start:end]
	const shortest = 14
	if len(word) < shortest && (end == len(s.text) || strings.IndexByte("/:~", s.text[end]) < 0) {
		return
	}
	if end < len(s.text) {
		var match []int
		from := start
		switch next := s.text[end]; {
		case next == '/' && strings.HasSuffix(word, ".com"):
			match = webhookPath().FindStringSubmatchIndex(s.line(start, maxValue))
		case next == ':' && len(word) >= 8 && isDigit(word[len(word)-1]):
			from, match = end, telegramToken().FindStringSubmatchIndex(s.line(end, 40))
		case next == '~' && len(word) == 5:
			match = azureSecret().FindStringIndex(s.line(start, 48))
		}
		if match != nil {
			s.add(from+match[len(match)-2], from+match[len(match)-1])
		}
	}
	// In escaped text a token may follow \n or %20.
	if start > 0 && s.text[start-1] == '\\' && len(word) > 1 {
		s.findTokenAt(start+1, end)
	} else if start > 0 && s.text[start-1] == '%' && len(word) > 2 {
		s.findTokenAt(start+2, end)
	}
	s.findTokenAt(start+len(word)-len(strings.TrimLeft(word, "-._")), end)
}

func (s *scan) findTokenAt(start, end int) {
	if start == end {
		return
	}
	if word := s.text[start:end]; len(word) >= 20 && (word[0] == 'A' || word[0] == 'S' || strings.Contains(word, ".")) && some(word, isDigit) || strings.HasPrefix(word, "AKIA") {
		s.add(start, start+len(tokenForm().FindString(word)))
	}
	for _, prefix := range tokenPrefixes()[s.text[start]] {
		if !strings.HasPrefix(s.text[start:], prefix.text) {
			continue
		}
		from := start + len(prefix.text)
		body := strings.TrimRight(s.text[from:skip(s.text, from, isNameByte)], ".")
		// Letters alone can begin any line of base64, where they follow + or /.
		inBase64 := all(prefix.text, isAlnum) && start > 0 && strings.IndexByte("+/", s.text[start-1]) >= 0
		sample := body[:min(len(body), maxValue)]
		if len(body) >= prefix.least && !inBase64 && (isRandom(sample) || isUnbroken(sample) && prefix.least < 24) && !standIn().MatchString(sample) {
			s.add(start, from+len(body))
		}
	}
}

// isUnbroken reports whether text has a longer run of letters and digits than a word is.
func isUnbroken(text string) bool {
	for at := 0; at < len(text); at++ {
		end := skip(text, at, isAlnum)
		if end-at >= 20 || end-at >= 10 && some(text[at:end], isDigit) {
			return true
		}
		at = end
	}
	return false
}

// findURLPasswords finds scheme://user:password@host, and the user:password@tcp(host) of Go's MySQL driver.
func (s *scan) findURLPasswords() {
	for at := range occurrences(s.text, "://") {
		at += len("://")
		address := s.line(at, 2*maxValue)
		address = address[:skip(address, 0, func(b byte) bool { return b > ' ' && b != '"' && b != '`' })]
		address, _, _ = strings.Cut(address, "://")
		first := strings.IndexByte(address, '@')
		if first < 0 {
			continue
		}
		// A password that was not escaped can hold @ and / itself.
		host, _, _ := strings.Cut(address[first:], "/")
		host, _, _ = strings.Cut(host, "?")
		end := first + strings.LastIndexByte(host, '@')
		user, password, both := strings.Cut(address[:end], ":")
		port := skip(password, 0, isDigit)
		switch {
		case strings.ContainsAny(user, "/?#["), port > 0 && port < len(password) && strings.IndexByte("/?#,", password[port]) >= 0:
		case len(user) >= 20 && isRandom(user) && len(password) < 16:
			s.add(at, at+end)
		case both && password != "" && !standIn().MatchString(password):
			s.add(at+len(user)+1, at+end)
		}
	}
	for end := range occurrences(s.text, "@tcp(") {
		before := s.lineBefore(end)
		if _, password, found := strings.Cut(before[strings.LastIndexAny(before, " \"'`=/")+1:], ":"); found && isLiteral(password) {
			s.add(end-len(password), end)
		}
	}
}

var (
	privateKeyStart = pattern(`^BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}`)
	// privateKeyBody allows for headers, for the quotes, escapes and margins of a key inside other text, and for a key that is cut short.
	privateKeyBody = pattern(`^(?:(?:[\s"',+>#*/]|\\+[nr])*(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|[A-Za-z0-9+/=]{16,}))*` +
		`(?:(?:(?:[\s"',+>#*/]|\\+[nr])*[A-Za-z0-9+/=]{1,15}){0,3}(?:[\s"',+>#*/]|\\+[nr])*-{4,5} ?END [A-Z0-9 ]+-{4,5})?`)
	puttyKey = pattern(`^Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]+\r?\n)*[A-Za-z0-9+/=]+)(?:\s|$)`)
)

func (s *scan) findPrivateKeys() {
	const maxKey = 16 << 10
	// The text up to the next such mark, so that no part is read twice.
	until := func(at int, mark string) string {
		text := s.text[at:min(len(s.text), at+maxKey)]
		if next := strings.Index(text[1:], mark); next >= 0 {
			return text[:1+next]
		}
		return text
	}
	for at := range occurrences(s.text, "BEGIN ") {
		text := until(at, "BEGIN ")
		if opening := privateKeyStart().FindString(text); opening != "" {
			if body := privateKeyBody().FindString(text[len(opening):]); body != "" {
				before := s.lineBefore(at)
				dashes := len(before) - len(strings.TrimRight(strings.TrimSuffix(before, " "), "-"))
				s.add(at-dashes, at+len(opening)+len(body))
			}
		}
	}
	for at := range occurrences(s.text, "Private-Lines: ") {
		if match := puttyKey().FindStringSubmatchIndex(until(at, "Private-Lines: ")); match != nil {
			s.add(at+match[2], at+match[3])
		}
	}
}
