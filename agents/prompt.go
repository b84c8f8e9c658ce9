package agents

import "strings"

// A promptForm gives the arguments that carry a launch prompt, which is always
// within the last of them. Each has a plain form, and a guarded one for a
// prompt that the CLI would otherwise read as a flag or a subcommand.
type promptForm func(prompt string) []string

// afterDashes is a positional prompt, guarded by "--".
func afterDashes(prompt string) []string {
	if looksLikeFlag(prompt) || isBareWord(prompt) {
		return []string{"--", prompt}
	}
	return []string{prompt}
}

// flagged is a prompt that follows a flag, guarded by joining it to the flag's
// long name.
func flagged(flag, longFlag string) promptForm {
	return func(prompt string) []string {
		if looksLikeFlag(prompt) {
			return []string{longFlag + "=" + prompt}
		}
		return []string{flag, prompt}
	}
}

// neverShell puts a space before a leading "!". Codex and Copilot would run the
// rest as a shell command, with no approval; so may a CLI that is not tested.
func neverShell(form promptForm) promptForm {
	return func(prompt string) []string {
		if strings.HasPrefix(prompt, "!") {
			prompt = " " + prompt
		}
		return form(prompt)
	}
}

func looksLikeFlag(text string) bool { return strings.HasPrefix(text, "-") }

// isBareWord reports whether text has the shape of a subcommand. The shape is
// tested, not a list, because every release of a CLI adds subcommands.
func isBareWord(text string) bool {
	return text != "" && !looksLikeFlag(text) && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
