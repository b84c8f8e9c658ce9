package secret

import "strings"

const (
	// maxValue is how much of a value is judged. All of it is masked.
	maxValue = 256
	maxQuote = 8 << 10
)

// The ways from the end of a name to the start of its value.
var (
	// assigned is an operator, after what may close the name or give its type.
	assigned = pattern(`^(?:\\*["'\x60]|[*\]]){0,3}(?:(?:\??: *| +)[&\w.<>\[\]' ]{3,16}? += +|\[\d*\] *= *|[ \t]*(?:=>|:=|[?+]?=|:|：)(?:\*\*)?[ \t]*)`)
	// paired is a name and a value side by side: in Kubernetes' env, XML, a call's arguments or a table.
	paired = pattern(`^(?:\\?["']?,?\s+|\\?["'],)\\?["']?(?i:value)\\?["']? *[:=] *|^["']?>\s*(?:<!\[CDATA\[)?|^</\w+>\s*<(?:value|string)>|^(?:["'], *|\()(?:["'])|^[*\x60]* +\| +`)
	// said is the words that lead from a name to its value in a sentence.
	said = pattern(`^(?i:(?:(?:'s)? value)?(?: (?:for|of|on|to|in|at)(?: [\w@.'/-]+){1,4}?)?(?: (?:is|are|was|to|should be|will be|as)(?: (?:now|still|just|set to|changed to|reset to))*:?|:)) +`)
	// declares matches the words after which a space alone parts a name from its value.
	declares = pattern(`(?:\b(?:ENV|ARG|setenv|setx|define|set(?: -\w+)*|login \S+)|^\s*)\s*$`)
	// nextSetting matches the start of the next pair in a connection string, a query or a list.
	nextSetting  = pattern(`;[A-Za-z][A-Za-z _]{1,30}=|[&,][A-Za-z_]{2,30}=|\\n|</`)
	clauseEnd    = pattern(`^(?:[.)!]*\s*$|[,;&}\x60"']|[.)]+\s| +(?:#|//|\w+=))`)
	scheme       = pattern(`^(?i:bearer|basic|token|bot|apikey|digest|negotiate|ntlm|ssws) +`)
	closesString = pattern(`^"(?:$|[\s+,;)\]])`)
	blockStart   = pattern(`^[|>][+-]?\r?\n +`)
	// testResult follows the PASS of a test runner.
	testResult = pattern(`^:? +(?:Test[A-Z_]|test_|Example|Fuzz|[\w.-]+/)`)
	// unpacks matches a line that assigns several variables to as many others.
	unpacks = pattern(`^\s*[\w.]+(?:, [\w.]+)+ :?= [A-Za-z_.]+(?:, [A-Za-z_.]+)+;?(?:\r?\n|$)`)
)

// label is a name that may have a secret after it.
type label struct {
	kind
	name string
	// before is what precedes the name in its line.
	before string
}

// findLabelled looks for a secret after the name at text[start:end].
func (s *scan) findLabelled(start, end int) {
	if start < s.judged {
		return
	}
	name := s.text[start:end]
	l := label{kind: kindOf(name), name: name}
	if l.kind == ordinary {
		if strings.EqualFold(name, "identified") {
			s.findSQLPassword(end)
		}
		return
	}
	l.before = s.lineBefore(start)
	if words := strings.Fields(l.before); strings.EqualFold(name, "key") && len(words) > 0 && strings.HasSuffix(l.before, " ") {
		l.kind = kindOf(words[len(words)-1] + " key")
	}
	ahead := s.text[end:min(len(s.text), end+80)]
	if name == "PASS" && testResult().MatchString(ahead) || strings.HasSuffix(l.before, ", ") && unpacks().MatchString(l.before+name+ahead) {
		return
	}
	if l.kind == possible && isIdentifying(strings.ToLower(name)) && uuid().MatchString(ahead) {
		return
	}
	if strings.HasSuffix(name, "ookie") && strings.HasPrefix(ahead, ": ") {
		s.findCookies(end + 2)
	}
	if way := assigned().FindString(ahead); way != "" {
		s.judgeAssigned(l, way, end+len(way))
	} else if way := paired().FindString(ahead); way != "" {
		s.judgePaired(l, way, end+len(way))
	} else if strings.IndexAny(ahead, " \t'") == 0 {
		s.judgeSpaced(l, ahead, end)
	}
	if l.kind >= issued || l.name == "auth" {
		s.findNearby(l, start, ahead, end)
	}
}

