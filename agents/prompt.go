package agents

import "strings"

// A PromptForm gives the arguments that carry a launch prompt, which is always
// within the last of them. Each has a plain form, and a guarded one for a
// prompt that the CLI would otherwise read as a flag or a subcommand.
type PromptForm func(prompt string) []string

// AfterDashes is a positional prompt, guarded by "--".
func AfterDashes(prompt string) []string {
	if LooksLikeFlag(prompt) || IsBareWord(prompt) {
		return []string{"--", prompt}
	}
	return []string{prompt}
}

// Flagged is a prompt that follows a flag, guarded by joining it to the flag's
// long name.
func Flagged(flag, longFlag string) PromptForm {
	return func(prompt string) []string {
		if LooksLikeFlag(prompt) {
			return []string{longFlag + "=" + prompt}
		}
		return []string{flag, prompt}
	}
}

// NeverShell puts a space before a leading "!". Codex and Copilot would run the
// rest as a shell command, with no approval; so may a CLI that is not tested.
func NeverShell(form PromptForm) PromptForm {
	return func(prompt string) []string {
		if strings.HasPrefix(prompt, "!") {
			prompt = " " + prompt
		}
		return form(prompt)
	}
}

func LooksLikeFlag(text string) bool { return strings.HasPrefix(text, "-") }

// IsBareWord reports whether text has the shape of a subcommand. The shape is
// tested, not a list, because every release of a CLI adds subcommands.
func IsBareWord(text string) bool {
	return text != "" && !LooksLikeFlag(text) && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
