package secret

import "strings"

// standIn matches what is written where a secret could be: a variable, a template, a placeholder, a format's verb or a mask.
var standIn = pattern(`^(?:\$[({]|\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_]+\d?|\d)(?:$|[/:.\[\\]|->)|[#%]?\{[{%]|[#%]?\{[\w.\[\]'":]*\}|<[\w .:/|-]+>$|<%|<[a-z]+$|` +
	`%\w+%$|%[+#]?[a-z](?:$|\W)|%\(\w+\)|@\w+@$|__\w+__$|\[[A-Za-z _-]*\]$|\([a-z ]*\)?$|[*xX.…•#_?-]+$|ENC[\[(]|(?:op|vault|arn):|!(?:vault|secret|Ref|Sub)\b|` +
	`(?i:(?:your|insert|enter|replace)[_ -]|your[a-z]+$|[\w-]*[_-]here$|[\w-]*(?:xxxxx|\*\*\*|\.\.\.|…)\w{0,4}$))`)

// location matches a file's path or an address.
var location = pattern(`^(?:(?:~|\.\.?)?/[\w.@-]*(?:/[\w.@-]*)*|[\w.-]*/[\w./-]+\.[a-z]{1,5}|[\w-]+\.(?:pem|key|json|txt|ya?ml|p12|crt|env)|[A-Za-z]:\\.*|[a-z]+://.*)$`)

// isRemark tells what people and programs write after "password:" other than one: its type or its state.
var isRemark = wordSet(`true false yes no on off null nil none undefined empty blank unset set same different optional mandatory
	string str text bytes byte int integer number bool boolean any object char varchar void self this new await type function
	wrong invalid incorrect right valid unknown random plaintext bcrypt scrypt argon argon2 sha256 md5 base64 todo tbd
	missing required needed expired rotated revoked rejected accepted hashed salted encrypted encoded stored generated redacted
	masked hidden omitted removed updated changed unchanged ignored leaked failed provided given used denied enabled disabled
	weak strong short long fine ok okay good bad safe secure insecure private public known lost gone there here above below
	not the a an in is it and or see must should can include inherit always never auto default reset present absent available
	necessary sensitive visible unavailable mismatch error n/a`)

func isLiteral(value string) bool {
	if value == "" || strings.Contains(value, Masked) || isRemark(strings.ToLower(strings.TrimRight(value, "):"))) {
		return false
	}
	if location().MatchString(value) {
		slashes := strings.Count(value, "/")
		return value[0] == '/' && (slashes == 1 && isMadeUp(value) || slashes < 4 && isRandom(value) && some(value, isUpper))
	}
	return !standIn().MatchString(value) || value[0] == '{' && isMadeUp(value)
}

// isRandom reports whether a machine seems to have made the value. Words change between capitals,
// small letters and digits far less often.
func isRandom(value string) bool {
	if len(value) < 12 || strings.ContainsAny(value, " \t") {
		return false
	}
	changes, vowels, capitals := 0, 0, 0
	for i := 1; i < len(value); i++ {
		before, b := value[i-1], value[i]
		if isAlnum(before) && isAlnum(b) && (isDigit(before) != isDigit(b) || isLower(before) && isUpper(b)) {
			changes++
		}
		if strings.IndexByte("aeiouyAEIOUY", b) >= 0 {
			vowels++
		}
		if isUpper(b) {
			capitals++
		}
	}
	if !some(value, isDigit) {
		unspeakable := vowels*5 < len(value) || vowels*4 < len(value) && capitals == 0
		return len(value) >= 16 && all(value, isLetter) && (unspeakable || capitals*3 > len(value) && changes*7 > len(value))
	}
	return changes*9 >= len(value)*2 || changes >= 8 || unbroken().MatchString(value)
}

// unbroken matches hexadecimal, and a run of letters with more digits than a name has.
var unbroken = pattern(`^(?:[0-9a-fA-F]{24,}|[A-Za-z]{6,}\d{8,}[A-Za-z0-9]*)$`)

// isHard reports whether a value is no word of a sentence: it mixes letters with digits or signs.
func isHard(value string) bool {
	return len(value) >= 5 && some(value, isLetter) && !term().MatchString(value) &&
		(some(value, isDigit) || strings.ContainsAny(strings.TrimRight(value, "!"), "!#@^*+$%&~")) || isRandom(value)
}

// term matches the technical words that have digits in them.
var term = pattern(`^(?i:(?:hmac-|pbkdf2-)?(?:sha|md|base|utf|u?int|float|[rhe]s|aes|rsa|argon|pbkdf|oauth|pkcs|x|ed|tls|http|ipv|[uiv])-?[\d.]+(?:id|url)?(?:-[a-z]+)*|\d+\+?-?(?:bits?|bytes?|char\w*|digits?|[smhd]|ms|min|th|nd|st))$`)

var (
	// operation matches the start of a call, an index, a generic type or a literal of a type.
	operation      = pattern(`^[&*!@]*(?:\[\w*\])*([A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*)!?[(\[<{]`)
	wordsAndNumber = pattern(`^[A-Za-z]{4,}\.[a-z]{3,}\d+!?$`)
	trailing       = pattern(`[)\]>}]\w+$`)
	// reference matches a field of something, a pointer to it, a slice type, or a number in hexadecimal.
	reference = pattern(`^(?:[&*!@]*(?:\[\w*\])*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+[!?]?|(?:[&*@:]|\[\w*\])+[A-Za-z_]+\d{0,2}|-?0x[0-9a-fA-F]{1,16})$`)
)

// isCode reports whether a value without quotes is an expression or a type. after is the rest of its line.
func isCode(value, after string) bool {
	if call := operation().FindStringSubmatch(value); call != nil {
		closed := strings.ContainsAny(value[len(call[0]):]+after, ")]>}") || len(call[0]) == len(value) || strings.HasPrefix(after, ", ") && strings.HasSuffix(after, ",")
		// Nothing but an operator or a field follows a bracket in code.
		trails := trailing().MatchString(value) && !strings.ContainsAny(after, ")}")
		return closed && !trails && !isMadeUp(call[1])
	}
	// A field's name seldom ends in a digit, and a password often does.
	return reference().MatchString(value) && !isMadeUp(value) && !wordsAndNumber().MatchString(value) || strings.IndexAny(strings.TrimLeft(value, "&*"), "([{") == 0 && !isMadeUp(value)
}

// isMadeUp reports whether no programmer would choose that name: it has digits in several places.
func isMadeUp(name string) bool {
	runs := 0
	for i := 1; i < len(name); i++ {
		if isDigit(name[i]) && !isDigit(name[i-1]) {
			runs++
		}
	}
	return runs >= 2 && runs*7 >= len(name) && !strings.HasPrefix(strings.TrimPrefix(name, "-"), "0x") || isRandom(name) && runs >= 3
}

// fits reports whether a literal is a secret under a name of that kind.
func fits(name kind, value string) bool {
	switch name {
	case chosen:
		return len(value) >= 3
	case loose:
		return isHard(value) && !strings.ContainsAny(value, " \t")
	case issued:
		return isRandom(value) || len(value) >= 8 && isHard(value) && !strings.ContainsAny(value, " \t")
	default:
		return name == possible && len(value) >= 16 && isRandom(value)
	}
}