// value is the text in the place of a secret.
type value struct {
	span
	// text is cut to maxValue, and after is the start of the rest of the line.
	text, after string
	quoted      bool
}

func (s *scan) valueIn(start, end int, quoted bool) value {
	return value{span{start, end}, s.text[start:min(end, start+maxValue)], s.line(end, 120), quoted}
}

func (s *scan) take(v value, isSecret bool) {
	if !isSecret {
		return
	}
	if !v.quoted && len(v.text) == maxValue {
		v.end += len(trimPunctuation(s.text[v.end:skip(s.text, v.end, func(b byte) bool { return b > ' ' && !isQuote(b) })]))
	}
	s.add(v.start, v.end)
	s.judged = v.end
}

var openingQuote = pattern(`^(?:[bruL@$]?(?:"""|'''|"|')|\\+"|\x60|“|‘|&quot;)`)

// valueAt reads a value in quotes, or else up to the next space, less the punctuation around it.
func (s *scan) valueAt(at int) value {
	if opening := openingQuote().FindString(s.line(at, 8)); opening != "" {
		at += len(opening)
		closing := strings.TrimLeft(opening, "bruL@$")
		switch closing {
		case "“":
			closing = "”"
		case "‘":
			closing = "’"
		}
		line := s.line(at, maxQuote)
		for end := range occurrences(line, closing) {
			if escapes := end - len(strings.TrimRight(line[:end], `\`)); escapes%2 == 0 || !strings.Contains(line[end+1:], closing) {
				return s.valueIn(at, at+end, true)
			}
		}
	}
	end := skip(s.text[:min(len(s.text), at+maxValue)], at, func(b byte) bool { return b > ' ' })
	if next := nextSetting().FindStringIndex(s.text[at:end]); next != nil {
		end = at + next[0]
	} else if end-at == maxValue {
		return s.valueIn(at, end, false) // take finds its end.
	}
	return s.valueIn(at, at+len(trimPunctuation(s.text[at:end])), false)
}

func trimPunctuation(word string) string {
	for word != "" {
		last := word[len(word)-1]
		bracket := strings.IndexByte(")]}>", last)
		unopened := bracket >= 0 && strings.IndexByte(word[:min(len(word), maxValue)], "([{<"[bracket]) < 0
		if !unopened && !isQuote(last) && strings.IndexByte(`.,;\`, last) < 0 {
			break
		}
		word = word[:len(word)-1]
	}
	return word
}

// cutAt ends a value at the first of those characters.
func (s *scan) cutAt(v value, stops string) value {
	if end := strings.IndexAny(v.text, stops); end >= 0 {
		return s.valueIn(v.start, v.start+len(trimPunctuation(v.text[:end])), v.quoted)
	}
	return v
}

func (s *scan) judgeAssigned(l label, way string, at int) {
	rest := s.text[at:min(len(s.text), at+maxValue)]
	if rest == "" || strings.HasSuffix(way, ":") && (rest[0] == ':' || rest[0] == '/') || rest[0] == '=' {
		return // a path in Rust, an address or a comparison
	}
	if opening := blockStart().FindString(rest); opening != "" {
		s.judgeBlock(l, at+len(opening), len(opening)-strings.IndexByte(opening, '\n')-1)
		return
	}
	if strings.Count(l.before, `"`)%2 == 1 && !strings.Contains(way, `"`) && closesString().MatchString(rest) {
		return // The quote closes a string that ends with the label.
	}
	v := s.valueAt(at)
	if word := scheme().FindString(s.line(v.start, 16)); word != "" && l.kind != chosen {
		v = s.cutAt(s.valueAt(v.start+len(word)), `"'`)
		s.take(v, isLiteral(v.text) && !v.isCode() && (fits(issued, v.text) || len(v.text) >= 12 && some(v.text[1:], isUpper) && some(v.text, isLower)))
		return
	}
	tight := way == "="
	variable := tight && isVariable(l.name)
	switch opener := l.before[max(0, len(l.before)-1):]; {
	case v.quoted:
	case tight && (opener == "?" || opener == "&"):
		v = s.cutAt(v, `&#"'`)
	case variable && (opener == `"` || opener == "'"):
		if end := strings.Index(s.line(at, maxValue), opener); end >= 0 && !strings.Contains(s.text[at:at+end], `\n`) {
			v = s.valueIn(at, at+end, false)
		}
	case !variable && strings.ContainsAny(l.before+way, "\"'`"):
		v = s.cutAt(v, "\"`")
	}
	switch {
	case !isLiteral(v.text):
	case variable:
		s.take(v, isVariableSecret(l, v))
	case v.quoted:
		s.take(v, isQuotedSecret(l, v.text))
	case v.isCode():
	default:
		s.judgeBare(l, way, v)
	}
}

func (v value) isCode() bool { return !v.quoted && v.text != "" && isCode(v.text, v.after) }

// isVariableSecret judges NAME=value, where the name leaves little doubt whatever the value is made of.
func isVariableSecret(l label, v value) bool {
	if v.isCode() && (kindOf(v.text) != ordinary || strings.Contains(strings.ToLower(v.text), "env") || strings.HasSuffix(v.text, "()")) {
		return false
	}
	if l.kind == issued || l.name == "PASS" {
		return len(v.text) >= 4 && (!all(v.text, isDigit) || len(v.text) >= 8)
	}
	return fits(l.kind, v.text) || len(v.text) >= 10 && isMadeUp(v.text)
}

// isQuotedSecret keeps a string that only names or describes the secret, as a form's label or a constant does.
func isQuotedSecret(l label, text string) bool {
	if !isHard(text) || strings.Contains(text, " ") || l.kind != chosen && !isRandom(text) && strings.Count(text, "_") > 2 {
		words := splitName(nil, text)
		for _, word := range words {
			if (len(words) > 1 || !isVariable(l.name)) && (word == "key" || word == "token" || word == "password" || word == "secret" && len(words) > 1) {
				return false
			}
		}
	}
	return fits(l.kind, text) && strings.TrimSpace(text) == text || l.kind == issued && len(text) >= 20 && all(text, isAlnum)
}

// judgeBare judges a setting without quotes, which must be told from a variable in code and from a sentence.
func (s *scan) judgeBare(l label, way string, v value) {
	statement := strings.Contains(way, ":=") || strings.Contains(way, "=>") ||
		(v.after == "," || v.after == ";") && way != "=" || strings.HasPrefix(v.after, ")") && strings.Contains(l.before, "(")
	identifier := all(v.text, func(b byte) bool { return isAlnum(b) || b == '_' })
	if statement && identifier && !isMadeUp(v.text) {
		return
	}
	after := strings.TrimRight(v.after, " \t")
	if comment := strings.Index(after, " #"); comment >= 0 {
		after = strings.TrimRight(after[:comment], " ")
	}
	// In YAML a value runs to the end of its line.
	ownLine := strings.TrimLeft(l.before, " -") == "" && (l.before != "" && !isUpper(l.name[0]) || strings.Contains(l.name, "_"))
	if ownLine && l.kind == chosen && way == ": " && strings.HasPrefix(after, " ") && !strings.ContainsAny(after, "|=({;,") {
		s.take(s.valueIn(v.start, v.end+len(after), false), true)
		return
	}
	named := identifier && kindOf(v.text) != ordinary && !isVariable(l.name) && (!some(v.text, isDigit) || some(v.text[1:], isUpper) && !isMadeUp(v.text)) ||
		identifier && isVariable(v.text) && strings.Contains(v.text, "_")
	switch {
	case way == "=" && l.kind == chosen && (l.name[0] == '-' || !named || strings.Trim(l.before, " \t") == "" && v.after == "") && !strings.HasPrefix(v.after, ", "):
		s.take(v, len(v.text) >= 3) // Code seldom has no space around its equals sign.
	case named:
	case isHard(v.text):
		s.take(v, fits(l.kind, v.text))
	case l.kind == chosen:
		s.take(v, len(v.text) >= 4 && clauseEnd().MatchString(v.after))
	}
}

// judgeBlock judges the lines of a YAML block that are indented that far.
func (s *scan) judgeBlock(l label, start, indent int) {
	end := start + len(s.line(start, maxQuote))
	for margin := "\n" + strings.Repeat(" ", indent); end-start < maxQuote && strings.HasPrefix(strings.TrimPrefix(s.text[end:], "\r"), margin); {
		end = skip(s.text, end, func(b byte) bool { return b != '\n' }) + 1
		end += len(s.line(end, maxQuote))
	}
	first := s.line(start, maxValue)
	s.take(s.valueIn(start, end, true), isLiteral(first) && fits(l.kind, first))
}

func (s *scan) judgePaired(l label, way string, at int) {
	var v value
	switch {
	case strings.Contains(way, ">"):
		line := s.line(at, maxQuote)
		end := strings.Index(line, "]]>")
		if end < 0 || !strings.HasSuffix(way, "[") {
			end = strings.IndexByte(line, '<')
		}
		// Only an element of that name holds one: <label for="password"> does not.
		if end < 0 || strings.HasSuffix(l.before, "</") || isQuote(way[0]) && !strings.Contains(l.before, "name=") && !strings.Contains(l.before, "key=") ||
			way[0] == '>' && !strings.HasPrefix(strings.TrimPrefix(line[end:], "]]>"), "</") {
			return
		}
		v = s.valueIn(at, at+end, true)
	case isQuote(way[len(way)-1]):
		// Beside a name, a list has other names and a call has keys and prompts.
		v = s.valueAt(at - 1)
		setter := way[0] == '(' && (strings.Contains(l.name, "set") || strings.Contains(l.name, "ith") || strings.HasSuffix(l.name, ".password"))
		defines := isVariable(l.name) && strings.HasPrefix(v.after, way[len(way)-1:]+")") && kindOf(v.text) == ordinary
		if !setter && !defines && !(isHard(v.text) && (l.kind == chosen || isRandom(v.text))) {
			return
		}
	case strings.Contains(way, "|"):
		if v = s.valueAt(at); !isHard(v.text) || v.isCode() || !strings.Contains(l.before, "|") {
			return
		}
	default:
		if v = s.valueAt(at); way[0] == ',' && v.isCode() {
			return // token, value = next(rest)
		}
	}
	s.take(v, isLiteral(v.text) && isQuotedSecret(l, v.text))
}

// judgeSpaced judges what follows a name and a space: in a command, a declaration or a sentence.
func (s *scan) judgeSpaced(l label, ahead string, end int) {
	way := said().FindString(ahead)
	v := s.valueAt(skip(s.text, end+len(way), isBlank))
	if !v.quoted {
		v = s.cutAt(v, "\"`")
	}
	if !isLiteral(v.text) || v.isCode() || strings.HasSuffix(l.name, ".") {
		return
	}
	switch {
	case l.name[0] == '-' && way == "":
		// A sentence about a flag has a word in the place of its value.
		option := v.text[0] == '-' || isVariable(v.text) && !some(v.text, isDigit) || isFlagTalk(v.text) || strings.Contains(l.name, "-no-") || strings.Contains(l.name, "-ask-")
		s.take(v, !option && (l.name[1] == '-' && fits(l.kind, v.text) || isHard(v.text) && fits(l.kind, v.text)))
	case isHard(v.text), l.kind == chosen && len(v.text) >= 6 && all(v.text, isDigit):
		typeName := way == "" && !v.quoted && !isMadeUp(v.text) && strings.TrimSpace(l.before) == "" && strings.HasPrefix(l.before, "\t")
		s.take(v, !typeName && (l.kind == chosen && !strings.Contains(v.text, " ") || fits(l.kind, v.text) && (way != "" || len(v.text) >= 12)))
	case l.kind != chosen:
	case way == "":
		declared := (isVariable(l.name) && strings.Contains(l.name, "_") || l.name == "requirepass" || strings.Contains(l.before, "login ")) &&
			declares().MatchString(l.before) && (v.quoted || v.after == "")
		s.take(v, declared && len(v.text) >= 4 || v.quoted && s.text[v.start-1] != '`' && isQuotedSecret(l, v.text))
	case v.quoted:
		s.take(v, isQuotedSecret(l, v.text))
	case term().MatchString(v.text):
	default:
		// "The password is swordfish." has a noun where other sentences have a participle or an adjective.
		plain := strings.HasPrefix(strings.ToLower(l.name), "pass") && len(l.name) > 4 && !strings.HasSuffix(way, " to ") && !describes().MatchString(v.text)
		s.take(v, plain && len(v.text) >= 4 && sentenceEnd().MatchString(v.after))
	}
}

var (
	// isIdentifying tells the names under which a UUID is only an id.
	isIdentifying = wordSet(`key keys session`)
	uuid          = pattern(`^\W{1,6}[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-`)
	isFlagTalk    = wordSet(`flag flags option options argument arguments parameter switch with for from that which when instead takes was are to if as value`)
	describes     = pattern(`(?:ed|ing|ly|ble|ive|ous|ent|ant|ful|less|ary|al|ic|en|ect)$`)
	sentenceEnd   = pattern(`^(?:[.!]*\s*$|[.,;)"]| (?:and|for|but|so|on) )`)
	sqlPassword   = pattern(`^(?i: (?:with \w+ )?by )`)
	cookie        = pattern(`[\w.-]+=([^;\s"']+)`)
)

var (
	// fallback is a default for a variable, or the second of a pair of credentials.
	fallback = pattern(`^["'\])]* *(?:\|\||\?\?|or) *["']([^"']+)["']|^:-([^}]+)\}|^ *= *\(["'][^"']*["'], *["']([^"']+)["']\)`)
	// namedAfter is a value that a sentence gives before its name.
	namedAfter = pattern(`(?:^|\s)["'\x60]?([^\s"'\x60]+)["'\x60]? (?:is|as) (?:(?:the|my|our|your) (?:\w+ )?)?$`)
)

// findNearby looks for a value that is near its name and not straight after it.
func (s *scan) findNearby(l label, start int, ahead string, end int) {
	from, match := end, fallback().FindStringSubmatchIndex(ahead)
	if match == nil {
		from, match = start-len(l.before), namedAfter().FindStringSubmatchIndex(l.before)
	}
	for group := 2; group < len(match); group += 2 {
		if match[group] >= 0 {
			v := s.valueIn(from+match[group], from+match[group+1], false)
			if isLiteral(v.text) && isHard(v.text) && !v.isCode() && (from == end || strings.HasPrefix(strings.ToLower(l.name), "pass") || isMadeUp(v.text)) {
				s.add(v.start, v.end)
			}
		}
	}
}

func (s *scan) findSQLPassword(at int) {
	if way := sqlPassword().FindString(s.line(at, 60)); way != "" {
		v := s.valueAt(at + len(way))
		s.take(v, isLiteral(v.text) && (v.quoted && s.text[v.start-1] == '\'' || isVariable(way) && fits(chosen, v.text)))
	}
}

func (s *scan) findCookies(at int) {
	line, _, _ := strings.Cut(s.line(at, maxQuote), "ookie: ")
	for _, match := range cookie().FindAllStringSubmatchIndex(line, -1) {
		name, text := line[match[0]:match[2]], line[match[2]:match[3]]
		if isRandom(text) || kindOf(name) != ordinary && fits(issued, text) {
			s.add(at+match[2], at+match[3])
		}
	}
}
