package secret

import "strings"

// program says where a command takes a password that its flag's name does not give away.
type program struct {
	// flags take the password as their value, and pairs take user:password or user%password.
	flags, pairs string
	// joined is set if a value after a space is something else, such as mysql's database, unless it looks made up.
	joined bool
	// after is a word that must come first, since the flag means something else without it.
	after string
	// last is set if the password is the last word after those flags.
	last bool
}

func programNamed(name string) (program, bool) {
	switch name {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlsh", "mysqlcheck", "mariadb", "mariadb-dump", "7z", "7za", "rar", "unrar":
		return program{flags: "-p", joined: true}, true
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "twine", "xfreerdp", "rdesktop":
		return program{flags: "-p"}, true
	case "docker", "podman", "nerdctl", "buildah", "skopeo", "helm", "oras", "az", "oc", "cf":
		return program{flags: "-p", after: "login"}, true
	case "curl", "lftp":
		return program{pairs: "-u --user -U --proxy-user -su -sSu"}, true
	case "http", "https", "xh":
		return program{pairs: "-a --auth"}, true
	case "smbclient", "rpcclient":
		return program{pairs: "-U --user"}, true
	case "redis-cli", "valkey-cli":
		return program{flags: "-a AUTH auth"}, true
	case "sqlcmd", "bcp", "isql", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub":
		return program{flags: "-P"}, true
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "security":
		return program{flags: "-w"}, true
	case "openssl":
		return program{flags: "-k", pairs: "-pass -passin -passout -password"}, true
	case "ssh-keygen":
		return program{flags: "-N -P"}, true
	case "plink", "pscp", "putty":
		return program{flags: "-pw"}, true
	case "gh":
		return program{flags: "-b --body", after: "secret"}, true
	case "ConvertTo-SecureString":
		return program{flags: "ConvertTo-SecureString -String"}, true
	case "htpasswd":
		return program{flags: "-b -bc -cb -nb -bn -Bb -bB -nbB -Bbn -Bbc", last: true}, true
	case "rabbitmqctl":
		return program{flags: "add_user change_password", last: true}, true
	}
	return program{}, false
}

// piped matches a password that is echoed into a command that reads one.
var piped = pattern(`\becho (?:-n )?(?:"([^"\n]+)"|'([^'\n]+)'|(\S+)) *\| *(?:sudo -S|(?:sudo )?(chpasswd)|[^|\n]*(?:--password-stdin|--with-token|passwd --stdin))`)

// findInCommand looks at the arguments of the program, if it is one, at text[start:end].
func (s *scan) findInCommand(start, end int) {
	if name := strings.TrimSuffix(s.text[start:end], ".exe"); name == "echo" {
		s.findPiped(start)
	} else if command, known := programNamed(name); known && end < len(s.text) && isBlank(s.text[end]) {
		s.findArguments(command, name, end)
	}
}

func (s *scan) findPiped(at int) {
	line := s.line(at, maxValue)
	if !strings.Contains(line, "|") || !strings.Contains(line, "sudo -S") && !strings.Contains(line, "passw") && !strings.Contains(line, "-token") {
		return
	}
	match := piped().FindStringSubmatchIndex(line)
	for group := 2; match != nil && group < 8; group += 2 {
		if start, end := match[group], match[group+1]; start >= 0 {
			if match[8] >= 0 {
				start += strings.IndexByte(line[start:end], ':') + 1
			}
			if isLiteral(line[start:end]) {
				s.add(at+start, at+end)
			}
		}
	}
}

// findArguments reads the words of one command, over continued lines.
func (s *scan) findArguments(command program, name string, at int) {
	const maxWords = 48
	among := func(list, word string) bool { return word != "" && strings.Contains(" "+list+" ", " "+word+" ") }
	previous, ready, flagged := name, command.after == "", false
	var last span
	for range maxWords {
		word := s.shellWord(at)
		text := s.text[word.start:word.end]
		if _, another := programNamed(text); text == "" || among("| || && ; > <", text) || another && !among(command.flags, previous) {
			break
		}
		flag, argument := previous, word
		if !among(command.flags, flag) && !among(command.pairs, flag) || command.joined && !isMadeUp(text) {
			flag = ""
			if name, _, found := strings.Cut(text, "="); found && strings.HasPrefix(text, "--") {
				flag, argument.start = name, word.start+len(name)+1
			} else if len(text) > 2 && text[0] == '-' {
				flag, argument.start = text[:2], word.start+2
			}
		}
		argument = s.unquoted(argument)
		given := s.text[argument.start:argument.end]
		switch {
		case command.last:
			if flagged {
				last = argument
			}
			flagged = flagged || among(command.flags, text)
		case ready && among(command.flags, flag) && isLiteral(given) && given[0] != '-' && !isFlagTalk(given):
			s.add(argument.start, argument.end)
			if name == "sshpass" {
				return // The rest is another command, whose -p is a port.
			}
		case among(command.pairs, flag):
			if cut := strings.IndexAny(given, ":%,"); cut >= 0 && !among("env file fd", given[:cut]) && isLiteral(given[cut+1:]) {
				s.add(argument.start+cut+1, argument.end)
			} else if cut > 0 && isRandom(given[:cut]) {
				s.add(argument.start, argument.start+cut)
			}
		}
		if strings.HasSuffix(text, ";") || strings.HasSuffix(text, "`") || name == "sshpass" && among("ssh scp rsync", text) {
			break
		}
		previous, ready, at = text, ready || text == command.after, word.end
	}
	if isLiteral(s.text[last.start:last.end]) {
		s.add(last.start, last.end)
	}
}

// shellWord is the next word of a command, with its quotes. It is empty at the end of the line.
func (s *scan) shellWord(at int) span {
	at = skip(s.text, at, isBlank)
	for _, continued := range []string{"\\\n", "\\\r\n"} {
		if strings.HasPrefix(s.text[at:], continued) {
			at = skip(s.text, at+len(continued), isBlank)
		}
	}
	line, end := s.line(at, 4*maxValue), 0
	for ; end < len(line) && line[end] > ' '; end++ {
		if line[end] == '"' || line[end] == '\'' {
			end += strings.IndexByte(line[end+1:], line[end]) + 1
		}
	}
	return span{at, at + end}
}

func (s *scan) unquoted(word span) span {
	text := s.text[word.start:word.end]
	if text != "" && isQuote(text[0]) {
		if end := strings.LastIndexByte(text, text[0]); end > 0 {
			return span{word.start + 1, word.start + end}
		}
	}
	return span{word.start, word.start + len(trimPunctuation(text))}
}
