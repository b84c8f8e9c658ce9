package secret

import (
	"slices"
	"strings"
	"sync"
)

// kind is what a name says about its value. The higher it is, the less the value itself has to show.
type kind int

const (
	ordinary kind = iota
	// possible is a name such as MAPS_KEY or SORT_KEY, whose value is a secret only if it is random.
	possible
	// issued is a token or a key from a service, which is long.
	issued
	// loose is "pass" or "pwd", which is also a compiler's pass or the shell's folder.
	loose
	// chosen is a password, which people make up and which may be any word.
	chosen
)

const maxName = 100

const (
	passwordWords = `pass pwd pw pswd passw pword psw psk dbpass dbpwd pgpass sshpass storepass keypass rootpass rootpw bindpw
		adminpass userpass smtppass mailpass ftppass requirepass masterauth mnemonic passwort kennwort senha contrasena`
	tokenWords = `apikey accesskey secretkey privatekey privkey authkey appkey masterkey licensekey accountkey
		credential credentials creds authorization bearer jwt sessionid jsessionid phpsessid`
	possibleWords = `key keys auth pat salt pepper sig cookie session sid secrets tokens passwords hmac license dsn webhook`
)

// openings has the first three letters of each word that kindOf looks for. It spares most names the search.
var openings = sync.OnceValue(func() *[1 << 15]bool {
	var set [1 << 15]bool
	for word := range strings.FieldsSeq(passwordWords + " " + tokenWords + " " + possibleWords + " pin") {
		if len(word) >= 3 {
			set[int(word[0]&31)<<10|int(word[1]&31)<<5|int(word[2]&31)] = true
		}
	}
	return &set
})

func hasOpening(name string) bool {
	set, last := openings(), 0
	for i := range len(name) {
		last = (last<<5 | int(name[i]&31)) & (len(set) - 1)
		if set[last] || last&(1<<10-1) == 'p'&31<<5|'w'&31 {
			return true
		}
	}
	return false
}

var (
	isPasswordWord, isTokenWord, isPossibleWord = wordSet(passwordWords), wordSet(tokenWords), wordSet(possibleWords)
	// isKeyKind tells the words that make a key a credential, and not a map's or a table's.
	isKeyKind = wordSet(`api access secret private priv account signing sign encryption encrypt crypt crypto master auth app application
		client license licence subscription service admin shared deploy consumer hmac jwt aes session write server role`)
	// isOpenKind tells the words before "key" or "token" that make it no secret.
	isOpenKind = wordSet(`public pub publishable site host cache sort primary foreign partition idempotency object s3 row routing gpg
		page next continuation max min num cancellation`)
	// isAbout tells the words after a secret's name that name something about it, such as PASSWORD_FILE.
	isAbout = wordSet(`file files filename path dir folder name names id ids url uri endpoint host port user username email arn ref
		length len size min max count limit bits bytes type kind mode method format algorithm alg encoding version prefix suffix
		field fields label input placeholder prompt hint title text message msg error err header param parameter env var variable
		ttl expiry expires expiration expire timeout lifetime age at time days seconds minutes interval rotation
		policy rules regex pattern strength enabled enable disabled required reset changed hash hashed digest fingerprint checksum
		provider manager store backend helper command cmd source location scope issuer audience stdin authentication encoder usage`)
	// isVariant tells the words after a secret's name that say which one it is.
	isVariant = wordSet(`prod production dev development test testing staging stage live local qa old new current value key base
		b64 base64 hex plain plaintext raw confirm confirmation admin root db ro rw default backup string data`)
)

// kindOf judges a name in any style, such as DB_PASSWORD_PROD, clientSecret or --api-key.
func kindOf(name string) kind {
	if len(name) > maxName || !hasOpening(name) {
		return ordinary
	}
	var room [12]string
	words := splitName(room[:0], name)
	best := ordinary
	for i, word := range words {
		found := kindOfWord(word)
		if found == ordinary {
			if word != "pin" || !isVariable(name) {
				continue
			}
			found = chosen
		}
		after := words[i+1:]
		if cut := slices.IndexFunc(after, func(word string) bool { return word == "for" || word == "of" }); cut >= 0 {
			after = after[:cut]
		}
		switch {
		case slices.ContainsFunc(after, isAbout), found != chosen && i > 0 && isOpenKind(words[i-1]):
			continue
		case word == "key" && i > 0 && isKeyKind(words[i-1]):
			found = issued
		case word == "auth" && i > 0 && len(after) == 0 && isVariable(name):
			found = loose
		case len(words) == 1 && (word == "pass" || word == "pwd" && name != "Pwd" || word == "pw"):
			found = loose
		}
		if !isVariable(name) && slices.ContainsFunc(after, func(word string) bool { return !isVariant(word) }) {
			if found == chosen {
				found = issued
			} else {
				found = possible
			}
		}
		best = max(best, found)
	}
	return best
}

func kindOfWord(word string) kind {
	ends := func(suffix string) bool { return strings.HasSuffix(word, suffix) }
	switch {
	case ends("password"), ends("passwd"), ends("passphrase"), ends("passcode"), ends("secret"), isPasswordWord(word):
		return chosen
	case ends("token"), ends("apikey"), isTokenWord(word):
		return issued
	case ends("key"), isPossibleWord(word):
		return possible
	}
	return ordinary
}

// splitName appends a name's words, in lower case and without digits.
func splitName(words []string, name string) []string {
	for at := 0; at < len(name); {
		end := skip(name, at, isUpper)
		if end-at > 1 && end < len(name) && isLower(name[end]) {
			end-- // The last capital of APIKey begins the next word.
		} else {
			end = skip(name, end, isLower)
		}
		if end > at {
			word := strings.ToLower(name[at:end])
			if word == "b" && strings.HasPrefix(name[end:], "64") {
				word = "b64"
			}
			words = append(words, word)
		}
		at = max(end, at+1)
	}
	return words
}

// isVariable reports whether a name is written as environment variables are.
func isVariable(name string) bool { return !some(name, isLower) }
